#include "gpu/fractal/engine/batch_runner.h"

#include <algorithm>

namespace farfield::fractal {

using namespace layout;

BatchRunner::BatchRunner(const Shared& shared, Lists lists)
    : m_shared(shared),
      m_lists(std::move(lists)),
      m_tallyMemory(shared.device.allocateHost(TALLIES * sizeof(int))),
      m_tallies(static_cast<const int*>(m_tallyMemory.get()), TALLIES),
      m_tallyBuffer(shared.device.mirror("tallies", m_tallies)),
      m_queue(shared.device.openQueue()) {}

void BatchRunner::start(const Batch& batch) {
    m_batch = batch;
    m_isDone = false;
    m_round.width = m_shared.field.field().size.width();
    m_round.height = m_shared.field.computedRows().end;
    m_round.firstTile = batch.firstTile;
    m_round.count = batch.tileCount * TILE_PIXELS;
    m_round.capacity = m_shared.capacity;
    m_round.period = m_shared.stages.period;
    m_round.extended = m_shared.stages.extended;
    m_round.skipKnown = batch.load.partlyKnown;
    m_pixelsInStage = batch.load.pending;
    const auto& isNeededBy = m_shared.stages.rounds.front().isNeededBy;
    const bool skipsFirst =
        isNeededBy && std::ranges::none_of(m_shared.tiles.subspan(batch.firstTile, batch.tileCount), isNeededBy);
    enterStage(skipsFirst ? 1 : 0);
}

void BatchRunner::enterStage(std::size_t stage) {
    m_stage = stage;
    m_stepsInStage = m_round.passedSoFar = m_round.watchCycles = 0;
    if (isFinishing()) {
        launch(m_shared.stages.finish, m_round);
        m_shared.field.startDownload(*m_queue, m_batch.rows);
        return;
    }
    const Stage& entered = m_shared.stages.rounds[stage];
    // Among known pixels, a round of no steps first packs the pending ones.
    m_round.steps = m_round.skipKnown && m_round.firstTile != NO_TILE && !entered.goesByTile ? 0 : entered.firstSteps;
    m_round.triedPeriod = m_round.mostPeriod = entered.closedFormPeriod;
    launchRound();
}

int BatchRunner::advance() {
    wait();
    m_isDone = isFinishing();
    if (m_isDone) return m_pixelsInStage;
    if (m_launched < m_round.count) {
        launchPart();
        return 0;
    }

    const int kept = m_tallies[TALLY_KEPT], passed = m_tallies[TALLY_PASSED];
    const int finished = m_pixelsInStage - kept - passed;
    m_round.firstTile = NO_TILE;
    m_round.passedSoFar += passed;
    if (kept == 0) {
        m_pixelsInStage = m_round.count = m_round.passedSoFar;
        std::swap(m_lists.input, m_lists.passed);
        enterStage(m_round.count > 0 ? m_stage + 1 : m_shared.stages.rounds.size());
        return finished;
    }

    const Stage& stage = m_shared.stages.rounds[m_stage];
    m_stepsInStage += m_round.steps;
    m_round.watchCycles = m_round.steps > 0;
    m_round.steps = m_shared.schedule.nextSteps(stage, m_round, kept, m_stepsInStage);
    m_pixelsInStage = m_round.count = kept;
    m_round.triedPeriod = m_round.mostPeriod;
    m_round.mostPeriod = m_shared.schedule.mostPeriod(stage, m_round, m_stepsInStage);
    std::swap(m_lists.input, m_lists.kept);
    launchRound();
    return finished;
}

void BatchRunner::launchRound() {
    m_queue->clear(*m_tallyBuffer);
    m_launched = 0;
    launchPart();
}

void BatchRunner::launchPart() {
    const Stage& stage = m_shared.stages.rounds[m_stage];
    Round part = m_round;
    part.firstInList = m_launched;
    part.count = std::min(m_shared.schedule.pixelsPerLaunch(stage, m_round), m_round.count - m_launched);
    m_launched += part.count;
    launch(stage, part);
    if (m_launched == m_round.count) m_queue->startDownload(*m_tallyBuffer, 0, m_tallyBuffer->bytes());
}

void BatchRunner::launch(const Stage& stage, Round round) {
    round.limit = stage.limit;
    const BufferPtr& tiles = m_shared.tileBuffer;
    const auto orAny = [&](const BufferPtr& buffer) -> const BufferPtr& { return buffer ? buffer : tiles; };
    const std::initializer_list<KernelArgument> arguments = {round,
                                                             stage.constants,
                                                             tiles,
                                                             orAny(stage.nodes),
                                                             orAny(stage.orbit),
                                                             orAny(stage.blocks),
                                                             m_lists.input,
                                                             m_lists.kept,
                                                             m_lists.passed,
                                                             m_tallyBuffer,
                                                             m_shared.field.escapes(),
                                                             m_shared.field.distances()};
    if (stage.goesByTile) {
        m_queue->launchGroups(stage.kernel, (round.count + TILE_PIXELS - 1) / TILE_PIXELS, arguments);
    } else {
        m_queue->launch(stage.kernel, round.count, arguments);
    }
}

}  // namespace farfield::fractal

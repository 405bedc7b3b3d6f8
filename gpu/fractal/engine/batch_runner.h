#pragma once

#include <array>

#include "gpu/fractal/engine/field_buffer.h"
#include "gpu/fractal/engine/round_schedule.h"
#include "gpu/fractal/engine/tile_order.h"

namespace farfield::fractal {

/// Tiles that go through the stages together.
struct Batch {
    int firstTile = 0;
    int tileCount = 0;
    TileLoad load{0, false};
    /// Those of the field that are downloaded at its end, if any.
    Rows rows = {};
};

/// Takes one batch after another through the stages. It launches a round and returns, so that one thread can keep
/// several runners going.
class BatchRunner {
public:
    /// What all runners of a field have in common.
    struct Shared {
        Device& device;
        Stages stages;
        RoundSchedule schedule;
        std::span<const layout::Tile> tiles;
        BufferPtr tileBuffer;
        FieldBuffer& field;
        /// The pixels that a list has room for.
        int capacity = 0;
    };

    struct Lists {
        BufferPtr input, kept, passed;
    };

    BatchRunner(const Shared& shared, Lists lists);

    /// Launches the first round.
    void start(const Batch& batch);
    /// Waits for the last launch, and makes the next unless the batch is done. Returns the pixels that have finished.
    int advance();

    /// Whether advance() would not have to wait.
    bool isReady() { return m_queue->isIdle(); }
    void wait() { m_queue->finish(); }
    bool isDone() const { return m_isDone; }
    /// Those that need further rounds.
    int openPixels() const { return isFinishing() ? 0 : m_pixelsInStage; }

private:
    bool isFinishing() const { return m_stage == m_shared.stages.rounds.size(); }
    void enterStage(std::size_t stage);
    void launchRound();
    void launchPart();
    void launch(const Stage& stage, layout::Round round);

    const Shared& m_shared;
    Lists m_lists;
    std::shared_ptr<void> m_tallyMemory;
    std::span<const int> m_tallies;
    BufferPtr m_tallyBuffer;

    Batch m_batch;
    bool m_isDone = true;
    std::size_t m_stage = 0;
    layout::Round m_round{};
    /// How many of the round's pixels have been launched.
    int m_launched = 0;
    int m_pixelsInStage = 0;
    std::int64_t m_stepsInStage = 0;

    /// Last, since it must end its work before the memory goes.
    std::unique_ptr<Queue> m_queue;
};

}  // namespace farfield::fractal

#include "gpu/fractal/pixel_pipeline.h"

#include <numeric>

#include "core/parallel.h"

namespace farfield {
namespace {

using namespace layout;

/// The longest that a round should take. It bounds the wait for a cancellation, and keeps GPU watchdogs calm.
constexpr double kSliceSeconds = 0.012;
/// On the CPU each core has a batch of its own, whose lists stay in its cache.
constexpr double kNativeBatchPixels = 4096;
constexpr std::size_t kMostListBytes = std::size_t(160) << 20;
/// In plain iterations.
constexpr int kSkipCost = 16;
/// Multiply-adds per second of one CPU core, and of one lane or GPU thread on its own. Both are on the slow side.
constexpr double kCoreRate = 8e9, kLaneRate = 1e8;

std::int64_t pendingIn(std::span<const TileLoad> loads) {
    return std::transform_reduce(loads.begin(), loads.end(), std::int64_t(0), std::plus(),
                                 [](const TileLoad& load) { return load.pending; });
}

}  // namespace

void PixelPipeline::prepare(Device& device, const Method& method) {
    device.prepare(method.numbers->directProgram);
    if (method.perturbs) device.prepare(method.numbers->perturbProgram);
}

PixelPipeline::PixelPipeline(Device& device, const Method& method, const Frame& frame, const JobControl& control)
    : m_device(device),
      m_frame(frame),
      m_control(control),
      m_tiles(device.input("tiles", frame.tiles)),
      // A kernel that does not read a buffer takes any.
      m_orbit(method.perturbs ? frame.reference.orbit() : m_tiles),
      m_extended(method.extended) {
    planStages(method);
    const double rate = device.isNative() ? kCoreRate : method.rateOn(device);
    m_workPerSlice = rate * kSliceSeconds;
    m_width = rate / kLaneRate;
    const Numbers& numbers = *method.numbers;
    const int planes = PLANE_Z + 2 * numbers.limbs + (frame.field.field().distances ? 2 : 0);
    const std::size_t pixelBytes = std::size_t(numbers.realBytes) * planes;
    double firstRoundCost = 0;
    for (const Stage& stage : m_stages)
        firstRoundCost = std::max(firstRoundCost, double(stage.firstSteps) * stage.stepCost);
    const double mostPixels = device.isNative() ? kNativeBatchPixels : double(kMostListBytes) / double(pixelBytes);
    m_pendingPixels = pendingIn(frame.loads);
    const double pixels = std::min({mostPixels, m_workPerSlice / firstRoundCost, double(m_pendingPixels)});
    m_batchPixels = std::max(1, int(std::ceil(pixels / int(TILE_PIXELS)))) * TILE_PIXELS;
    m_capacity = m_batchPixels + int(kMostLanes);
    m_listBytes = m_capacity * pixelBytes;
}

void PixelPipeline::planStages(const Method& method) {
    const Numbers& numbers = *method.numbers;
    const Field& field = m_frame.field.field();
    const auto kernel = [&](std::string_view program, std::string_view withSlope) {
        constexpr std::size_t kSuffix = std::string_view("WithSlope").size();
        return Kernel{program, withSlope.substr(0, withSlope.size() - (field.distances ? 0 : kSuffix))};
    };
    const Kernel iterate = kernel(numbers.directProgram, "iterateWithSlope");
    const BufferPtr& plane = m_frame.constants.plane.buffer();
    // A GPU pays more for a round than for idle lanes.
    const int skips = m_device.isNative() ? 32 : 128, iterations = 4 * skips;
    const int skipCost = kSkipCost * numbers.stepCost;

    if (const std::int64_t period = m_frame.constants.minibrotPeriod; period > 0) {
        const BufferPtr& own = m_frame.constants.minibrotPlane->buffer();
        m_stages.push_back({iterate, own, m_tiles, field.limit / period + 1, iterations / 4, numbers.stepCost});
        m_stages.push_back(
            {kernel(numbers.perturbProgram, "leaveMinibrotWithSlope"), own, m_tiles, field.limit, 1, skipCost});
    }
    if (method.extended) {
        m_stages.push_back({kernel(numbers.perturbProgram, "perturbExtendedWithSlope"), plane,
                            m_frame.reference.nodes(true), field.limit, skips, 2 * skipCost});
    }
    if (method.perturbs) {
        m_stages.push_back({kernel(numbers.perturbProgram, "perturbWithSlope"), plane, m_frame.reference.nodes(false),
                            field.limit, skips, skipCost});
    }
    m_stages.push_back({iterate, plane, m_tiles, field.limit, iterations, numbers.stepCost});
    m_finish = {kernel(numbers.directProgram, "finishWithSlope"), plane, m_tiles, field.limit, 0, 0};
}

// A batch goes by pending pixels, so that the few slow ones of a later pass share their vectors.
std::vector<PixelPipeline::Batch> PixelPipeline::planBatches(int first, int count) const {
    constexpr int kBatchesPerCore = 4;
    std::int64_t most = m_batchPixels;
    if (m_device.isNative() && coreCount() > 1) {
        const std::int64_t share = pendingIn(m_frame.loads.subspan(first, count)) / (kBatchesPerCore * coreCount());
        most = std::clamp<std::int64_t>(share, kMostLanes, most);
    }
    std::vector<Batch> batches;
    for (int tile = first; tile < first + count; ++tile) {
        const TileLoad& load = m_frame.loads[tile];
        if (batches.empty() || batches.back().load.pending + load.pending > most) batches.push_back({tile});
        Batch& batch = batches.back();
        ++batch.tileCount;
        batch.load = {batch.load.pending + load.pending, batch.load.partlyKnown || load.partlyKnown};
    }
    return batches;
}

void PixelPipeline::run(int first, int count) {
    const std::vector<Batch> batches = planBatches(first, count);
    const auto runOne = [&](std::size_t index) {
        std::unique_ptr<Lists> lists = takeLists();
        runBatch(batches[index], *lists);
        const std::scoped_lock lock(m_mutex);
        m_idleLists.push_back(std::move(lists));
    };
    if (m_device.isNative()) return parallelFor(batches.size(), runOne);
    for (std::size_t index = 0; index < batches.size(); ++index) runOne(index);
}

std::unique_ptr<PixelPipeline::Lists> PixelPipeline::takeLists() {
    std::unique_ptr<Lists> lists;
    const std::scoped_lock lock(m_mutex);
    if (!m_idleLists.empty()) {
        lists = std::move(m_idleLists.back());
        m_idleLists.pop_back();
        return lists;
    }
    lists = std::make_unique<Lists>();
    for (BufferPtr* list : {&lists->input, &lists->kept, &lists->passed})
        *list = m_device.allocate("pixel list", m_listBytes);
    lists->tallyBuffer = m_device.mirror("tallies", std::span<int>(lists->tallies));
    return lists;
}

void PixelPipeline::runBatch(const Batch& batch, Lists& lists) {
    const Field& field = m_frame.field.field();
    Round turn{};
    turn.width = field.size.width();
    turn.height = field.size.height();
    turn.firstTile = batch.firstTile;
    turn.count = batch.tileCount * TILE_PIXELS;
    turn.capacity = m_capacity;
    turn.period = m_frame.constants.minibrotPeriod;
    turn.extended = m_extended;
    turn.skipKnown = batch.load.partlyKnown;
    for (const Stage& stage : m_stages) {
        turn.count = runStage(stage, turn, turn.firstTile >= 0 ? batch.load.pending : turn.count, lists);
        turn.firstTile = -1;
        std::swap(lists.input, lists.passed);
    }
    launch(m_finish, turn, lists);
    m_finishedPixels += turn.count;
}

int PixelPipeline::runStage(const Stage& stage, Round turn, int open, Lists& lists) {
    // Among known pixels, a round of no steps first packs the pending ones.
    turn.steps = turn.skipKnown && turn.firstTile >= 0 ? 0 : stage.firstSteps;
    while (turn.count > 0) {
        m_control.report(m_frame.stage, double(m_finishedPixels) / double(m_pendingPixels));
        lists.tallyBuffer->clear();
        launch(stage, turn, lists);
        lists.tallyBuffer->download();
        const int kept = lists.tallies[TALLY_KEPT];
        m_finishedPixels += std::exchange(open, kept) - kept - lists.tallies[TALLY_PASSED];
        turn.watchCycles = turn.steps > 0;
        turn.steps = nextSteps(stage, turn, kept);
        turn.firstTile = -1;
        turn.count = kept;
        turn.passedSoFar += lists.tallies[TALLY_PASSED];
        std::swap(lists.input, lists.kept);
    }
    return turn.passedSoFar;
}

void PixelPipeline::launch(const Stage& stage, Round turn, Lists& lists) {
    turn.limit = stage.limit;
    m_device.launch(stage.kernel, turn.count,
                    {turn, stage.constants, m_tiles, stage.nodes, m_orbit, lists.input, lists.kept, lists.passed,
                     lists.tallyBuffer, m_frame.field.escapes(), m_frame.field.distances()});
}

// Rounds grow while few pixels finish in them, which also lets them see longer cycles. They go by estimates, never by
// the clock, so that a request always ends the same way.
int PixelPipeline::nextSteps(const Stage& stage, const Round& turn, int kept) const {
    const double keptShare = double(kept) / turn.count;
    const int growth = m_device.isNative() ? (keptShare > 0.7 ? 2 : 1) : (keptShare > 0.5 || kept < m_width ? 3 : 1);
    const double affordable = m_workPerSlice / (std::max<double>(kept, m_width) * stage.stepCost);
    return int(std::max<double>(stage.firstSteps, std::min<double>(turn.steps * growth, affordable)));
}

}  // namespace farfield

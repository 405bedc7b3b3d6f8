#include "gpu/fractal/engine/pixel_pipeline.h"

#include <numeric>

#include "core/page_supply.h"
#include "core/parallel.h"
#include "core/stopwatch.h"

namespace farfield::fractal {
namespace {

using namespace layout;

constexpr int kListsPerRunner = 3;
/// Enough for all bands of a 1080p frame at once, so that the last need not wait for the first's slowest pixels.
constexpr std::size_t kMostBytesOfAllLists = std::size_t(576) << 20;
/// On the CPU a batch's lists stay in its core's cache. Among many cores, smaller batches need less new memory.
constexpr double kLeastNativePixels = 1024, kMostNativePixels = 4096, kNativeBatchesPerCore = 32;
/// In plain iteration to a high limit, a batch needs more pixels for its few slow ones to fill their vectors.
constexpr std::int64_t kLeastLimitOfLongTail = 1 << 14;
constexpr double kMostPixelsOfLongTail = 16384;
/// A GPU's frame has about so many bands. More would take the host longer to launch than the device to run, and fewer
/// leave more of the download until the end.
constexpr double kBandsPerFrame = 3;
constexpr double kLeastBandPixels = 700'000, kMostBandPixels = 1'000'000;
/// Beyond this, a frame's slowest pixels can take far longer than its download, and are better gathered in one batch.
constexpr std::int64_t kMostLimitForBands = 2'000'000;
/// Another band starts while fewer pixels than so many bands' are being computed.
constexpr double kBandsInFlight = 1.75;
/// After this, the host stops asking which batch is ready, and waits for one.
constexpr double kPollingMilliseconds = 1;

std::int64_t pendingIn(std::span<const TileLoad> loads) {
    return std::transform_reduce(loads.begin(), loads.end(), std::int64_t(0), std::plus(),
                                 [](const TileLoad& load) { return load.pending; });
}

}  // namespace

PixelPipeline::PixelPipeline(Device& device, const Method& method, Frame frame, const JobControl& control)
    : m_shared{device,     std::move(frame.stages), {device, method}, frame.tiles, device.input("tiles", frame.tiles),
               frame.field},
      m_loads(frame.loads),
      m_control(control),
      m_pixelBytes(std::size_t(method.numbers->realBytes) * m_shared.stages.planes),
      m_pendingPixels(pendingIn(m_loads)) {
    device.isNative() ? prepareCores() : sizeLists(double(m_pendingPixels));
}

void PixelPipeline::sizeLists(double pixels) {
    const double mostInMemory = double(kMostBytesOfAllLists) / double(kListsPerRunner * m_pixelBytes);
    pixels =
        std::min({pixels, mostInMemory, m_shared.schedule.affordablePixels(m_shared.stages), double(m_pendingPixels)});
    m_batchPixels = std::max(1, int(std::ceil(pixels / int(TILE_PIXELS)))) * TILE_PIXELS;
    m_shared.capacity = m_batchPixels + int(kMostLanes);
    m_mostRunners = std::size_t(std::clamp<double>(mostInMemory / m_batchPixels, 1, kReadyQueues));
}

// The lists are one block, since cores that ask the system for memory all at once get it one after another.
void PixelPipeline::prepareCores() {
    const Stages& stages = m_shared.stages;
    const bool hasLongTail = stages.rounds.size() == 1 && stages.finish.limit >= kLeastLimitOfLongTail;
    sizeLists(std::clamp(double(m_pendingPixels) / (coreCount() * kNativeBatchesPerCore), kLeastNativePixels,
                         hasLongTail ? kMostPixelsOfLongTail : kMostNativePixels));
    const std::size_t runners = std::min<std::size_t>(coreCount(), m_shared.tiles.size());
    const std::size_t bytes = runners * kListsPerRunner * m_shared.capacity * m_pixelBytes;
    m_listMemory = m_shared.device.allocateHost(bytes);
    const Field& field = m_shared.field.field();
    supplyPages({{static_cast<const std::byte*>(m_listMemory.get()), bytes},
                 std::as_bytes(std::span(field.escapes.get(), field.pixelCount())),
                 std::as_bytes(std::span(field.distances.get(), field.distances ? field.pixelCount() : 0))});
}

// A batch goes by pending pixels, so that the few slow ones of a later pass share their vectors.
std::vector<Batch> PixelPipeline::planBatches(int first, int count, bool inWholeRows) const {
    // Every batch ends with vectors that are nearly empty, so few pixels are not worth more than one for each core.
    constexpr int kBatchesPerCore = 4, kFewPixels = 512;
    std::int64_t most = m_batchPixels;
    if (m_shared.device.isNative() && coreCount() > 1) {
        const std::int64_t perCore = pendingIn(m_loads.subspan(first, count)) / coreCount();
        const std::int64_t share = std::max(perCore / kBatchesPerCore, std::min<std::int64_t>(perCore, kFewPixels));
        most = std::clamp<std::int64_t>(share, kMostLanes, most);
    }
    std::vector<Batch> batches;
    for (int tile = first; tile < first + count;) {
        Batch piece{tile};
        do {
            piece.load += m_loads[tile++];
        } while (inWholeRows && tile < first + count && m_shared.tiles[tile].y == m_shared.tiles[piece.firstTile].y);
        // A short first band lets the download begin soon.
        const std::int64_t room = inWholeRows && batches.size() == 1 ? most / 2 : most;
        if (batches.empty() || batches.back().load.pending + piece.load.pending > room)
            batches.push_back({piece.firstTile});
        batches.back().tileCount = tile - batches.back().firstTile;
        batches.back().load += piece.load;
    }
    return batches;
}

void PixelPipeline::run(int first, int count) {
    const std::vector<Batch> batches = planBatches(first, count, false);
    m_shared.device.isNative() ? runOnCores(batches) : runOverlapped(batches);
}

void PixelPipeline::runToHost() {
    const Rows rows = m_shared.field.computedRows();
    const std::int64_t rowPixels = std::int64_t(m_shared.field.field().size.width() + TILE_SIDE) * TILE_SIDE;
    const double bandPixels = std::clamp(double(m_pendingPixels) / kBandsPerFrame, kLeastBandPixels, kMostBandPixels);
    const bool fitsRows = double(rowPixels) <= std::min<double>(bandPixels, m_batchPixels);
    if (m_shared.device.isNative() || !fitsRows || m_shared.stages.finish.limit > kMostLimitForBands) {
        run(0, int(m_shared.tiles.size()));
        const std::unique_ptr<Queue> queue = m_shared.device.openQueue();
        m_shared.field.startDownload(*queue, rows);
        return queue->finish();
    }
    sizeLists(bandPixels);
    std::vector<Batch> bands = planBatches(0, int(m_shared.tiles.size()), true);
    for (int top = 0; Batch & band : bands) {
        const int end = &band == &bands.back() ? rows.end : m_shared.tiles[band.firstTile + band.tileCount].y;
        band.rows = {std::exchange(top, end), end};
    }
    runOverlapped(bands);
}

std::unique_ptr<BatchRunner> PixelPipeline::takeRunner() {
    if (const std::scoped_lock lock(m_mutex); !m_idleRunners.empty()) {
        std::unique_ptr<BatchRunner> runner = std::move(m_idleRunners.back());
        m_idleRunners.pop_back();
        return runner;
    }
    const std::size_t bytes = m_shared.capacity * m_pixelBytes;
    const auto newList = [&] {
        if (!m_listMemory) return m_shared.device.allocate("pixel list", bytes);
        std::byte* const memory = static_cast<std::byte*>(m_listMemory.get()) + m_listsTaken++ * bytes;
        return m_shared.device.mirror("pixel list", std::span(memory, bytes));
    };
    return std::make_unique<BatchRunner>(m_shared, BatchRunner::Lists{newList(), newList(), newList()});
}

void PixelPipeline::giveBack(std::unique_ptr<BatchRunner> runner) {
    const std::scoped_lock lock(m_mutex);
    m_idleRunners.push_back(std::move(runner));
}

void PixelPipeline::advance(BatchRunner& runner) {
    m_control.report(kStage, double(m_finishedPixels += runner.advance()) / double(m_pendingPixels));
}

void PixelPipeline::runOnCores(std::span<const Batch> batches) {
    parallelFor(batches.size(), [&](std::size_t index) {
        m_control.throwIfStopped();
        std::unique_ptr<BatchRunner> runner = takeRunner();
        for (runner->start(batches[index]); !runner->isDone();) advance(*runner);
        giveBack(std::move(runner));
    });
}

// Earlier batches come first, so that they end one after another and the bus is never idle.
void PixelPipeline::runOverlapped(std::span<const Batch> batches) {
    std::vector<std::unique_ptr<BatchRunner>> busy;
    const auto hasRoom = [&] {
        double pixels = 0;
        for (const auto& runner : busy) pixels += runner->openPixels();
        return busy.size() < m_mostRunners && pixels < kBandsInFlight * m_batchPixels;
    };
    Stopwatch sinceLaunch;
    std::size_t waits = 0;
    for (auto next = batches.begin(); next != batches.end() || !busy.empty();) {
        m_control.throwIfStopped();
        auto ready = std::ranges::find_if(busy, &BatchRunner::isReady);
        if (ready == busy.end() && next != batches.end() && hasRoom()) {
            busy.emplace_back(takeRunner())->start(*next++);
            continue;
        }
        if (ready == busy.end()) {
            if (busy.size() > 1 && sinceLaunch.milliseconds() < kPollingMilliseconds) continue;
            ready = busy.begin() + std::ptrdiff_t(waits++ % busy.size());
            (*ready)->wait();
            continue;
        }
        advance(**ready);
        sinceLaunch = {};
        if (!(*ready)->isDone()) continue;
        giveBack(std::move(*ready));
        busy.erase(ready);
    }
}

}  // namespace farfield::fractal

#include "gpu/scattering/launcher.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/parallel.h"

namespace farfield {
namespace {

constexpr double kSliceSeconds = 0.02;
constexpr double kSlowSeconds = 0.025;
constexpr double kLongestSeconds = 900;
constexpr double kLaunchSeconds = 2e-5;
/// A constant, so that the choice of method, and with it the last digits, does not vary between runs.
constexpr double kCoreRate = 2e10;
/// What one chain of dependent operations does on a GPU.
constexpr double kThreadRate = 5e8;
constexpr double kProductWork = 1.3;

}  // namespace

Launcher::Launcher(Device& device, const JobControl& control, std::function<void()> onSlow)
    : m_device(device),
      m_control(control),
      m_onSlow(std::move(onSlow)),
      m_rate(device.isNative() ? kCoreRate * coreCount() : std::exp2(std::ilogb(device.speed().doubleRate))),
      m_parallelism(device.isNative() ? coreCount() : std::max(m_rate / kThreadRate, 1.0)) {}

double Launcher::cost(double elements, double workEach) const {
    return kLaunchSeconds + std::max(elements, m_parallelism) * workEach / m_rate;
}

double Launcher::productCost(double rows, double columns, double depth) const {
    return cost(std::ceil(rows / int(TILE_ROWS)) * columns, kProductWork * int(TILE_ROWS) * depth);
}

void Launcher::expect(double seconds) {
    m_control.throwIfStopped();
    if (!(seconds <= kLongestSeconds)) {
        throw InputError(
            "This particle has too many fringes in this q range to compute within a quarter of an hour. "
            "Lower q, or give its sizes a gaussian, lognormal or schulz width without a point count.");
    }
    m_expected += seconds;
    if (m_expected > kSlowSeconds && m_onSlow) std::exchange(m_onSlow, nullptr)();
}

BufferPtr Launcher::allocate(const char* name, std::size_t count) const {
    return m_device.allocate(name, (count + kMostLanes) * sizeof(double));
}

BufferPtr Launcher::upload(const char* name, std::vector<double> values) const {
    const auto owner = std::make_shared<std::pair<std::vector<double>, BufferPtr>>(std::move(values), nullptr);
    owner->second = m_device.input(name, owner->first);
    return {owner, owner->second.get()};
}

void Launcher::launch(const Kernel& kernel, std::size_t rows, std::size_t columns,
                      std::initializer_list<KernelArgument> arguments) const {
    const std::size_t lanes =
        m_device.isNative() ? findProgram(builtInPrograms(), kernel.program).nativeKernels().front().lanes : 1;
    m_device.launch(kernel, rows * ((columns + lanes - 1) / lanes) * lanes, arguments);
}

void Launcher::inSlices(std::int64_t steps, double seconds,
                        const std::function<void(std::int64_t, std::int64_t)>& part) {
    const auto perSlice = static_cast<std::int64_t>(std::clamp(kSliceSeconds / seconds, 1.0, 1e15));
    for (std::int64_t begin = 0; begin < steps; begin += perSlice) {
        const std::int64_t end = std::min(begin + perSlice, steps);
        part(begin, end);
        launched((end - begin) * seconds);
    }
}

void Launcher::launched(double seconds) {
    m_control.throwIfStopped();
    m_done += seconds;
    m_sinceReport += seconds;
    if (m_sinceReport < kSliceSeconds / 2) return;
    m_sinceReport = 0;
    m_device.finish();
    m_control.report("Computing", std::min(m_done / m_expected, 1.0));
}

void Launcher::multiply(Product product, const BufferPtr& left, const BufferPtr& right, const BufferPtr& result,
                        const BufferPtr& bands) {
    if (bands) product.flags |= PRODUCT_BANDED;
    const int rows = product.rows;
    const int tiles = (rows + TILE_ROWS - 1) / TILE_ROWS;
    inSlices(tiles, productCost(rows, product.columns, product.depth) / tiles, [&](int begin, int end) {
        product.rows = std::min(end * TILE_ROWS, rows);
        launch({kTableProgram, "multiplyMatrices"}, end - begin, product.columns,
               {product, begin * TILE_ROWS, left, right, bands ? bands : left, result});
    });
}

}  // namespace farfield

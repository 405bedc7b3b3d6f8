#include "gpu/device_probe.h"

#include <cmath>
#include <cstring>
#include <random>
#include <vector>

#include "core/stopwatch.h"
#include "gpu/disk_cache.h"

namespace farfield {
namespace {

template <class Real>
constexpr std::string_view kProbe = sizeof(Real) == sizeof(float) ? "probe_float" : "probe_double";

template <class Real>
bool transformsAreExact(Device& device) {
    constexpr int kCount = 256;
    std::mt19937 random(1);
    std::uniform_real_distribution<Real> mantissa(-1, 1);
    std::vector<Real> a(kCount), b(kCount), results(5 * kCount);
    for (int i = 0; i < kCount; ++i) {
        a[i] = std::ldexp(mantissa(random), i % 31 - 15);
        b[i] = mantissa(random) / 3;
    }
    const BufferPtr output = device.mirror("self-test results", std::span(results));
    device.launch({kProbe<Real>, "applyTransforms"}, kCount,
                  {device.input("self-test", a), device.input("self-test", b), output, kCount});
    output->download();

    for (int i = 0; i < kCount; ++i) {
        const auto [small, large] = std::minmax(a[i], b[i], [](Real x, Real y) { return std::abs(x) < std::abs(y); });
        const Real sum = large + small, product = large * small;
        const Real expected[] = {sum, small - (sum - large), product, std::fma(large, small, -product), 0};
        for (int plane = 0; plane < 5; ++plane) {
            if (results[plane * kCount + i] != expected[plane]) return false;
        }
    }
    return true;
}

template <class Real>
double measureRate(Device& device) {
    constexpr double kLongEnoughMilliseconds = 2;
    const int mostCount = device.isNative() ? 1 << 14 : 1 << 19;
    const BufferPtr results = device.allocate("speed test", mostCount * sizeof(Real));
    int count = 1 << 8, steps = 16;
    const auto time = [&] {
        const Stopwatch watch;
        device.launch({kProbe<Real>, "spin"}, count, {results, count, steps});
        device.finish();
        return watch.milliseconds();
    };
    // The job grows until it fills the device, and then until it lasts. The better of two times passes over a hiccup.
    for (;; (count < mostCount ? count : steps) *= 2) {
        const double milliseconds = std::min(time(), time());
        if (milliseconds >= kLongEnoughMilliseconds || steps == 1 << 20) return 2e3 * count * steps / milliseconds;
    }
}

}  // namespace

void selfTest(Device& device) {
    if (!transformsAreExact<float>(device) || (device.hasDoubles() && !transformsAreExact<double>(device))) {
        throw DeviceError("its arithmetic failed the self-test");
    }
}

DeviceSpeed rememberedSpeed(Device& device, const QString& identity) {
    const QByteArray key = "speed of " + identity.toUtf8();
    const QByteArray stored = loadCached(key);
    DeviceSpeed speed;
    if (stored.size() == sizeof speed) {
        std::memcpy(&speed, stored.constData(), sizeof speed);
        return speed;
    }
    speed = {measureRate<float>(device), device.hasDoubles() ? measureRate<double>(device) : 0};
    storeCached(key, QByteArray(reinterpret_cast<const char*>(&speed), sizeof speed));
    return speed;
}

}  // namespace farfield

#include "gpu/fractal/method.h"

#include <cmath>

#include "gpu/device.h"

namespace farfield {
namespace {

/// Rounding shifts a pixel by a few step errors, which this keeps near 1/10000 of its size.
constexpr int kPixelMarginBits = 15;
/// Below this pixel size, skipping saves more than its steps cost, even where plain iteration would be right.
constexpr double kLog2PixelForSkipping = -33;

bool prefersFloats(const RenderRequest& request, Device& device) {
    if (request.precision != Precision::Auto) return request.precision == Precision::Float;
    if (device.isNative()) return false;
    const DeviceSpeed speed = device.speed();
    return speed.floatRate / kPairedFloats.stepCost > speed.doubleRate / kDoubles.stepCost;
}

}  // namespace

bool Numbers::resolves(double log2Pixel) const {
    return log2Pixel >= stepErrorExponent + kPixelMarginBits;
}

QString Method::name() const {
    if (!perturbs) return numbers->name;
    return QString("perturbation, %1%2").arg(numbers->name, extended ? ", extended exponents" : "");
}

double Method::rateOn(Device& device) const {
    return numbers->realBytes == sizeof(float) ? device.speed().floatRate : device.speed().doubleRate;
}

double Method::secondsPerPixelStep(Device& device) const {
    constexpr double kOnCpu = 1e-9, kInPlainIterations = 40;
    if (device.isNative()) return kOnCpu;
    return std::pow(4, std::round(std::log(kInPlainIterations * numbers->stepCost / rateOn(device)) / std::log(4)));
}

bool needsDoubles(const RenderRequest& request) {
    return request.engine == Engine::QuadDouble || request.precision == Precision::Double;
}

Method chooseMethod(const RenderRequest& request, Device& device) {
    const double log2Pixel = request.view.log2Pixel(request.size);
    if (request.engine == Engine::QuadDouble) {
        if (request.precision == Precision::Float) throw InputError("the quad-double engine cannot run in floats");
        if (kQuadDoubles.resolves(log2Pixel)) return {&kQuadDoubles};
        const double deepest = request.view.zoom.log2() + log2Pixel - kQuadDoubles.stepErrorExponent - kPixelMarginBits;
        throw InputError(QString("zoom %1 is too deep for the quad-double engine, which reaches %2 at this size; "
                                 "use the automatic engine or perturbation")
                             .arg(request.view.zoom.toString(3), BigReal::exp2(deepest).toString(2)));
    }

    const bool floats = prefersFloats(request, device);
    const Numbers& wide = floats ? kPairedFloats : kDoubles;
    if (request.engine == Engine::Auto) {
        if (request.precision != Precision::Double && kFloats.resolves(log2Pixel)) return {&kFloats};
        if (wide.resolves(log2Pixel) && log2Pixel >= kLog2PixelForSkipping) return {&wide};
    }
    return {&wide, true, log2Pixel < wide.leastPlainExponent()};
}

}  // namespace farfield

#include "gpu/fractal/frame_constants.h"

#include "core/fractal/deep/minibrot_map.h"
#include "gpu/fractal/layout.h"

namespace farfield {
namespace {

using namespace layout;

void placePixels(RealArray& frame, const RenderRequest& request, const BigComplex& centre, const BigComplex& step,
                 double pixel) {
    placeLattice(frame, request);
    frame.setComplex(FRAME_ORIGIN, centre);
    frame.setComplex(FRAME_STEP, scaled(step, latticeExponentOf(request.size)));
    frame.set(FRAME_PIXEL, pixel);
    frame.set(FRAME_CARDIOID_MARGIN, 0);
}

}  // namespace

BigComplex scaled(const BigComplex& value, long exponent) {
    return {value.re.timesPowerOfTwo(exponent), value.im.timesPowerOfTwo(exponent)};
}

int latticeExponentOf(QSize size) {
    return std::bit_width(unsigned(std::max(size.width(), size.height())));
}

// Measured from the centre, a pixel is the same number in every region of the picture, and the real axis is exact.
void placeLattice(RealArray& frame, const RenderRequest& request) {
    const double scale = powerOfTwo(-latticeExponentOf(request.size)) * request.lattice;
    frame.set(FRAME_X_SHIFT, (request.area().x() + 0.5 - request.size.width() / 2.0) / request.lattice);
    frame.set(FRAME_Y_SHIFT, (request.area().y() + 0.5 - request.size.height() / 2.0) / request.lattice);
    frame.set(FRAME_X_SCALE, scale);
    frame.set(FRAME_Y_SCALE, request.view.mirrored ? scale : -scale);
}

FrameConstants::FrameConstants(Device& device, const Method& method, const RenderRequest& request,
                               const DeepReference& reference)
    : plane(device, "frame", *method.numbers, FRAME_REALS) {
    const Numbers& numbers = *method.numbers;
    const BigComplex centre =
        request.view.pointAt(QRectF(QPointF(), request.size).center() + request.jitter, request.size);
    const BigComplex step = request.view.pixelStep(request.size);
    const double log2Pixel = request.view.log2Pixel(request.size);
    placePixels(plane, request, centre, step, std::exp2(log2Pixel));
    if (!method.perturbs) {
        plane.buffer()->upload();
        return;
    }

    const int unitExponent = reference.table()->unitExponent();
    const BigComplex offset = scaled(centre - reference.orbit().point(), -unitExponent).withBits(64);
    const BigComplex offsetStep = scaled(step, -unitExponent);
    const double offsetPixel = std::exp2(log2Pixel - unitExponent);
    plane.setComplex(FRAME_OFFSET_ORIGIN, offset);
    plane.setComplex(FRAME_OFFSET_STEP, scaled(offsetStep, latticeExponentOf(request.size)));
    plane.set(FRAME_OFFSET_PIXEL, offsetPixel);
    plane.set(FRAME_OFFSET_UNIT, powerOfTwo(unitExponent));
    const double distance =
        numbers.resolves(log2Pixel) ? 0 : reference.directDistance(powerOfTwo(numbers.stepErrorExponent));
    plane.set(FRAME_DIRECT_NORM, distance * distance);
    plane.set(FRAME_PLAIN_EXPONENT, std::ceil(0.875 * numbers.leastPlainExponent()));
    plane.buffer()->upload();

    const std::optional<MinibrotMap> map = MinibrotMap::find(*reference.table(), reference.radiusExponent());
    const double mapPixel = map ? offsetPixel * std::sqrt(map->perOffset.norm()) : 0;
    if (!map || !numbers.resolves(std::log2(mapPixel))) return;
    RealArray& own = minibrotPlane.emplace(device, "minibrot frame", numbers, FRAME_REALS);
    placePixels(own, request, widened(map->origin) + widened(map->perOffset) * offset,
                widened(map->perOffset) * offsetStep, mapPixel);
    own.set(FRAME_MINIBROT_NORM, powerOfTwo(std::min(map->normExponent, numbers.squarableExponent())));
    own.setComplex(FRAME_TO_SQUARE, map->toSquare.mantissa);
    own.set(FRAME_TO_SQUARE_EXPONENT, map->toSquare.exponent);
    own.buffer()->upload();
    minibrotPeriod = map->period;
}

}  // namespace farfield

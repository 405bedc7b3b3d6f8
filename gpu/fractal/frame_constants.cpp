#include "gpu/fractal/frame_constants.h"

#include "gpu/fractal/layout.h"

namespace farfield {

RealArray frameConstants(Device& device, const Method& method, const RenderRequest& request, const DeepReference& reference) {
    using namespace layout;
    const Numbers& numbers = *method.numbers;
    RealArray frame(device, "frame", numbers, FRAME_REALS);
    const Viewport& view = request.view;
    const QSize size = request.size;

    // Measured from the centre, a pixel is the same number in every region of the picture, and the real axis is exact.
    // The scale keeps w below 1, on the first grid of a quad-double.
    const int scaleExponent = std::bit_width(unsigned(std::max(size.width(), size.height())));
    frame.set(FRAME_X_SHIFT, request.area().x() + 0.5 - size.width() / 2.0);
    frame.set(FRAME_Y_SHIFT, request.area().y() + 0.5 - size.height() / 2.0);
    frame.set(FRAME_X_SCALE, powerOfTwo(-scaleExponent));
    frame.set(FRAME_Y_SCALE, powerOfTwo(-scaleExponent) * (view.mirrored ? 1 : -1));

    const auto scaled = [](const BigComplex& value, long exponent) {
        return BigComplex{value.re.timesPowerOfTwo(exponent), value.im.timesPowerOfTwo(exponent)};
    };
    const BigComplex origin = view.pointAt(QRectF(QPointF(), size).center() + request.jitter, size);
    const BigComplex step = scaled(view.pixelStep(size), scaleExponent);
    const double log2Pixel = view.log2Pixel(size);
    frame.setComplex(FRAME_ORIGIN, origin);
    frame.setComplex(FRAME_STEP, step);
    frame.set(FRAME_PIXEL, std::exp2(log2Pixel));

    if (method.perturbs) {
        const int unitExponent = reference.table()->unitExponent();
        frame.setComplex(FRAME_OFFSET_ORIGIN, scaled(origin - reference.orbit().point(), -unitExponent));
        frame.setComplex(FRAME_OFFSET_STEP, scaled(step, -unitExponent));
        frame.set(FRAME_OFFSET_PIXEL, std::exp2(log2Pixel - unitExponent));
        frame.set(FRAME_OFFSET_UNIT, powerOfTwo(unitExponent));
        const double distance = numbers.resolves(log2Pixel) ? 0 : reference.directDistance(powerOfTwo(numbers.stepErrorExponent));
        frame.set(FRAME_DIRECT_NORM, distance * distance);
        // From here on, e can be squared once more.
        frame.set(FRAME_PLAIN_EXPONENT, numbers.realBytes == sizeof(float) ? -28 : -420);
    }
    frame.buffer()->upload();
    return frame;
}

}  // namespace farfield

#include "core/fractal/viewport.h"

#include <QtMath>
#include <cmath>

#include "core/error.h"

namespace farfield {
namespace {

void validateZoom(const BigReal& zoom) {
    if (zoom < kLeastZoom * (1 - 1e-12) || zoom.log2() > double(kMostZoomDecades) * std::log2(10.0) + 1e-6) {
        throw InputError(QString("zoom %1 is outside the range %2 to 1e%3")
                             .arg(zoom.toString(6))
                             .arg(kLeastZoom)
                             .arg(kMostZoomDecades));
    }
}

}  // namespace

Viewport Viewport::parse(const QString& re, const QString& im, const QString& zoom) {
    Viewport view;
    view.zoom = BigReal::parse(zoom, "zoom").withBits(64);
    validateZoom(view.zoom);
    view.centre = {BigReal::parse(re, "the real part", view.coordinateBits()),
                   BigReal::parse(im, "the imaginary part", view.coordinateBits())};
    view.validate();
    return view;
}

void Viewport::validate() const {
    validateZoom(zoom);
    if (centre.log2() > std::log2(kMostCoordinate)) {
        throw InputError(
            QString("the centre is further than %1 from an axis; the set lies within 2").arg(kMostCoordinate));
    }
    if (!std::isfinite(rotation)) throw InputError("the rotation is not a finite number");
}

long Viewport::coordinateBits() const {
    return std::max(0L, std::lround(zoom.log2())) + 96;
}

double Viewport::log2Pixel(QSize size) const {
    return 2 - zoom.log2() - std::log2(size.height());
}

BigComplex Viewport::pixelStep(QSize size) const {
    const BigReal pixel = BigReal(4) / (zoom * size.height());
    const double angle = qDegreesToRadians(rotation);
    return {pixel * std::cos(angle), pixel * std::sin(angle)};
}

BigComplex Viewport::pointAt(QPointF position, QSize size) const {
    const double up = size.height() / 2.0 - position.y();
    const BigComplex offset{position.x() - size.width() / 2.0, mirrored ? -up : up};
    return centre + (offset * pixelStep(size)).withBits(coordinateBits());
}

QPointF Viewport::positionOf(const BigComplex& point, QSize size) const {
    const BigComplex step = pixelStep(size);
    const BigReal norm = step.re * step.re + step.im * step.im;
    const BigComplex offset = (point - centre).withBits(64) * BigComplex{step.re / norm, (0 - step.im) / norm};
    const double up = offset.im.toDouble();
    return {size.width() / 2.0 + offset.re.toDouble(), size.height() / 2.0 - (mirrored ? -up : up)};
}

}  // namespace farfield

#pragma once

#include <QPointF>
#include <QSize>

#include "core/fractal/big_real.h"

namespace farfield {

/// A part of the complex plane, 4/zoom high. Positions in a picture are measured in pixels from its top left corner,
/// so pixel (x, y) is sampled at (x + 1/2, y + 1/2).
struct Viewport {
    BigComplex centre{-0.75, 0};
    BigReal zoom = 1.6;
    /// An offset w from the centre, with y up, lies at e^(i rotation) w in the plane. Degrees.
    double rotation = 0;
    /// Turns w upside down before it is rotated.
    bool mirrored = false;

    /// Reads the three numbers, with enough precision for the zoom, and checks their limits.
    static Viewport parse(const QString& re, const QString& im, const QString& zoom);
    /// Throws an InputError for a centre or zoom past the limits.
    void validate() const;

    /// The precision that coordinates need at this zoom, for a picture of any size.
    long coordinateBits() const;
    double log2Pixel(QSize size) const;
    /// The step in the plane from one pixel to the next on its right.
    BigComplex pixelStep(QSize size) const;
    BigComplex pointAt(QPointF position, QSize size) const;
    QPointF positionOf(const BigComplex& point, QSize size) const;

    friend bool operator==(const Viewport&, const Viewport&) = default;
};

constexpr double kLeastZoom = 0.01;
constexpr long kMostZoomDecades = 1'000'000;
constexpr double kMostCoordinate = 100;

}  // namespace farfield

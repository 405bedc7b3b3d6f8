#pragma once

#include <QImage>

#include "core/fractal/scene.h"

namespace farfield::test {

/// Kalles Fraktaler's colours for a field of the Mandelbrot set, pixel by pixel in doubles.
QImage kallesReference(const Scene& scene, const Field& field);

}  // namespace farfield::test

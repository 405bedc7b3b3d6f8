#pragma once

#include <algorithm>

class QImage;

namespace farfield {

/// Rises from 0 to 1, with no kink at either end.
inline double smoothStep(double x) {
    x = std::clamp(x, 0.0, 1.0);
    return x * x * (3 - 2 * x);
}

/// Shrinks `source` to `share` of the frame's height and lays it over the middle, fading in over `feather` pixels.
void overlay(QImage& frame, const QImage& source, double share, double opacity, double feather);

}  // namespace farfield

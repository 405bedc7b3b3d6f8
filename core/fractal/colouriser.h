#pragma once

#include <QImage>
#include <vector>

#include "core/fractal/colouring.h"
#include "core/fractal/field.h"

namespace farfield {

/// Turns fields into pictures. A pixel's colour depends on it and its four neighbours.
class Colouriser {
public:
    /// The look is the same at any `pictureHeight`. Only the histogram reads `overview`, a field of the whole view.
    Colouriser(const Colouring& colouring, int pictureHeight, const Field& overview);

    /// On all cores.
    QImage paint(const Field& field) const;
    /// Colours every `stride`th pixel of the field. `area` counts those pixels; `pitch` is the length of a target row.
    void paint(const Field& field, const QRect& area, int stride, QRgb* target, std::size_t pitch) const;

private:
    struct Run;

    void equalise(const Field& overview);
    void place(Run& run) const;
    void placeOnWaves(Run& run) const;
    void light(Run& run) const;

    Colouring m_colouring;
    std::vector<QRgb> m_colours;
    /// Pixels of this picture to one of a picture 1000 high.
    float m_fineness;
    double m_leastCount = 0;
    /// The share of pixels below each step of a logarithmic scale from m_leastCount.
    std::vector<float> m_shares;
};

}  // namespace farfield

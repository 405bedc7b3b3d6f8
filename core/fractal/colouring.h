#pragma once

#include <QStringList>

#include "core/fractal/palette.h"

namespace farfield {

/// What picks a pixel's place on the palette.
enum class ColourMethod {
    /// Waves of many lengths in the smooth count, each fading where it gets too fine to see. It looks at a pixel and
    /// its neighbours only, so it suits every depth and nothing shifts as the view moves.
    Automatic,
    Linear,
    SquareRoot,
    Logarithmic,
    Histogram,
    Distance,
};

/// In files and on the command line, in the enumeration's order.
inline const QStringList kColourMethodNames = {"auto", "linear", "square-root", "logarithmic", "histogram", "distance"};

/// At a density of 1, one turn of the palette spans this much of each method's function.
constexpr double kLinearTurn = 64;
constexpr double kSquareRootTurn = 8;
constexpr double kLogarithmicTurn = 1;
constexpr double kDistanceTurn = 4;

constexpr double kLeastDensity = 1e-15;
constexpr double kMostDensity = 1e6;

struct Colouring {
    Palette palette = builtInPalettes().front();
    ColourMethod method = ColourMethod::Automatic;
    double density = 1;
    /// In turns of the palette.
    double offset = 0;
    /// The strength of slope lighting, from 0 to 1.
    double relief = 0.6;
    /// Where the light comes from, in degrees anticlockwise from the right.
    double lightAngle = 135;
    QRgb interior = 0xFF000000;

    /// One method's density means nothing to another.
    void setMethod(ColourMethod chosen) {
        if (chosen != method) density = 1;
        method = chosen;
    }
    bool needsDistance() const { return method == ColourMethod::Distance; }

    friend bool operator==(const Colouring&, const Colouring&) = default;
};

}  // namespace farfield

#pragma once

#include <array>
#include <cmath>
#include <span>

#include "core/scattering/particle.h"

namespace farfield {

/// What the semi-axes of a particle's layers can be, when each size lies in a range.
struct SemiAxisRanges {
    /// How two semi-axes of one layer can differ.
    struct Anisotropy {
        double difference = 0;
        double ratio = 1;
    };

    SemiAxisRanges() = default;
    SemiAxisRanges(Shape shape, std::span<const Range> sizes);

    Range radii{HUGE_VAL, 0};  ///< Of any layer, along any axis.
    double thinnestShell = HUGE_VAL;
    std::array<Anisotropy, 3> across;  ///< For each axis, of the other two.
};

}  // namespace farfield

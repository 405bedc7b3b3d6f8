#pragma once

#include <optional>

#include "core/fractal/deep/skip_table.h"

namespace farfield {

/// Where the reference ends at the period of a small minibrot, a whole period takes z to Z + A z^2 + B u. In w = A z
/// that is w^2 + C, so the minibrot is iterated like the whole set, with one step for each period.
struct MinibrotMap {
    /// Nothing unless the map holds up to the escape radius, and the minibrot shows within 2^radiusExponent.
    static std::optional<MinibrotMap> find(const SkipTable& table, int radiusExponent);

    std::int64_t period = 0;
    /// C = origin + perOffset u
    PlainComplex origin;
    PlainComplex perOffset;
    /// z^2 = w^2 toSquare
    ScaledComplex toSquare;
    /// The map holds for |w|^2 < 2^normExponent.
    int normExponent = 0;
};

}  // namespace farfield

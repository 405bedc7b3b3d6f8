#include "core/scattering/integration/semi_axis_ranges.h"

#include <algorithm>

namespace farfield {

/// Semi-axes are linear in each size, so their extremes lie at corners of the sizes' ranges.
SemiAxisRanges::SemiAxisRanges(Shape shape, std::span<const Range> sizes) {
    for (unsigned corner = 0; corner < 1U << sizes.size(); ++corner) {
        std::array<double, 4> values{};
        for (std::size_t i = 0; i < sizes.size(); ++i)
            values.at(i) = (corner >> i & 1) != 0 ? sizes[i].high : sizes[i].low;
        const Vector3 outer = outerSemiAxes(shape, values);
        const Vector3 core = shape == Shape::CoreShell ? coreSemiAxes(values) : outer;
        if (shape == Shape::CoreShell)
            thinnestShell = std::min({thinnestShell, outer[0] - core[0], outer[2] - core[2]});
        for (const Vector3& layer : {outer, core}) {
            for (int axis = 0; axis < 3; ++axis) {
                radii = {std::min(radii.low, layer[axis]), std::max(radii.high, layer[axis])};
                const auto [shorter, longer] = std::minmax(layer[(axis + 1) % 3], layer[(axis + 2) % 3]);
                Anisotropy& pair = across.at(axis);
                pair.difference = std::max(pair.difference, longer - shorter);
                if (longer > shorter) pair.ratio = std::max(pair.ratio, longer / shorter);
            }
        }
    }
}

}  // namespace farfield

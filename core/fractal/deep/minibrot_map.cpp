#include "core/fractal/deep/minibrot_map.h"

namespace farfield {

std::optional<MinibrotMap> MinibrotMap::find(const SkipTable& table, int radiusExponent) {
    constexpr int kEscapeNormExponent = 16, kLargestCExponent = 12;
    const SkipTable::Node& root = table.nodes()[SkipTable::kRoot];
    const Skip& period = root.skip;
    if (!table.isUsable(root)) return std::nullopt;

    const ScaledComplex gain(period.series[0], period.seriesExponent - period.radiusExponent);
    // The second term is within the tolerance where t is below the tolerance over the ratio of terms.
    const int linearExponent = period.radiusExponent + table.toleranceExponent() * (Skip::kTerms - 1) / Skip::kTerms;
    const int normExponent = linearExponent + 2 * gain.exponent;
    const ScaledComplex origin = gain * period.end, perOffset = gain * period.offsetTerm;
    const int largest = std::max(origin.exponent, perOffset.exponent + radiusExponent - table.unitExponent());
    if (normExponent < kEscapeNormExponent || largest > kLargestCExponent) return std::nullopt;

    const ScaledComplex inverse = ScaledComplex({1, 0}) / gain;
    return MinibrotMap{period.length, origin.inUnitsOf(0), perOffset.inUnitsOf(0), inverse * inverse, normExponent};
}

}  // namespace farfield

#include "core/fractal/exact_escape.h"

#include <numbers>

#include "core/fractal/deep/scaled_complex.h"

namespace farfield {
namespace {

ScaledComplex rounded(const BigReal& re, const BigReal& im) {
    long reExponent = 0, imExponent = 0;
    const double reMantissa = mpfr_get_d_2exp(&reExponent, re.raw(), MPFR_RNDN);
    const double imMantissa = mpfr_get_d_2exp(&imExponent, im.raw(), MPFR_RNDN);
    return ScaledComplex({reMantissa, 0}, int(reExponent)) + ScaledComplex({0, imMantissa}, int(imExponent));
}

}  // namespace

ExactOrbit iterateExactly(const Viewport& view, QSize size, QPointF position, std::int64_t limit,
                          const std::function<bool()>& keepGoing) {
    const long bits = view.coordinateBits();
    const BigComplex c = view.pointAt(position, size).withBits(bits);
    BigReal x(0, bits), y(0, bits), xx(0, bits), yy(0, bits);
    ScaledComplex z, slope;
    const std::int64_t stepsPerQuestion = std::max(1L, (1L << 31) / (bits + 400) / (bits + 400));
    for (std::int64_t done = 0; done < limit; ++done) {
        if (keepGoing && done % stepsPerQuestion == 0 && !keepGoing()) return {};
        slope = ScaledComplex({2, 0}) * z * slope + ScaledComplex({1, 0});
        slope.exponent = std::min(slope.exponent, -ScaledComplex::kLeastExponent);
        mpfr_sqr(xx.raw(), x.raw(), MPFR_RNDN);
        mpfr_sqr(yy.raw(), y.raw(), MPFR_RNDN);
        mpfr_mul(y.raw(), x.raw(), y.raw(), MPFR_RNDN);
        mpfr_mul_2ui(y.raw(), y.raw(), 1, MPFR_RNDN);
        mpfr_add(y.raw(), y.raw(), c.im.raw(), MPFR_RNDN);
        mpfr_sub(x.raw(), xx.raw(), yy.raw(), MPFR_RNDN);
        mpfr_add(x.raw(), x.raw(), c.re.raw(), MPFR_RNDN);
        z = rounded(x, y);
        if (z.inUnitsOf(8).norm() > 1) {
            const double logRadius = z.log2() * std::numbers::ln2;
            const double distance = logRadius * std::exp2(z.log2() - slope.log2() - view.log2Pixel(size));
            return {true, ExactEscape{done + 1, std::log2(logRadius), distance}};
        }
    }
    return {true, std::nullopt};
}

Agreement compareWithExact(Escape escape, const std::optional<ExactEscape>& exact) {
    constexpr double kShift = 0.01, kChaoticBelow = 0.05, kRounding = 0.002;
    /// So near the set, either side of the iteration limit is right.
    constexpr double kGrazingBelow = 1e-6;
    if (!exact) return escape.hasEscaped() || escape.isPending() ? Agreement::Wrong : Agreement::Right;
    if (!escape.hasEscaped()) return exact->distance < kGrazingBelow ? Agreement::Chaotic : Agreement::Wrong;
    if (exact->distance < kChaoticBelow) return Agreement::Chaotic;
    const double error = std::abs(escape.smooth(exact->iterations) + exact->overshoot);
    return error <= kRounding + kShift / (exact->distance * std::numbers::ln2) ? Agreement::Right : Agreement::Wrong;
}

}  // namespace farfield

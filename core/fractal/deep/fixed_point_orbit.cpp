#include "core/fractal/deep/fixed_point_orbit.h"

namespace farfield {
namespace {

/// Beyond this, GMP on two cores is faster than vectors on one.
constexpr long kMostVectorBits = 14'000;

}  // namespace

FixedPointOrbit::FixedPointOrbit(const BigComplex& c, long fractionBits) : m_fractionBits(fractionBits) {
    if (fractionBits <= kMostVectorBits) m_limbs = makeVectorLimbs(c, fractionBits);
    if (!m_limbs) m_limbs = makeIntegerLimbs(c, fractionBits);
}

void FixedPointOrbit::withSecondCore(const std::function<void()>& loop) {
    m_fractionBits <= kMostVectorBits ? loop() : m_secondCore.standByDuring(loop);
}

int FixedPointOrbit::stepsPerSlice() const {
    const long cost = m_fractionBits / 64 + 8;
    return int(std::max(1L, (1L << 21) / cost / cost));
}

}  // namespace farfield

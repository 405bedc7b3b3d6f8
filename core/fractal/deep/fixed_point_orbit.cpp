#include "core/fractal/deep/fixed_point_orbit.h"

#include "core/parallel.h"

namespace farfield {
namespace {

/// Beyond this, GMP on two cores is faster than vectors on one.
constexpr long kMostVectorBits = 14'000;

/// A step has up to six parts.
int crewSize() {
    return std::min(coreCount(), 6);
}

}  // namespace

FixedPointOrbit::FixedPointOrbit(const BigComplex& c, long fractionBits) : m_fractionBits(fractionBits) {
    if (fractionBits <= kMostVectorBits) m_limbs = makeVectorLimbs(c, fractionBits);
    if (!m_limbs) m_limbs = makeIntegerLimbs(c, fractionBits, crewSize());
}

void FixedPointOrbit::withCrew(const std::function<void()>& loop) {
    m_fractionBits <= kMostVectorBits ? loop() : m_crew.standByDuring(crewSize(), loop);
}

int FixedPointOrbit::stepsPerSlice() const {
    const long cost = m_fractionBits / 64 + 8;
    return int(std::max(1L, (1L << 21) / cost / cost));
}

}  // namespace farfield

#include "core/fractal/orbit/fixed_point_orbit.h"

#include "core/fractal/numbers/thread_team.h"

namespace farfield::fractal {
namespace {

/// With more digits, cores gain more by sharing each transform, and four or more of them do so sooner.
bool isPipelineFaster(PipelineSize size, int cores) {
    return cores > 1 && size.lead.digits() <= (cores < 4 ? 4096 : 2048);
}

}  // namespace

FixedPointOrbit::FixedPointOrbit(BigComplex c, long fractionBits, int cores, LimbsMaker offload)
    : m_c(std::move(c)),
      m_fractionBits(fractionBits),
      m_teamSize(teamSizeFor(fractionBits, cores)),
      m_offload(std::move(offload)) {
    m_tiers.push_back({std::min(fractionBits, kMostVectorBits), std::nullopt, nullptr});
    for (PipelineSize size; m_tiers.back().mostBits < fractionBits && isPipelineFaster(size, m_teamSize);
         size = size.next())
        m_tiers.push_back({size.fractionBits(), size, nullptr});
    while (m_tiers.back().mostBits < fractionBits)
        m_tiers.push_back({FourierSize::holding(m_tiers.back().mostBits + 1).fractionBits(), std::nullopt, nullptr});
    chooseLimbs(fractionBits);
}

std::unique_ptr<Limbs> FixedPointOrbit::makeLimbs(const Tier& tier) const {
    if (tier.mostBits <= kMostVectorBits) return makeVectorLimbs(m_c, tier.mostBits);
    const FourierSize size = FourierSize::holding(tier.mostBits);
    if (m_offload && m_fractionBits > kLeastOffloadedBits) {
        if (std::unique_ptr<Limbs> limbs = m_offload(m_c, size)) return limbs;
    }
    return tier.pipeline ? makePipelinedLimbs(m_c, *tier.pipeline) : makeFourierLimbs(m_c, size);
}

void FixedPointOrbit::chooseLimbs(long bits) {
    // So that a precision that wavers does not change them at every step.
    constexpr int kOverlapBits = 64;
    const auto tier = std::ranges::lower_bound(m_tiers, bits, {}, &Tier::mostBits);
    if (!tier->limbs) {
        tier->limbs = makeLimbs(*tier);
        if (!tier->limbs) tier->limbs = makeMpfrLimbs(m_c);
        ++tier->timesMade;
        // Most orbits pass a tier once, and fresh memory for each would cost a short orbit 5% of its time.
        for (Tier& passed : std::span(tier + 1, m_tiers.end())) {
            if (passed.timesMade == 1) passed.limbs.reset();
        }
    }
    m_limbs = tier->limbs.get();
    m_mostBits = tier->mostBits;
    m_leastBits = tier == m_tiers.begin() ? 0 : tier[-1].mostBits - kOverlapBits;
}

Limbs& FixedPointOrbit::limbsFor(long bits) {
    if (bits > m_mostBits || bits < m_leastBits) {
        const BigComplex z = value();
        chooseLimbs(bits);
        m_limbs->setValue(z);
    }
    return *m_limbs;
}

void FixedPointOrbit::step(int spareBits, PlainComplex signs) {
    limbsFor(bitsFor(spareBits)).step(bitsFor(spareBits), signs);
}

void FixedPointOrbit::takeSteps(int spareBits, StepBatch& batch) {
    limbsFor(bitsFor(spareBits)).takeSteps(bitsFor(spareBits), batch);
}

void FixedPointOrbit::evaluate(int spareBits, const EvenPolynomial& polynomial, int squareExponent) {
    // Shorter limbs would drop digits of z that the polynomial magnifies.
    const long bits = bitsFor(spareBits);
    limbsFor(std::max(bits, m_leastBits)).evaluate(polynomial, polynomial.precisionFor(squareExponent, bits));
}

void FixedPointOrbit::setValue(const BigComplex& z) {
    chooseLimbs(m_fractionBits);
    m_limbs->setValue(z);
}

void FixedPointOrbit::withThreadTeam(const std::function<void()>& loop) {
    thread_team::runWithHelpers(m_teamSize, loop);
}

int FixedPointOrbit::teamSizeFor(long fractionBits, int cores) {
    return std::min(FourierSize::holding(fractionBits).cores(), cores);
}

int FixedPointOrbit::stepsPerSlice() const {
    return int(std::max(1L, (1L << 23) / (m_fractionBits + 256)));
}

}  // namespace farfield::fractal

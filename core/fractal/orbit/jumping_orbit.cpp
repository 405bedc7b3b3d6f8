#include "core/fractal/orbit/jumping_orbit.h"

namespace farfield::fractal {
namespace {

/// A shorter jump would save little, and take more memory than its steps.
constexpr std::int64_t kShortestJump = 64;

}  // namespace

JumpingOrbit::JumpingOrbit(const BigComplex& c, long fractionBits, const char* stage, int cores,
                           const LimbsMaker& offload)
    : m_run(c, fractionBits, cores, offload),
      m_library(c, fractionBits, cores, offload, stage),
      m_untilReport(m_run.fixedPoint().stepsPerSlice()),
      m_nextPrefix(2 * kShortestJump) {}

JumpingOrbit::Move JumpingOrbit::advance(std::int64_t lastIteration, const JobControl& control) {
    Move move;
    if (m_library.mayServe(z()) && tryJump(lastIteration, control)) {
        move.jump = &m_jump;
    } else {
        move = takeSteps(std::min(lastIteration, m_nextPrefix) - iteration());
    }
    arrive();
    return move;
}

JumpingOrbit::Move JumpingOrbit::takeSteps(std::int64_t mostSteps) {
    if (iteration() > 0) leave(z());
    const StepBatch batch =
        m_run.takeSteps({.mostSteps = std::clamp<std::int64_t>(mostSteps, 1, m_run.fixedPoint().stepsPerSlice()),
                         .leastNorm = std::max(m_low.inUnitsOf(0).norm(), m_library.mostNormServed())},
                        m_distanceExponent);
    if (!batch.approaches().empty()) m_distanceExponent = batch.approaches().back().distanceExponent;
    m_untilReport -= int(batch.points().size()) + 1;
    m_curvature =
        m_curvature + ScaledComplex({std::sqrt(m_gain.mantissa.norm()) * batch.curvature(), 0}, m_gain.exponent);
    m_excessExponent = std::max(m_excessExponent, batch.excessExponent() - m_gain.exponent);
    m_gain = m_gain * batch.gain();
    return {nullptr, batch.points(), batch.approaches()};
}

bool JumpingOrbit::tryJump(std::int64_t lastIteration, const JobControl& control) {
    constexpr int kRoughCost = 100;
    const NearPass pass = m_run.pass();
    const OrbitSeries* series = m_library.choose(pass, m_ledger, lastIteration - iteration(), control);
    if (!series) return false;
    // The jump's own curvature is far below that of the square before it, since its series converges.
    leave(z());
    m_jump = m_run.jump(*series, pass);
    m_untilReport -= kRoughCost;
    m_gain = m_jump.byE[0] * m_gain;
    return true;
}

void JumpingOrbit::leave(const ScaledComplex& z) {
    const double ratio = std::sqrt(m_gain.mantissa.norm() / std::max(z.mantissa.norm(), 1.0));
    m_curvature = m_curvature + ScaledComplex({ratio, 0}, m_gain.exponent - z.exponent);
    m_gain = twice(m_gain * z);
}

void JumpingOrbit::arrive() {
    m_excessExponent = std::max(m_excessExponent, std::max(slope().exponent, 0) - m_gain.exponent + 2);
    const int distanceExponent = z().exponent - slope().exponent +
                                 Approach::exponentFor(z().mantissa.norm(), std::max(slope().mantissa.norm(), 1.0));
    if (distanceExponent < m_distanceExponent) {
        m_distanceExponent = distanceExponent;
        m_approachIteration = iteration();
    }
    const bool isMuchLower = z().exponent < m_low.exponent;
    if (z().inUnitsOf(m_low.exponent).norm() < m_low.mantissa.norm()) {
        m_low = z();
        m_lowIteration = iteration();
    }
    if (iteration() >= (isMuchLower ? kShortestJump : m_nextPrefix)) markPrefix();
}

// A jump that ends at a low can be followed by another. Those between serve passes that are not near enough for that.
void JumpingOrbit::markPrefix() {
    // An orbit that has contracted by this much has found its cycle.
    constexpr int kMostExcessExponent = 128;
    m_nextPrefix = iteration() + iteration() / 2;
    const int convergenceExponent = -m_curvature.exponent;
    if (m_excessExponent <= kMostExcessExponent)
        m_library.offer({iteration(), convergenceExponent, m_excessExponent, value()});
}

}  // namespace farfield::fractal

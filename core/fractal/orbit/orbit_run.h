#pragma once

#include "core/fractal/orbit/fixed_point_orbit.h"
#include "core/fractal/orbit/orbit_series.h"

namespace farfield::fractal {

/// A point that moves along an orbit in high precision, by steps and jumps. An error in z is as good as one in c that
/// is smaller by the slope dz/dc, so the steeper that is, the fewer bits are computed.
class OrbitRun {
public:
    /// Each move errs by as little as a change in c of 2^-fractionBits would make.
    OrbitRun(const BigComplex& c, long fractionBits, int cores, const LimbsMaker& offload)
        : m_fixedPoint(c, fractionBits, cores, offload), m_fractionBits(fractionBits) {}

    /// In place of z_0 = 0.
    void startFrom(const BigComplex& z) {
        m_fixedPoint.setValue(z);
        m_z = rounded(z);
    }

    std::int64_t iteration() const { return m_iteration; }
    const ScaledComplex& z() const { return m_z; }
    const ScaledComplex& slope() const { return m_slope; }
    /// z with all its digits.
    BigComplex value() const { return m_fixedPoint.value(); }
    FixedPointOrbit& fixedPoint() { return m_fixedPoint; }

    /// At least one. Needs |z| < 2.2. The batch's points last until the next call.
    StepBatch takeSteps(const StepBatch::Bounds& bounds, int distanceExponent = ScaledComplex::kLeastExponent) {
        m_slope = twice(m_z * m_slope) + ScaledComplex({1, 0});
        StepBatch batch(m_slope, distanceExponent, bounds, m_record);
        m_fixedPoint.takeSteps(m_slope.exponent - StepBatch::kMostShrinkBits, batch);
        m_z = m_fixedPoint.roundedValue();
        m_slope = batch.slope();
        m_iteration += std::ssize(batch.points()) + 1;
        return batch;
    }

    /// What a jump from here must do.
    NearPass pass() const {
        const int square = m_z.normExponent() + 1;
        const long bits = square + m_fractionBits - std::max(m_slope.exponent + m_z.exponent + 1, 0) + kJumpGuardBits;
        return {m_iteration, square, std::max(bits, 0L)};
    }

    Jump jump(const OrbitSeries& series, const NearPass& pass) {
        const Jump jump = series.expandedAt(m_z);
        const ScaledComplex throughSquare = jump.byE[0] * twice(m_z * m_slope);
        m_fixedPoint.evaluate(throughSquare.exponent - kJumpGuardBits, series.polynomial(), pass.squareExponent);
        m_slope = throughSquare + jump.byC;
        m_z = m_fixedPoint.roundedValue();
        m_iteration += jump.length;
        return jump;
    }

private:
    /// The errors of a series are alike from one jump to the next, so they line up sooner than those of steps.
    static constexpr int kJumpGuardBits = 6;

    FixedPointOrbit m_fixedPoint;
    long m_fractionBits;
    std::int64_t m_iteration = 0;
    ScaledComplex m_z, m_slope;
    StepBatch::Record m_record;
};

}  // namespace farfield::fractal

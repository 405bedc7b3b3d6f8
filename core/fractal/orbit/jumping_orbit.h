#pragma once

#include <functional>

#include "core/fractal/orbit/series_library.h"

namespace farfield::fractal {

/// The orbit of 0 in high precision. Where it passes near 0, and that pays, it jumps along itself with a series of its
/// own beginning. Time then follows the orbit's structure and not its length.
class JumpingOrbit {
public:
    /// Each move errs by as little as a change in c of 2^-fractionBits would make. Progress is reported as `stage`.
    /// With more `cores` to make them on, series pay sooner.
    JumpingOrbit(const BigComplex& c, long fractionBits, const char* stage, int cores = 1,
                 const LimbsMaker& offload = {});

    std::int64_t iteration() const { return m_run.iteration(); }
    const ScaledComplex& z() const { return m_run.z(); }
    /// dz/dc
    const ScaledComplex& slope() const { return m_run.slope(); }
    /// dz/dz_1
    const ScaledComplex& gain() const { return m_gain; }
    /// z with all its digits.
    BigComplex value() const { return m_run.value(); }
    /// Whether |z| is below all that came before.
    bool isAtLow() const { return m_lowIteration == iteration(); }

    /// That of the last Approach.
    int distanceExponent() const { return m_distanceExponent; }
    bool isAtApproach() const { return m_approachIteration == iteration(); }

    /// The orbit cannot go on from there.
    bool isEscaping() const { return z().inUnitsOf(0).norm() > StepBatch::kEscapeNorm; }
    /// An exterior orbit contracts by no more than the square of its length, which is below 2^50.
    bool isAttracted() const { return m_gain.exponent < -110; }

    /// Allows only jumps whose offsetEffectExponent is at most this.
    void limitOffsetEffect(int exponent) { m_library.limitOffsetEffect(exponent); }
    /// Whether the orbit so far would have been the same under that limit.
    bool fitsOffsetLimit(int exponent) const { return m_library.fitsOffsetLimit(exponent); }

    /// Where the orbit is known to end, series can be made in good time.
    void expectLength(std::int64_t length) { m_library.expectLength(length); }

    /// How the orbit came to its present point.
    struct Move {
        /// Null if it took steps.
        const Jump* jump = nullptr;
        /// The points between those. None is a low.
        std::span<const PlainComplex> passed;
        /// Among those.
        std::span<const Approach> approaches;
    };

    /// Takes a jump or a few steps, which end by `lastIteration`. The result lasts until the next call.
    /// A cancellation leaves the orbit where it was.
    Move advance(std::int64_t lastIteration, const JobControl& control);

    /// True once in a few milliseconds of advancing.
    bool isTimeToReport() {
        if (m_untilReport > 0) return false;
        m_untilReport = m_run.fixedPoint().stepsPerSlice();
        return true;
    }

    /// Calls `loop`. Meanwhile, if the numbers are long, other cores do parts of each step.
    void withThreadTeam(const std::function<void()>& loop) { m_run.fixedPoint().withThreadTeam(loop); }

private:
    bool tryJump(std::int64_t lastIteration, const JobControl& control);
    Move takeSteps(std::int64_t mostSteps);
    /// Takes the gain and the curvature across the square that starts each move.
    void leave(const ScaledComplex& z);
    void arrive();
    void markPrefix();

    OrbitRun m_run;
    SeriesLibrary m_library;
    SeriesLibrary::Ledger m_ledger;
    Jump m_jump;
    int m_untilReport;

    ScaledComplex m_gain{{1, 0}};
    /// The sum of |gain / z| so far. The series of z in z_1 has terms that grow by no more than half of this.
    ScaledComplex m_curvature;
    int m_excessExponent = 0;
    ScaledComplex m_low{{1, 0}, 16};
    std::int64_t m_lowIteration = 0;
    int m_distanceExponent = 16;
    std::int64_t m_approachIteration = 0;
    std::int64_t m_nextPrefix;
};

}  // namespace farfield::fractal

#pragma once

#include <array>
#include <span>

#include "core/fractal/numbers/scaled_complex.h"

namespace farfield::fractal {

/// |z / (dz/dc)| estimates the distance to a nucleus whose period ends at z. At an approach, its rounded log2 is below
/// all that came before.
struct Approach {
    static int exponentFor(double zNorm, double slopeNorm) { return exponentOf(2 * zNorm / slopeNorm) >> 1; }

    int point;
    int distanceExponent;
};

/// Steps of z^2 + c at one precision, with derivatives in plain doubles. A batch ends at the first point that needs a
/// closer look, and so spares all others the cost of separate exponents.
class StepBatch {
public:
    /// A derivative grows by under 2^2.1 a step, so its square stays within the range of doubles.
    static constexpr int kMostSteps = 128;
    /// A batch ends before a derivative has shrunk by more. Its precision must allow for that.
    static constexpr int kMostShrinkBits = 12;
    /// A little beyond |z| = 2, which orbits on the set's tip keep touching.
    static constexpr double kEscapeNorm = 4.5;

    /// Where a batch ends, besides where z escapes.
    struct Bounds {
        std::int64_t mostSteps = 1;
        /// Of |z|^2.
        double leastNorm = 0;
    };

    /// What a batch writes as it goes.
    struct Record {
        std::array<PlainComplex, kMostSteps> points;
        std::array<Approach, kMostSteps> approaches;
    };

    /// `slope` is dz/dc after the first step, and `distanceExponent` that of the last approach.
    StepBatch(const ScaledComplex& slope, int distanceExponent, const Bounds& bounds, Record& record)
        : m_record(&record),
          m_mostPoints(int(std::min<std::int64_t>(bounds.mostSteps, kMostSteps)) - 1),
          m_unitExponent(std::max(slope.exponent, 0)),
          m_one(powerOfTwo(-m_unitExponent)),
          m_leastNorm(std::max(bounds.leastNorm, kLeastNorm)),
          m_leastDistanceNorm(normBelow(distanceExponent + m_unitExponent)),
          m_slope(slope.inUnitsOf(m_unitExponent)),
          m_slopeNorm(m_slope.norm()) {}

    /// Takes the z that a step has reached. True if another step is to follow.
    [[gnu::always_inline]] bool goesOnFrom(PlainComplex z) {
        const double norm = z.norm();
        if (m_count == m_mostPoints || norm < m_leastNorm || norm > kEscapeNorm || m_slopeNorm > kMostSlopeNorm)
            return false;
        PlainComplex slope = m_slope * (z + z);
        slope.re += m_one;
        const double slopeNorm = slope.norm(), gainNorm = m_gainNorm * (4 * norm);
        const double scaleNorm = std::max(slopeNorm, m_one * m_one);
        if (std::min(scaleNorm, gainNorm) < kLeastNorm) return false;
        if (norm < m_leastDistanceNorm * m_slopeNorm) {
            const int exponent = Approach::exponentFor(norm, m_slopeNorm);
            m_record->approaches[m_approachCount++] = {m_count, exponent - m_unitExponent};
            m_leastDistanceNorm = normBelow(exponent);
        }
        m_curvature += roughExp2((roughLog2(m_gainNorm) - roughLog2(norm)) >> 1);
        m_excessLog2 = std::max(m_excessLog2, roughLog2(scaleNorm) - roughLog2(gainNorm));
        m_gain = m_gain * (z + z);
        m_gainNorm = gainNorm;
        m_slope = slope;
        m_slopeNorm = slopeNorm;
        m_record->points[m_count++] = z;
        return true;
    }

    /// All but the last.
    std::span<const PlainComplex> points() const { return std::span(m_record->points).first(m_count); }
    /// Among those.
    std::span<const Approach> approaches() const { return std::span(m_record->approaches).first(m_approachCount); }
    /// dz/dc at the last point.
    ScaledComplex slope() const { return {m_slope, m_unitExponent}; }
    /// The derivative of the last point by the first.
    ScaledComplex gain() const { return m_gain; }
    /// The sum of |gain / z| over points().
    double curvature() const { return m_curvature; }
    /// At no point does |dz/dc|, or 1, exceed |gain| by more than 2 to this power.
    int excessExponent() const { return int(m_excessLog2 >> 53) + 1 + m_unitExponent; }

private:
    static constexpr double kLeastNorm = 1.0 / (1 << 2 * kMostShrinkBits);
    /// By then, the next batch can do with fewer bits.
    static constexpr double kMostSlopeNorm = 0x1p80;

    /// A number whose norm is below this has a log2 that rounds to less than `exponent`.
    static double normBelow(int exponent) { return powerOfTwo(2 * exponent - 1); }
    /// The bits of a double are its logarithm to within 0.09, in units of 2^-52. Quotients and roots would take as
    /// long as a short step.
    static std::int64_t roughLog2(double x) {
        return std::bit_cast<std::int64_t>(x) - std::bit_cast<std::int64_t>(1.0);
    }
    static double roughExp2(std::int64_t x) { return std::bit_cast<double>(x + std::bit_cast<std::int64_t>(1.0)); }

    Record* m_record;
    int m_count = 0, m_approachCount = 0, m_mostPoints;
    /// That of the slope, of the 1 that each step adds to it, and of what is compared with them.
    int m_unitExponent;
    double m_one, m_leastNorm, m_leastDistanceNorm;
    PlainComplex m_slope, m_gain{1, 0};
    double m_slopeNorm, m_gainNorm = 1;
    double m_curvature = 0;
    std::int64_t m_excessLog2 = roughLog2(std::max(m_slopeNorm, m_one* m_one));
};

}  // namespace farfield::fractal

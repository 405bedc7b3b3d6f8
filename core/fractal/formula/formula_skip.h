#pragma once

#include <array>
#include <limits>

#include "core/fractal/formula/formula_walk.h"

namespace farfield {

/// Many iterations of a pixel as one map. Given its difference d from the reference at the start and its offset u,
///
///     d' = linear d (1 + a2 t + a3 t^2 + a4 t^3) + offset u,    t = d / 2^radiusExponent,    |t| < 1.
///
/// The radius keeps a pixel on the reference's side of every fold. There a fold is only a mirror, which the real matrix
/// `linear` takes up, and so the complex series serves the Burning Ship as well as z^3 + c.
struct FormulaSkip {
    /// a2, a3 and a4.
    std::array<PlainComplex, 3> series;
    int radiusExponent = ScaledComplex::kLeastExponent;
    ScaledMatrix linear;
    ScaledMatrix offset;
    /// The relative error from leaving out all but the linear term in u.
    float offsetError = 0;
    /// If the reference lies on a fold, the skip is for one side of it. A pixel keeps to the side that is expected of
    /// it if d leans out from the fold by 2 to this power times as much as u does.
    float log2LeastLean = std::numeric_limits<float>::lowest();
    int length = 0;
};

/// For the positive and the negative side of the fold axis. Without one, only the first is used.
using SidedSkip = std::array<FormulaSkip, 2>;

/// Makes skips that err by about 2^toleranceExponent of the difference.
class FormulaSkipMaker {
public:
    struct Specification {
        int toleranceExponent = 0;
        /// u is in units of 2^unitExponent, and lies in the ellipse that `shape` makes of the unit disc.
        int unitExponent = 0;
        Matrix shape = {};
        bool isJulia = false;
        FoldAxis axis = NO_AXIS;
    };

    FormulaSkipMaker(const Instructions& instructions, const Specification& specification);

    /// Given the point before each of the step's instructions.
    SidedSkip ofStep(int step, std::span<const OrbitPoint> points) const;
    SidedSkip joined(const SidedSkip& first, const SidedSkip& second) const;

    int sides() const { return m_specification.axis == NO_AXIS ? 1 : 2; }
    bool isUsable(const FormulaSkip& skip) const { return skip.offsetError <= m_tolerance; }
    /// Otherwise the series only estimates the error, and pixels take the linear term alone.
    bool hasSeries() const { return m_instructions.isConformal(); }

private:
    int radiusWithinFolds(std::span<const Instruction> step, std::span<const OrbitPoint> points) const;
    FormulaSkip joined(const FormulaSkip& first, const FormulaSkip& second) const;
    double acrossAxis(const Matrix& matrix) const { return m_specification.axis == REAL_AXIS ? matrix.d : matrix.a; }

    const Instructions& m_instructions;
    Specification m_specification;
    double m_tolerance;
    /// The largest ratio of one term to the one before.
    double m_ratio;
};

}  // namespace farfield

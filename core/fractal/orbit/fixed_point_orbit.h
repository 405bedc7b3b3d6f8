#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "core/fractal/numbers/limbs.h"

namespace farfield::fractal {

/// Iterates z -> z^2 + c from 0 in fixed point, each step with the limbs that are fastest for its precision.
class FixedPointOrbit {
public:
    /// Long numbers are laid out for a thread team of up to `cores`.
    FixedPointOrbit(BigComplex c, long fractionBits, int cores = 1, LimbsMaker offload = {});

    /// These do what Limbs does, with errors below 2^(spareBits - fractionBits). All need |z| < 2.2.
    void step(int spareBits, PlainComplex signs);
    void takeSteps(int spareBits, StepBatch& batch);
    /// |z^2| is below 2^squareExponent.
    void evaluate(int spareBits, const EvenPolynomial& polynomial, int squareExponent);

    ScaledComplex roundedValue(const Matrix& weights = {}) const { return m_limbs->roundedValue(weights); }
    /// With all the digits of the last step.
    BigComplex value() const { return m_limbs->value(); }
    void setValue(const BigComplex& z);

    /// Calls `loop`. Meanwhile, if the numbers are long, other cores do parts of each step.
    void withThreadTeam(const std::function<void()>& loop);
    static int teamSizeFor(long fractionBits, int cores);

    /// How many steps take up to a few milliseconds.
    int stepsPerSlice() const;

private:
    /// Limbs for a range of precision, made when they are first needed.
    struct Tier {
        long mostBits;
        std::optional<PipelineSize> pipeline;
        std::unique_ptr<Limbs> limbs;
        int timesMade = 0;
    };

    long bitsFor(int spareBits) const { return m_fractionBits - std::clamp<long>(spareBits, 0, m_fractionBits); }
    std::unique_ptr<Limbs> makeLimbs(const Tier& tier) const;
    void chooseLimbs(long bits);
    /// Moves z to other limbs if the present ones do not suit.
    Limbs& limbsFor(long bits);

    BigComplex m_c;
    long m_fractionBits;
    int m_teamSize;
    LimbsMaker m_offload;
    std::vector<Tier> m_tiers;
    Limbs* m_limbs = nullptr;
    long m_leastBits = 0, m_mostBits = 0;
};

}  // namespace farfield::fractal

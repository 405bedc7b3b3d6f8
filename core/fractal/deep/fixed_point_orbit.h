#pragma once

#include <memory>

#include "core/fractal/big_real.h"
#include "core/fractal/deep/crew.h"
#include "core/fractal/deep/scaled_complex.h"

namespace farfield {

/// Iterates z -> z^2 + c from 0 in fixed point: two half products a step, and nothing to allocate, align or normalise.
class FixedPointOrbit {
public:
    FixedPointOrbit(const BigComplex& c, long fractionBits);

    /// Takes a step that errs by less than 2^(spareBits - fractionBits), and returns the new z. Needs |z| < 2.2.
    ScaledComplex step(int spareBits) {
        return m_limbs->step(m_fractionBits - std::clamp<long>(spareBits, 0, m_fractionBits), m_crew);
    }

    /// With all the digits of the last step.
    BigComplex value() const { return m_limbs->value(); }
    void setValue(const BigComplex& z) { m_limbs->setValue(z); }

    /// Calls `loop`. Meanwhile, if the numbers are long, other cores do parts of each step.
    void withCrew(const std::function<void()>& loop);

    /// How many steps take up to a few milliseconds.
    int stepsPerSlice() const;

    /// A way to hold z and c.
    class Limbs {
    public:
        virtual ~Limbs() = default;
        virtual ScaledComplex step(long fractionBits, Crew& crew) = 0;
        virtual BigComplex value() const = 0;
        virtual void setValue(const BigComplex& z) = 0;
    };

private:
    long m_fractionBits;
    std::unique_ptr<Limbs> m_limbs;
    Crew m_crew;
};

/// Limbs in vectors of doubles; null if this processor has no fused multiply-add.
std::unique_ptr<FixedPointOrbit::Limbs> makeVectorLimbs(const BigComplex& c, long fractionBits);
/// GMP's limbs, whose products grow more slowly with their length. A step is split to suit a crew of `cores`.
std::unique_ptr<FixedPointOrbit::Limbs> makeIntegerLimbs(const BigComplex& c, long fractionBits, int cores);

}  // namespace farfield

#pragma once

#include <functional>
#include <memory>

#include "core/fractal/numbers/even_polynomial.h"
#include "core/fractal/numbers/fourier_size.h"
#include "core/fractal/numbers/scaled_matrix.h"
#include "core/fractal/numbers/step_batch.h"

namespace farfield::fractal {

/// A way to hold z and c in fixed point, and to iterate. At first z is 0. Each operation needs |z| < 2.2, and errs by
/// less than 2^-fractionBits, which must be within what the limbs were made for.
class Limbs {
public:
    virtual ~Limbs() = default;

    /// Takes z to z^2 + c, with the parts of the square multiplied by `signs`.
    virtual void step(long fractionBits, PlainComplex signs) = 0;
    /// Takes z to z^2 + c until the batch ends.
    virtual void takeSteps(long fractionBits, StepBatch& batch);
    /// Takes z to the polynomial's value there.
    virtual void evaluate(const EvenPolynomial& polynomial, const EvenPolynomial::Precision& precision);

    /// `weights` times z, rounded only after the sums. The weights are 0, 1 or -1.
    virtual ScaledComplex roundedValue(const Matrix& weights) const;
    virtual BigComplex value() const = 0;
    virtual void setValue(const BigComplex& z) = 0;

protected:
    /// z in doubles. It need not be exact where z is too small for a batch to go on.
    virtual PlainComplex leadingValue() const { return roundedValue({}).inUnitsOf(0); }
    /// For digits with a pattern, which round worse in a transform than others. No orbit keeps them for long.
    void stepInMpfr(const BigComplex& c, PlainComplex signs);
};

/// Offers limbs elsewhere than on the host, or null. Only orbits beyond kLeastOffloadedBits ask it.
using LimbsMaker = std::function<std::unique_ptr<Limbs>(const BigComplex& c, FourierSize size)>;
/// Below this, a few cores take a step in about the time that launching it would.
constexpr long kLeastOffloadedBits = 60'000;

/// Schoolbook products in vectors of doubles, up to kMostVectorBits; null if this processor has no fused multiply-add.
std::unique_ptr<Limbs> makeVectorLimbs(const BigComplex& c, long fractionBits);
/// One complex Fourier transform and its inverse, shared with this thread's team; null on the same processors.
std::unique_ptr<Limbs> makeFourierLimbs(const BigComplex& c, FourierSize size);
/// The same in two parts, of which the second runs on another core of the team.
std::unique_ptr<Limbs> makePipelinedLimbs(const BigComplex& c, PipelineSize size);
/// For those processors.
std::unique_ptr<Limbs> makeMpfrLimbs(const BigComplex& c);

}  // namespace farfield::fractal

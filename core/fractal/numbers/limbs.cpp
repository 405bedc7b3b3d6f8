#include "core/fractal/numbers/limbs.h"

namespace farfield::fractal {
namespace {

class MpfrLimbs : public Limbs {
public:
    explicit MpfrLimbs(BigComplex c) : m_c(std::move(c)) {}

    void step(long fractionBits, PlainComplex signs) override {
        constexpr int kGuardBits = 8;
        for (BigReal* number : {&m_sum, &m_difference, &m_square.re, &m_square.im})
            mpfr_set_prec(number->raw(), std::max(fractionBits + kGuardBits, 64L));
        mpfr_add(m_sum.raw(), m_z.re.raw(), m_z.im.raw(), MPFR_RNDN);
        mpfr_sub(m_difference.raw(), m_z.re.raw(), m_z.im.raw(), MPFR_RNDN);
        mpfr_mul(m_square.re.raw(), m_sum.raw(), m_difference.raw(), MPFR_RNDN);
        mpfr_mul(m_square.im.raw(), m_z.re.raw(), m_z.im.raw(), MPFR_RNDN);
        mpfr_mul_si(m_square.re.raw(), m_square.re.raw(), long(signs.re), MPFR_RNDN);
        mpfr_mul_si(m_square.im.raw(), m_square.im.raw(), 2 * long(signs.im), MPFR_RNDN);
        mpfr_add(m_square.re.raw(), m_square.re.raw(), m_c.re.raw(), MPFR_RNDN);
        mpfr_add(m_square.im.raw(), m_square.im.raw(), m_c.im.raw(), MPFR_RNDN);
        mpfr_swap(m_z.re.raw(), m_square.re.raw());
        mpfr_swap(m_z.im.raw(), m_square.im.raw());
    }

    BigComplex value() const override { return m_z; }
    void setValue(const BigComplex& z) override { m_z = z; }

private:
    BigComplex m_c, m_z, m_square;
    BigReal m_sum, m_difference;
};

}  // namespace

void Limbs::takeSteps(long fractionBits, StepBatch& batch) {
    do {
        step(fractionBits, {1, 1});
    } while (batch.goesOnFrom(leadingValue()));
}

void Limbs::evaluate(const EvenPolynomial& polynomial, const EvenPolynomial::Precision& precision) {
    setValue(polynomial.at(value(), precision));
}

ScaledComplex Limbs::roundedValue(const Matrix& weights) const {
    const BigComplex z = value();
    return rounded({z.re * weights.a + z.im * weights.b, z.re * weights.c + z.im * weights.d});
}

void Limbs::stepInMpfr(const BigComplex& c, PlainComplex signs) {
    const BigComplex z = value(), square = z * z;
    setValue(BigComplex{square.re * signs.re, square.im * signs.im} + c);
}

std::unique_ptr<Limbs> makeMpfrLimbs(const BigComplex& c) {
    return std::make_unique<MpfrLimbs>(c);
}

}  // namespace farfield::fractal

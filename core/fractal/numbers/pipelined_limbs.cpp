// z is held as Z + d, where Z has the leading three fifths of its digits and d is so small that its square does not
// matter:
//
//     Z' = the leading columns of Z^2 + c        d' = 2 Z d + the other columns of Z^2 + c
//
// Z' does not depend on d. So one core runs ahead with Z, and another follows a few steps later with d. Unlike cores
// that share one transform, they need not wait for each other within a step. As d grows, it reaches into the last
// columns of Z, and that part of it is moved there every few hundred steps.

#include <hwy/cache_control.h>

#include <exception>
#include <utility>

#include "core/fractal/numbers/fourier_product.h"
#include "core/fractal/numbers/limbs.h"
#include "core/fractal/numbers/thread_team.h"

namespace farfield::fractal {
namespace {

constexpr int kOverlap = PipelineSize::kOverlapDigits;

/// What d needs of a step of Z. Its columns are those of d.
struct Step {
    PlainComplex signs;
    Columns z, rest;
};

/// The number d, in units of its first column. Its cache lines are its own.
class alignas(128) Correction {
public:
    explicit Correction(PipelineSize size)
        : m_product(makeFourierProduct(size.correction, size.digitBits())),
          m_d(size.correction.digits(), size.digitBits()),
          m_nextD(m_d) {}

    void follow(std::span<const Step> steps) try {
        for (std::size_t index = 0; index < steps.size(); ++index) {
            const Step &step = steps[index], &next = steps[std::min(index + 1, steps.size() - 1)];
            const PlainComplex weights = step.signs * 2;
            if (!m_product->multiply(step.z, m_d, {weights, step.rest, m_nextD}, next.z)) {
                const BigComplex product = step.z.value() * m_d.value();
                m_nextD.setValue(BigComplex{product.re * weights.re, product.im * weights.im} + step.rest.value());
            }
            std::swap(m_d, m_nextD);
        }
    } catch (...) {
        m_failure = std::current_exception();
    }

    /// Throws what follow() could not throw on its core.
    Columns& columns() {
        if (m_failure) std::rethrow_exception(m_failure);
        return m_d;
    }

private:
    std::unique_ptr<FourierProduct> m_product;
    Columns m_d, m_nextD;
    std::exception_ptr m_failure;
};

class PipelinedLimbs : public Limbs {
public:
    PipelinedLimbs(const BigComplex& c, PipelineSize size, std::unique_ptr<FourierProduct> product)
        : m_size(size),
          m_product(std::move(product)),
          m_exactC(c),
          m_c(size.lead.digits(), size.digitBits()),
          m_z(m_c),
          m_nextZ(m_c),
          m_restOfC(size.correction.digits() - kOverlap, size.digitBits()),
          m_rest(m_restOfC),
          m_correction(std::make_unique<Correction>(size)),
          m_steps(2 * kStepsAtOnce, {{}, m_correction->columns(), m_correction->columns()}) {
        divide(c, m_c, m_restOfC, 0);
    }

    ~PipelinedLimbs() override { thread_team::finishAside(); }

    void step(long, PlainComplex signs) override {
        const double growth = 2 * std::sqrt(m_z.leadingValue().norm()) + kGrowthMargin;
        if (m_mostD * growth > 1) moveOverlapToZ();
        if (!m_product->squareInFull(m_z, {signs, m_c, m_nextZ}, {signs, m_restOfC, m_rest}))
            return stepInMpfr(m_exactC, signs);
        // By now the last step has reached memory, so this need not wait for it.
        if (m_taken - m_handedOver == kStepsAtOnce) handOver();
        Step& record = m_steps[m_taken++];
        record.signs = signs;
        streamColumns(m_z, record.z.count(), record.z, 0);
        streamColumns(m_rest, m_rest.count(), record.rest, kOverlap);
        std::swap(m_z, m_nextZ);
        m_mostD = m_mostD * growth + mostRest();
    }

    ScaledComplex roundedValue(const Matrix& weights) const override {
        const ScaledComplex lead = m_z.roundedValue(weights);
        if (lead.exponent > unitExponentOfD() + 64) return lead;
        return Limbs::roundedValue(weights);
    }

    BigComplex value() const override {
        catchUp();
        const BigComplex d = m_correction->columns().value();
        return m_z.value().withBits(m_size.fractionBits() + 64) +
               BigComplex{d.re.timesPowerOfTwo(unitExponentOfD()), d.im.timesPowerOfTwo(unitExponentOfD())};
    }

    void setValue(const BigComplex& z) override {
        thread_team::finishAside();
        m_taken = m_handedOver = 0;
        divide(z, m_z, m_correction->columns(), kOverlap);
        m_mostD = mostRest();
    }

private:
    /// A message to another core takes up to a microsecond.
    static constexpr int kStepsAtOnce = 8;
    /// For the rounding of |Z| and of the bound on d.
    static constexpr double kGrowthMargin = 1e-9;

    PlainComplex leadingValue() const override { return m_z.leadingValue(); }
    int unitExponentOfD() const { return -(m_size.lead.digits() - kOverlap) * m_size.digitBits(); }
    /// Of the columns beyond Z, in d's units. Each is below 2^51.
    double mostRest() const { return powerOfTwo(52 - kOverlap * m_size.digitBits()); }

    /// `rest` gets zeros up to `place`, and then the columns that follow those of `lead`.
    void divide(const BigComplex& value, Columns& lead, Columns& rest, int place) const {
        Columns all(lead.count() + rest.count() - place, m_size.digitBits());
        all.setValue(value);
        for (const int part : {0, 1}) {
            std::copy_n(all.row(part), lead.count(), lead.row(part));
            std::copy_n(all.row(part) + lead.count(), rest.count() - place, std::fill_n(rest.row(part), place, 0.0));
        }
    }

    /// The other core follows one half of m_steps while this one fills the other.
    void handOver() const {
        hwy::FlushStream();
        const std::span<const Step> steps = std::span(m_steps).subspan(m_handedOver, m_taken - m_handedOver);
        thread_team::startAside([correction = m_correction.get(), steps] { correction->follow(steps); });
        m_taken = m_handedOver = m_handedOver == 0 ? kStepsAtOnce : 0;
    }

    void catchUp() const {
        if (m_taken > m_handedOver) handOver();
        thread_team::finishAside();
    }

    void moveOverlapToZ() {
        catchUp();
        for (const int part : {0, 1}) {
            double* const d = m_correction->columns().row(part);
            for (int k = 0; k < kOverlap; ++k) m_z.row(part)[m_z.count() - kOverlap + k] += std::exchange(d[k], 0);
        }
        m_mostD = mostRest();
    }

    PipelineSize m_size;
    std::unique_ptr<FourierProduct> m_product;
    BigComplex m_exactC;
    Columns m_c, m_z, m_nextZ, m_restOfC, m_rest;
    std::unique_ptr<Correction> m_correction;
    /// A bound on |d| in its units, kept below 1.
    double m_mostD = 0;
    std::vector<Step> m_steps;
    /// The steps between these are still to be handed over.
    mutable int m_handedOver = 0, m_taken = 0;
};

}  // namespace

std::unique_ptr<Limbs> makePipelinedLimbs(const BigComplex& c, PipelineSize size) {
    std::unique_ptr<FourierProduct> product = makeFourierProduct(size.lead, size.digitBits());
    return product ? std::make_unique<PipelinedLimbs>(c, size, std::move(product)) : nullptr;
}

}  // namespace farfield::fractal

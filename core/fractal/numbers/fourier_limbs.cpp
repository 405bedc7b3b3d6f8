#include "core/fractal/numbers/fourier_product.h"
#include "core/fractal/numbers/limbs.h"
#include "core/fractal/numbers/thread_team.h"

namespace farfield::fractal {
namespace {

class FourierLimbs : public Limbs {
public:
    FourierLimbs(const BigComplex& c, FourierSize size, std::unique_ptr<FourierProduct> product)
        : m_product(std::move(product)),
          m_teamSize(size.cores()),
          m_exactC(c),
          m_c(size.digits(), size.digitBits()),
          m_z(m_c),
          m_nextZ(m_c) {
        m_c.setValue(c);
    }

    void step(long, PlainComplex signs) override {
        bool isSure = false;
        m_teamSize.run([&](int cores) { isSure = m_product->square(m_z, {signs, m_c, m_nextZ}, cores); });
        if (isSure) return std::swap(m_z, m_nextZ);
        stepInMpfr(m_exactC, signs);
    }

    ScaledComplex roundedValue(const Matrix& weights) const override { return m_z.roundedValue(weights); }
    BigComplex value() const override { return m_z.value(); }
    void setValue(const BigComplex& z) override { m_z.setValue(z); }

private:
    PlainComplex leadingValue() const override { return m_z.leadingValue(); }

    std::unique_ptr<FourierProduct> m_product;
    thread_team::SizeTuner m_teamSize;
    BigComplex m_exactC;
    Columns m_c, m_z, m_nextZ;
};

}  // namespace

std::unique_ptr<Limbs> makeFourierLimbs(const BigComplex& c, FourierSize size) {
    std::unique_ptr<FourierProduct> product = makeFourierProduct(size, size.digitBits());
    return product ? std::make_unique<FourierLimbs>(c, size, std::move(product)) : nullptr;
}

}  // namespace farfield::fractal

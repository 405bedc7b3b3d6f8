#include <vector>

#include "core/fractal/deep/fixed_point_orbit.h"

namespace farfield {
namespace {

static_assert(GMP_NUMB_BITS == 64);

/// With the sign. A centre may lie well outside the set.
constexpr int kIntegerBits = 9;

int limbsFor(long fractionBits) {
    // A product errs by a few units, and is then shifted.
    constexpr int kGuardBits = kIntegerBits + 8;
    return std::max(2, int((fractionBits + kIntegerBits + kGuardBits + 63) / 64));
}

/// The upper half of a product, a few units too low, by Mulders' splitting. `scratch` holds 2 x size limbs.
void shortProduct(mp_limb_t* result, const mp_limb_t* a, const mp_limb_t* b, int size, mp_limb_t* scratch) {
    // The faster GMP's method at a size, the less is gained by leaving limbs out of the full product.
    const int lower = size < 16 || size >= 3000 ? 0 : size < 250 ? size * 3 / 10 : size / 6, upper = size - lower;
    mpn_mul_n(scratch, a + lower, b + lower, upper);
    mpn_copyi(result, scratch + upper - lower, size);
    if (lower == 0) return;
    for (const auto& [top, bottom] : {std::pair(a, b), std::pair(b, a)}) {
        shortProduct(scratch, top + upper, bottom, lower, scratch + lower);
        mpn_add(result, result, size, scratch, lower);
    }
}

/// A number in sign and magnitude. A shorter precision uses its most significant limbs.
struct Number {
    explicit Number(int size) : limbs(size) {}

    Number(int size, const BigReal& value) : limbs(size), negative(value < 0) {
        mpz_t whole;
        mpz_init(whole);
        mpfr_get_z(whole, value.timesPowerOfTwo(64L * size - kIntegerBits).raw(), MPFR_RNDN);
        for (int i = 0; i < size; ++i) limbs[i] = mpz_getlimbn(whole, i);
        mpz_clear(whole);
    }

    mp_limb_t* top(int size) { return limbs.data() + limbs.size() - size; }

    /// Becomes a + b, given their magnitudes and signs.
    void setSum(const mp_limb_t* a, bool aNegative, const mp_limb_t* b, bool bNegative, int size) {
        negative = aNegative;
        if (aNegative == bNegative) {
            mpn_add_n(top(size), a, b, size);
        } else if (mpn_sub_n(top(size), a, b, size) != 0) {
            mpn_neg(top(size), top(size), size);
            negative = bNegative;
        }
    }

    /// In units of limb `first`.
    double leadingValue(int first) const {
        const double value = double(limbs[first]) + (first > 0 ? double(limbs[first - 1]) * 0x1p-64 : 0);
        return negative ? -value : value;
    }

    std::vector<mp_limb_t> limbs;
    bool negative = false;
};

class IntegerLimbs : public FixedPointOrbit::Limbs {
public:
    IntegerLimbs(const BigComplex& c, int size)
        : m_c{Number(size, c.re), Number(size, c.im)},
          m_z{Number(size), Number(size)},
          m_sum(size),
          m_difference(size),
          m_products{Number(size), Number(size)},
          m_scratch{Number(2 * size), Number(2 * size)} {}

    ScaledComplex step(long fractionBits, SecondCore& secondCore) override {
        const int size = limbsFor(fractionBits);
        auto& [x, y] = m_z;
        // x^2 - y^2 = (|x| + |y|) (|x| - |y|)
        m_sum.setSum(x.top(size), false, y.top(size), false, size);
        m_difference.setSum(x.top(size), false, y.top(size), true, size);
        m_products[0].negative = m_difference.negative;
        m_products[1].negative = x.negative != y.negative;
        const auto multiply = [this, size](int part) {
            Number &a = part == 0 ? m_sum : m_z[0], &b = part == 0 ? m_difference : m_z[1];
            mp_limb_t* const product = m_products[part].top(size);
            shortProduct(product, a.top(size), b.top(size), size, m_scratch[part].limbs.data());
            mpn_lshift(product, product, size, kIntegerBits + part);
        };
        secondCore.share(multiply);
        for (const int part : {0, 1}) {
            m_z[part].setSum(m_products[part].top(size), m_products[part].negative, m_c[part].top(size),
                             m_c[part].negative, size);
        }

        const int full = int(x.limbs.size());
        int first = full - 1;
        while (first > full - size && (x.limbs[first] | y.limbs[first]) == 0) --first;
        return {{x.leadingValue(first), y.leadingValue(first)}, kIntegerBits - 64 * (full - first)};
    }

private:
    Number m_c[2], m_z[2], m_sum, m_difference, m_products[2], m_scratch[2];
};

}  // namespace

std::unique_ptr<FixedPointOrbit::Limbs> makeIntegerLimbs(const BigComplex& c, long fractionBits) {
    return std::make_unique<IntegerLimbs>(c, limbsFor(fractionBits));
}

}  // namespace farfield

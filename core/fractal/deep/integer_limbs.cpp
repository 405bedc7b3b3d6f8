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

/// Mulders' splitting makes the upper half of a product from three terms: the full product of all but the `lower`
/// limbs, and the upper halves of two of `lower` limbs. The faster GMP's method at a size, the less that gains.
int cheapestSplit(int size) {
    return size < 16 || size >= 3000 ? 0 : size < 250 ? size * 3 / 10 : size / 6;
}

void shortProduct(mp_limb_t* result, const mp_limb_t* a, const mp_limb_t* b, int size, int lower, mp_limb_t* scratch);

/// Term 0 fills `size` limbs, and the other two `lower`.
void productTerm(int term, mp_limb_t* result, const mp_limb_t* a, const mp_limb_t* b, int size, int lower,
                 mp_limb_t* scratch) {
    const int upper = size - lower;
    if (term == 0) {
        mpn_mul_n(scratch, a + lower, b + lower, upper);
        mpn_copyi(result, scratch + upper - lower, size);
    } else {
        shortProduct(result, (term == 1 ? a : b) + upper, term == 1 ? b : a, lower, cheapestSplit(lower), scratch);
    }
}

/// The upper half of a product, a few units too low. `scratch` holds 2 x size limbs.
void shortProduct(mp_limb_t* result, const mp_limb_t* a, const mp_limb_t* b, int size, int lower, mp_limb_t* scratch) {
    productTerm(0, result, a, b, size, lower, scratch);
    for (int term = 1; term < 3 && lower > 0; ++term) {
        productTerm(term, scratch, a, b, size, lower, scratch + lower);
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

    BigReal value() const {
        const long size = std::ssize(limbs);
        mpz_t whole;
        BigReal result(0, 64 * size);
        mpfr_set_z_2exp(result.raw(), mpz_roinit_n(whole, limbs.data(), negative ? -size : size),
                        kIntegerBits - 64 * size, MPFR_RNDN);
        return result;
    }

    std::vector<mp_limb_t> limbs;
    bool negative = false;
};

class IntegerLimbs : public FixedPointOrbit::Limbs {
public:
    IntegerLimbs(const BigComplex& c, int size, int cores)
        : m_c{Number(size, c.re), Number(size, c.im)},
          m_z{Number(size), Number(size)},
          m_sum(size),
          m_difference(size),
          m_terms(6, Number(size)),
          m_scratch(6, Number(2 * size)),
          m_cores(cores) {}

    ScaledComplex step(long fractionBits, Crew& crew) override {
        const int size = limbsFor(fractionBits);
        auto& [x, y] = m_z;
        // x^2 - y^2 = (|x| + |y|) (|x| - |y|)
        m_sum.setSum(x.top(size), false, y.top(size), false, size);
        m_difference.setSum(x.top(size), false, y.top(size), true, size);
        const bool negative[] = {m_difference.negative, x.negative != y.negative};
        multiply(size, crew);
        for (const int part : {0, 1}) {
            mp_limb_t* const product = m_terms[part].limbs.data();
            mpn_lshift(product, product, size, kIntegerBits + part);
            m_z[part].setSum(product, negative[part], m_c[part].top(size), m_c[part].negative, size);
        }

        const int full = int(x.limbs.size());
        int first = full - 1;
        while (first > full - size && (x.limbs[first] | y.limbs[first]) == 0) --first;
        return {{x.leadingValue(first), y.leadingValue(first)}, kIntegerBits - 64 * (full - first)};
    }

    BigComplex value() const override { return {m_z[0].value(), m_z[1].value()}; }
    void setValue(const BigComplex& z) override {
        m_z[0] = Number(int(m_sum.limbs.size()), z.re);
        m_z[1] = Number(int(m_sum.limbs.size()), z.im);
    }

private:
    /// Leaves the two products in the first two of m_terms. With cores to spare, each term is a task.
    void multiply(int size, Crew& crew) {
        const bool byTerms = m_cores >= 4 && size >= 32;
        const int lower = byTerms ? size * (m_cores >= 6 ? 50 : 42) / 100 : cheapestSplit(size);
        const auto work = [&](int task) {
            const bool isReal = task % 2 == 0;
            const mp_limb_t *a = (isReal ? m_sum : m_z[0]).top(size), *b = (isReal ? m_difference : m_z[1]).top(size);
            mp_limb_t *result = m_terms[task].limbs.data(), *scratch = m_scratch[task].limbs.data();
            byTerms ? productTerm(task / 2, result, a, b, size, lower, scratch)
                    : shortProduct(result, a, b, size, lower, scratch);
        };
        const int tasks = byTerms ? 6 : 2;
        crew.share(tasks, std::cref(work));
        for (int task = 2; task < tasks; ++task) {
            mp_limb_t* const product = m_terms[task % 2].limbs.data();
            mpn_add(product, product, size, m_terms[task].limbs.data(), lower);
        }
    }

    Number m_c[2], m_z[2], m_sum, m_difference;
    std::vector<Number> m_terms, m_scratch;
    int m_cores;
};

}  // namespace

std::unique_ptr<FixedPointOrbit::Limbs> makeIntegerLimbs(const BigComplex& c, long fractionBits, int cores) {
    return std::make_unique<IntegerLimbs>(c, limbsFor(fractionBits), cores);
}

}  // namespace farfield

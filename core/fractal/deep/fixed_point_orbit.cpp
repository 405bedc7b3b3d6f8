#include "core/fractal/deep/fixed_point_orbit.h"

#include <QScopeGuard>
#include <array>
#include <thread>

#include "core/fractal/deep/short_product.h"
#include "core/parallel.h"

namespace farfield {
namespace {

/// With the sign. A centre may lie well outside the set.
constexpr int kIntegerBits = 9;
/// Below this size, handing a product to another core takes longer than computing it.
constexpr int kLeastSharedLimbs = 36;

int limbsFor(long fractionBits) {
    // A short product errs by a unit for each limb, and is then shifted.
    const long bits = fractionBits + 2 * kIntegerBits + 2 + long(std::bit_width(std::size_t(fractionBits / 64)));
    return std::max(2, int((bits + 63) / 64));
}

/// All ones for a negative number. Flipping the bits negates it, to within a unit in the last place.
mp_limb_t signOf(const mp_limb_t* a, int size) {
    return mp_limb_t(std::int64_t(a[size - 1]) >> 63);
}

template <class Size>
void flip(mp_limb_t* result, const mp_limb_t* a, mp_limb_t sign, Size size) {
    for (int i = 0; i < size; ++i) result[i] = a[i] ^ sign;
}

/// result = a + b, or a - b.
template <bool subtract, class Size>
void add(mp_limb_t* result, const mp_limb_t* a, const mp_limb_t* b, Size size) {
    if constexpr (std::is_same_v<Size, int>) {
        subtract ? mpn_sub_n(result, a, b, size) : mpn_add_n(result, a, b, size);
    } else {
        mp_limb_t carry = subtract;
#pragma GCC unroll 16
        for (int i = 0; i < Size::value; ++i) {
            const mp_limb_t other = subtract ? ~b[i] : b[i], partial = a[i] + other;
            result[i] = partial + carry;
            carry = (partial < other) | (result[i] < carry);
        }
    }
}

/// result = c + sign product 2^shift. It spoils `product`.
template <int shift, class Size>
void addProduct(mp_limb_t* result, const mp_limb_t* c, mp_limb_t* product, mp_limb_t sign, Size size) {
    for (int i = size - 1; i > 0; --i) product[i] = (product[i] << shift | product[i - 1] >> (64 - shift)) ^ sign;
    product[0] = product[0] << shift ^ sign;
    add<false>(result, c, product, size);
}

void store(mp_limb_t* limbs, int size, const BigReal& value) {
    mpz_t whole;
    mpz_init(whole);
    mpfr_get_z(whole, value.timesPowerOfTwo(64L * size - kIntegerBits).raw(), MPFR_RNDN);
    for (int i = 0; i < size; ++i) limbs[i] = mpz_getlimbn(whole, i);
    if (mpz_sgn(whole) < 0) mpn_neg(limbs, limbs, size);
    mpz_clear(whole);
}

/// From the 126 bits at limb `first`, in units of that limb.
double leadingValue(const mp_limb_t* magnitude, int first, mp_limb_t sign) {
    const mp_limb_t high = magnitude[first], low = first > 0 ? magnitude[first - 1] : 0;
    // Signed conversions are the fast ones.
    const double value =
        double(std::int64_t(high >> 1)) * 2 + double(std::int64_t((high & 1) << 62 | low >> 2)) * 0x1p-62;
    return std::bit_cast<double>(std::bit_cast<std::uint64_t>(value) | sign << 63);
}

}  // namespace

FixedPointOrbit::FixedPointOrbit(const BigComplex& c, long fractionBits)
    : m_isReal(c.im == 0),
      m_fractionBits(fractionBits),
      m_limbs(limbsFor(fractionBits)),
      m_rowStride(m_limbs + 16),  // no cache line holds parts of two rows
      m_size(m_limbs),
      m_rows(Rows * m_rowStride) {
    store(top(CX, m_limbs), m_limbs, c.re);
    store(top(CY, m_limbs), m_limbs, c.im);
}

ScaledComplex FixedPointOrbit::step(int spareBits) {
    const int size = limbsFor(m_fractionBits - std::clamp<long>(spareBits, 0, m_fractionBits));
    if (size > m_size) {
        for (const Row row : {X, Y, SizeOfX, SizeOfY}) std::fill_n(top(row, size), size - m_size, 0);
    }
    m_size = size;
    if (size > kMostUnrolledLimbs) return stepWith(size);

    static constexpr auto kUnrolled = []<int... less>(std::integer_sequence<int, less...>) {
        return std::array{
            +[](FixedPointOrbit& self) { return self.stepWith(std::integral_constant<int, less + 2>()); }...};
    }
    (std::make_integer_sequence<int, kMostUnrolledLimbs - 1>());
    return kUnrolled[size - 2](*this);
}

template <class Size>
ScaledComplex FixedPointOrbit::stepWith(Size size) {
    mp_limb_t *const x = top(X, size), *const y = top(Y, size);
    mp_limb_t *const sizeOfX = top(SizeOfX, size), *const sizeOfY = top(SizeOfY, size);
    mp_limb_t *const sum = top(Sum, size), *const difference = top(Difference, size);
    mp_limb_t *const realProduct = top(RealProduct, size), *const imaginaryProduct = top(ImaginaryProduct, size);

    // x^2 - y^2 = (|x| + |y|) (|x| - |y|)
    add<false>(sum, sizeOfX, sizeOfY, size);
    add<true>(difference, sizeOfX, sizeOfY, size);
    const mp_limb_t realSign = signOf(difference, size);
    const mp_limb_t imaginarySign = m_isReal ? 0 : signOf(x, size) ^ signOf(y, size);
    flip(difference, difference, realSign, size);
    if constexpr (std::is_same_v<Size, int>) {
        multiplyBoth(size);
    } else {
        unrolledShortProduct<Size::value>(imaginaryProduct, sizeOfX, sizeOfY);
        unrolledShortProduct<Size::value>(realProduct, sum, difference);
    }
    addProduct<kIntegerBits>(x, top(CX, size), realProduct, realSign, size);
    addProduct<kIntegerBits + 1>(y, top(CY, size), imaginaryProduct, imaginarySign, size);
    flip(sizeOfX, x, signOf(x, size), size);
    flip(sizeOfY, y, signOf(y, size), size);

    int first = size - 1;
    while (first > 0 && (sizeOfX[first] | sizeOfY[first]) == 0) --first;
    return {{leadingValue(sizeOfX, first, signOf(x, size)), leadingValue(sizeOfY, first, signOf(y, size))},
            kIntegerBits - 64 * (size - first)};
}

// The imaginary product is only offered. If the other core is busy elsewhere, this one takes it back.
void FixedPointOrbit::multiplyBoth(int size) {
    const bool shared = size >= kLeastSharedLimbs;
    if (shared) {
        m_offeredSize = size;
        m_offer.store(Offer::Open, std::memory_order_release);
    }
    mp_limb_t* const scratch = top(Scratch, m_limbs);
    shortProduct(top(RealProduct, size), top(Sum, size), top(Difference, size), size, scratch);
    if (!shared)
        return shortProduct(top(ImaginaryProduct, size), top(SizeOfX, size), top(SizeOfY, size), size, scratch);
    while (m_offer.load(std::memory_order_acquire) != Offer::Done) multiplyIfOffered();
}

bool FixedPointOrbit::multiplyIfOffered() {
    Offer open = Offer::Open;
    if (m_offer.load(std::memory_order_relaxed) != open || !m_offer.compare_exchange_strong(open, Offer::Taken))
        return false;
    const int size = m_offeredSize;
    shortProduct(top(ImaginaryProduct, size), top(SizeOfX, size), top(SizeOfY, size), size, top(Scratch + 2, m_limbs));
    m_offer.store(Offer::Done, std::memory_order_release);
    return true;
}

void FixedPointOrbit::withSecondCore(const std::function<void()>& loop) {
    if (m_limbs < kLeastSharedLimbs) return loop();
    m_offer = Offer::None;
    parallelFor(2, [&](std::size_t role) {
        if (role == 0) {
            const auto close = qScopeGuard([this] { m_offer = Offer::Closed; });
            return loop();
        }
        constexpr int kSpinsBeforeYielding = 1 << 14;
        for (int idle = 0; m_offer.load(std::memory_order_relaxed) != Offer::Closed;) {
            idle = multiplyIfOffered() ? 0 : std::min(idle + 1, kSpinsBeforeYielding);
            if (idle == kSpinsBeforeYielding) std::this_thread::yield();
        }
    });
}

}  // namespace farfield

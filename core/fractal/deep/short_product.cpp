#include "core/fractal/deep/short_product.h"

#include <array>
#include <utility>

namespace farfield {
namespace {

constexpr auto kUnrolled = []<int... less>(std::integer_sequence<int, less...>) {
    return std::array{unrolledShortProduct<less + 1>...};
}
(std::make_integer_sequence<int, kMostUnrolledLimbs>());

/// How many limbs to leave out of the full product. The faster GMP's method at that size, the less there is to gain.
int lowerPart(int size) {
    if (size <= 2 * kMostUnrolledLimbs + 8) return std::min(size / 2, kMostUnrolledLimbs);
    if (size < 250) return size * 3 / 10;
    return size < 3000 ? size / 6 : 0;
}

}  // namespace

void shortProduct(mp_limb_t* result, const mp_limb_t* a, const mp_limb_t* b, int size, mp_limb_t* scratch) {
    if (size <= kMostUnrolledLimbs) return kUnrolled[size - 1](result, a, b);
    const int lower = lowerPart(size), upper = size - lower;
    mpn_mul_n(scratch, a + lower, b + lower, upper);
    mpn_copyi(result, scratch + upper - lower, size);
    if (lower == 0) return;
    for (const auto& [top, bottom] : {std::pair(a, b), std::pair(b, a)}) {
        shortProduct(scratch, top + upper, bottom, lower, scratch + lower);
        mpn_add(result, result, size, scratch, lower);
    }
}

}  // namespace farfield

#pragma once

#include <gmp.h>

namespace farfield {

static_assert(GMP_NUMB_BITS == 64);
__extension__ using DoubleLimb = unsigned __int128;

/// Up to this many limbs, unrolled code beats calls to GMP.
constexpr int kMostUnrolledLimbs = 14;

/// The upper half of a product, too low by at most `size` units in its last place. It skips the columns below.
template <int size>
inline void unrolledShortProduct(mp_limb_t* result, const mp_limb_t* a, const mp_limb_t* b) {
    DoubleLimb sum = 0;
#pragma GCC unroll 16
    for (int column = 0; column < size; ++column) {
        mp_limb_t overflow = 0;
#pragma GCC unroll 16
        for (int i = column; i < size; ++i) {
            const DoubleLimb term = DoubleLimb(a[i]) * b[size - 1 + column - i];
            sum += term;
            overflow += sum < term;
        }
        if (column > 0) result[column - 1] = mp_limb_t(sum);
        sum = sum >> 64 | DoubleLimb(overflow) << 64;
    }
    result[size - 1] = mp_limb_t(sum);
}

/// The same for any size, by Mulders' splitting. `scratch` holds 2 x size limbs.
void shortProduct(mp_limb_t* result, const mp_limb_t* a, const mp_limb_t* b, int size, mp_limb_t* scratch);

}  // namespace farfield

#pragma once

#include <atomic>
#include <functional>
#include <vector>

#include "core/fractal/big_real.h"
#include "core/fractal/deep/scaled_complex.h"

namespace farfield {

/// Iterates z -> z^2 + c from 0 in two's complement limbs: two short products a step, and nothing to allocate,
/// align or normalise.
class FixedPointOrbit {
public:
    FixedPointOrbit(const BigComplex& c, long fractionBits);

    /// Takes a step that errs by less than 2^(spareBits - fractionBits), and returns the new z. Needs |z| < 10.
    ScaledComplex step(int spareBits);

    /// Calls `loop`. Meanwhile, if the numbers are long, another core does one of the products of each step.
    void withSecondCore(const std::function<void()>& loop);

    int limbs() const { return m_limbs; }

private:
    enum Row {
        X,
        Y,
        CX,
        CY,
        SizeOfX,
        SizeOfY,
        Sum,
        Difference,
        RealProduct,
        ImaginaryProduct,
        Scratch,
        Rows = Scratch + 4
    };
    enum class Offer { None, Open, Taken, Done, Closed };

    /// The `size` most significant limbs of a row.
    mp_limb_t* top(int row, int size) { return m_rows.data() + (row + 1) * m_rowStride - size; }

    /// `Size` is int, or a compile-time constant.
    template <class Size>
    ScaledComplex stepWith(Size size);
    void multiplyBoth(int size);
    bool multiplyIfOffered();

    bool m_isReal;  ///< Then rounding must not move z off the axis.
    long m_fractionBits;
    int m_limbs;
    std::ptrdiff_t m_rowStride;
    int m_size;  ///< Limbs in use.
    std::vector<mp_limb_t> m_rows;
    alignas(128) std::atomic<Offer> m_offer = Offer::None;
    int m_offeredSize = 0;
};

}  // namespace farfield

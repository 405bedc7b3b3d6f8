#pragma once

#include "core/fractal/numbers/digits.h"
#include "core/large_memory.h"

namespace farfield::fractal {

/// A complex number as the columns of a product, without their carries. Column k counts units of 2^-k digitBits.
class Columns {
public:
    /// All are 0.
    Columns(int count, int digitBits) : m_count(count), m_digitBits(digitBits), m_values(2 * rowStride()) {}

    int count() const { return m_count; }
    /// Row 0 is the real part, and row 1 the imaginary one. Zeros follow each.
    double* row(int part) { return m_values.data() + part * rowStride(); }
    const double* row(int part) const { return m_values.data() + part * rowStride(); }
    /// Multiples of a large power of two would crowd one set of the cache.
    std::ptrdiff_t rowStride() const { return m_count + 32; }

    void setValue(const BigComplex& value) {
        splitIntoColumns(value.re, m_digitBits, std::span(row(0), m_count));
        splitIntoColumns(value.im, m_digitBits, std::span(row(1), m_count));
    }
    BigComplex value() const {
        return {joinColumns(std::span(row(0), m_count), m_digitBits),
                joinColumns(std::span(row(1), m_count), m_digitBits)};
    }
    /// `weights` times the value, rounded only after the sums.
    ScaledComplex roundedValue(const Matrix& weights = {}) const {
        return roundDigits({row(0), row(1), 1, m_count}, m_digitBits, weights);
    }
    /// The value to within 2^-80 and its rounding, in a fraction of that time.
    PlainComplex leadingValue() const {
        constexpr int kLeadingColumns = 7;
        PlainComplex sum;
        for (int k = 0; k < kLeadingColumns; ++k)
            sum = sum + PlainComplex{row(0)[k], row(1)[k]} * powerOfTwo(-k * m_digitBits);
        return sum;
    }

private:
    int m_count, m_digitBits;
    LargeVector<double> m_values;
};

}  // namespace farfield::fractal

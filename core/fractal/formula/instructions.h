#pragma once

#include <span>

#include "core/fractal/formula/formula.h"
#include "core/fractal/numbers/scaled_complex.h"

namespace farfield::fractal {

#include "shaders/fractal/formula/instruction.h"

/// Several opcodes in one: folds, then a product, then perhaps the addition of c.
struct Instruction {
    int flags = 0;
    PlainComplex factor{1, 0};
};

/// A formula's steps as the kernels and the reference orbit execute them.
class Instructions {
public:
    explicit Instructions(const Formula& formula);

    std::span<const Instruction> all() const { return m_all; }
    int stepCount() const { return int(m_degrees.size()); }

    /// These take the number of a step, counting on through the cycles.
    std::span<const Instruction> ofStep(std::int64_t step) const;
    int degreeOf(std::int64_t step) const { return m_degrees[step % stepCount()]; }
    /// How many instructions have run before it.
    std::int64_t before(std::int64_t step) const;

    /// Whether every step keeps angles between its folds, so that it is a series in z or in its conjugate. A product
    /// of factors that were folded apart does not.
    bool isConformal() const { return m_isConformal; }
    /// Whether every step is one square between folds.
    bool isQuadratic() const;
    /// Whether there is one step, a power of z or of its conjugate, so that 0 is the only critical point.
    bool isUnicritical() const;
    /// Whether z stays on an axis when z and c are on it.
    bool keeps(FoldAxis axis) const;

private:
    void append(const Step& step);

    std::vector<Instruction> m_all;
    std::vector<int> m_starts{0};
    std::vector<int> m_degrees;
    bool m_isConformal = true;
    bool m_rotates;
};

}  // namespace farfield::fractal

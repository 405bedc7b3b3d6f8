#include "core/fractal/formula/instructions.h"

#include <utility>

namespace farfield::fractal {
namespace {

/// An absolute value undoes the negations before it.
int withFold(int flags, Opcode fold) {
    if (fold == Opcode::AbsX) return (flags & ~NEG_X) | ABS_X;
    if (fold == Opcode::AbsY) return (flags & ~NEG_Y) | ABS_Y;
    return flags ^ (fold == Opcode::NegX ? NEG_X : NEG_Y);
}

}  // namespace

Instructions::Instructions(const Formula& formula) : m_rotates(formula.has(Opcode::Rotate)) {
    for (const Step& step : formula.steps) append(step);
}

void Instructions::append(const Step& step) {
    int flags = 0;
    bool foldedSinceStore = false;
    const auto finish = [&](int product, PlainComplex factor = {1, 0}) {
        m_all.push_back({std::exchange(flags, 0) | product, factor});
    };
    for (const Operation& operation : step.operations()) {
        if (operation.code == Opcode::Store) {
            flags |= flags & FOLDS ? STORE_FOLDED : STORE_UNFOLDED;
            foldedSinceStore = false;
        } else if (operation.code == Opcode::Square) {
            finish(TIMES_ITSELF);
        } else if (operation.code == Opcode::Multiply) {
            finish(TIMES_STORED);
            m_isConformal = m_isConformal && !foldedSinceStore;
        } else if (operation.code == Opcode::Rotate) {
            finish(0, {operation.cosine(), operation.sine()});
        } else {
            if (flags & STORE_FOLDED) finish(0);
            flags = withFold(flags, operation.code);
            foldedSinceStore = true;
        }
    }
    if (flags != 0) finish(0);
    m_all[m_starts.back()].flags |= STARTS_STEP;
    m_all.back().flags |= ADD_C;
    m_starts.push_back(int(m_all.size()));
    m_degrees.push_back(step.degree());
}

std::span<const Instruction> Instructions::ofStep(std::int64_t step) const {
    const std::size_t phase = step % stepCount();
    return all().subspan(m_starts[phase], m_starts[phase + 1] - m_starts[phase]);
}

std::int64_t Instructions::before(std::int64_t step) const {
    return step / stepCount() * m_starts.back() + m_starts[step % stepCount()];
}

bool Instructions::isQuadratic() const {
    return !m_rotates && std::ranges::max(m_degrees) == 2 &&
           std::ranges::none_of(m_all, [](const Instruction& each) { return (each.flags & TIMES_STORED) != 0; });
}

bool Instructions::isUnicritical() const {
    return stepCount() == 1 && m_isConformal &&
           std::ranges::none_of(m_all, [](const Instruction& each) { return (each.flags & ABSOLUTE_VALUES) != 0; });
}

bool Instructions::keeps(FoldAxis axis) const {
    return !m_rotates && (axis == REAL_AXIS || std::ranges::all_of(m_degrees, [](int degree) { return degree % 2; }));
}

}  // namespace farfield::fractal

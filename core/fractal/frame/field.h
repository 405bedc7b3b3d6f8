#pragma once

#include <QSize>
#include <cstdint>
#include <memory>

namespace farfield::fractal {

#include "shaders/fractal/escape_word.h"

/// One pixel's result.
class Escape {
public:
    Escape() = default;
    static Escape atLimit() { return Escape(WORD_AT_LIMIT); }
    static Escape interior() { return Escape(WORD_INTERIOR); }

    bool isPending() const { return m_word == WORD_PENDING; }
    bool isAtLimit() const { return m_word == WORD_AT_LIMIT; }
    bool isInterior() const { return m_word == WORD_INTERIOR; }
    bool hasEscaped() const { return m_word > WORD_INTERIOR; }
    bool hasEscapedBy(int iterations) const {
        return hasEscaped() && m_word < (std::uint64_t(iterations) + 1) << SHORT_COUNT_FRACTION_BITS;
    }

    /// The first N with |z_N| > 256. This and the next two are for escaped pixels.
    std::int64_t iterations() const { return std::int64_t((m_word << 1 >> 1) >> fractionBits()); }
    /// log2(ln|z_N|). Kept apart from the count, it survives any count.
    double overshoot() const {
        const std::int64_t one = std::int64_t(1) << (fractionBits() - 1);
        return double(FRACTION_FLOOR) + double(std::int64_t(m_word) & (2 * one - 1)) / double(one);
    }
    /// The smooth count, less `origin`.
    double smooth(std::int64_t origin = 0) const { return double(iterations() - origin) - overshoot(); }

    friend bool operator==(Escape, Escape) = default;

private:
    explicit Escape(EscapeWord word) : m_word(word) {}

    int fractionBits() const { return m_word >> 63 ? LONG_COUNT_FRACTION_BITS : SHORT_COUNT_FRACTION_BITS; }

    std::uint64_t m_word = WORD_PENDING;
};

/// The numbers of a rendered region, row by row from the top. Copies share them.
struct Field {
    QSize size;
    std::int64_t limit = 0;
    std::shared_ptr<const Escape[]> escapes;
    /// On request, for escaped pixels.
    std::shared_ptr<const DistanceEstimate[]> distances;

    std::size_t pixelCount() const { return std::size_t(size.width()) * size.height(); }
    std::size_t indexOf(int x, int y) const { return std::size_t(y) * size.width() + x; }
    Escape at(int x, int y) const { return escapes[indexOf(x, y)]; }
};

}  // namespace farfield::fractal

#pragma once

#include <array>
#include <optional>

#include "core/fractal/frame/field.h"

namespace farfield::fractal {

/// How the pixels of a field have ended.
struct Census {
    /// Escapes up to the count `early` are several times as quick to count, and all go into the first octave.
    explicit Census(const Field& field, int early = 0);
    /// With just the octaves that AutomaticLimit asks of a picture.
    static Census ofLateEscapes(const Field& field);

    /// The least power of two after which no more than `share` of the escaped pixels escape.
    std::int64_t quantile(double share) const;

    std::int64_t pixels = 0;
    std::int64_t escaped = 0;
    /// Neither escaped within the limit, nor proved interior.
    std::int64_t undecided = 0;
    /// Those of the undecided that are known to escape later.
    std::int64_t beyondLimit = 0;
    /// Entry n has the escapes after more than 2^(n - 1) iterations, and at most 2^n.
    std::array<std::int64_t, 64> byOctave{};
};

/// The limits of one picture's passes. A lattice of its pixels, the pilot, goes ahead until its escapes die down. Then
/// all pixels run that far, and the undecided ones go further while they still escape. It knows no formula, no clock
/// and no earlier picture.
class AutomaticLimit {
public:
    struct Outlook {
        /// No pixel escapes much earlier.
        std::int64_t expectedCount = 0;
        /// Whether a pixel that never escapes is, as a rule, proved interior. Chaotic orbits are not.
        bool provesInterior = true;
        /// If set, the passes end exactly there.
        std::optional<std::int64_t> fixedLimit = {};
    };

    explicit AutomaticLimit(const Outlook& outlook);

    /// The limit of the next pass, and in the end that of the picture.
    std::int64_t value() const { return m_value; }
    /// Each takes the result of a pass at value(), and returns whether another is needed.
    bool deepensPilot(const Census& pilot);
    bool deepensPicture(const Census& picture);
    /// How much of the remaining work the next pass over the picture is likely to be. `last` is of the pass before it.
    double shareOfNextPass(const Census& last, bool wasPilot) const;

private:
    /// The share of the escaped pixels that may fall into the last octave below the limit.
    double allowedLateShare(const Census& census) const;
    /// `iterations` for a shallow view, and in proportion for one with long periods.
    std::int64_t scaled(std::int64_t iterations) const;
    bool raise();

    Outlook m_outlook;
    std::int64_t m_most;
    std::int64_t m_least;
    /// How long to wait for the first escape.
    std::int64_t m_patience;
    std::int64_t m_value;
};

}  // namespace farfield::fractal

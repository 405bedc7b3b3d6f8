#include "core/fractal/frame/automatic_limit.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <mutex>
#include <span>
#include <utility>

#include "core/fractal/frame/render_request.h"
#include "core/parallel_ranges.h"

namespace farfield::fractal {
namespace {

constexpr std::int64_t kLeastLimit = 1024;
/// Undecided pixels start again in each pass, so all passes together cost them 4/3 of the last.
constexpr int kGrowth = 4;
/// Up to this count, pixels are cheap enough to leave next to none black. The share then grows as its square root.
constexpr std::int64_t kQuickCount = 1 << 18;
constexpr double kQuickLateShare = 1.0 / 1000;
constexpr std::int64_t kPatience = 1 << 24, kPatienceWithoutProofs = 1 << 16;
/// About a millisecond of a core.
constexpr std::int64_t kIterationsWorthAnEscape = 1 << 21;
/// One orbit of this length takes about a second, however many cores there are.
constexpr std::int64_t kMostCount = 1 << 28;

/// So many may be a slower part of the picture, whose escapes have not begun.
bool hasManyUndecided(const Census& census) {
    constexpr double kShare = 0.02;
    return double(census.undecided) > kShare * double(census.pixels);
}

}  // namespace

Census::Census(const Field& field, int early) : pixels(std::int64_t(field.pixelCount())) {
    constexpr std::size_t kSlice = 1 << 16;
    std::mutex mutex;
    parallelRanges(field.pixelCount(), kSlice, [&](std::size_t begin, std::size_t end) {
        std::array<int, std::tuple_size_v<decltype(byOctave)>> octaves{};
        int earlier = 0, atLimit = 0, later = 0;
        for (const Escape escape : std::span(field.escapes.get() + begin, end - begin)) {
            if (escape.hasEscapedBy(early)) {
                ++earlier;
            } else if (!escape.hasEscaped()) {
                atLimit += escape.isAtLimit();
            } else if (escape.iterations() > field.limit) {
                ++later;
            } else {
                ++octaves[std::bit_width(std::uint64_t(escape.iterations() - 1))];
            }
        }
        octaves[0] += earlier;
        const std::scoped_lock lock(mutex);
        undecided += atLimit + later;
        beyondLimit += later;
        for (std::size_t octave = 0; octave < byOctave.size(); ++octave) {
            byOctave[octave] += octaves[octave];
            escaped += octaves[octave];
        }
    });
}

Census Census::ofLateEscapes(const Field& field) {
    return Census(field, int(std::min<std::int64_t>(field.limit / 2, std::numeric_limits<int>::max())));
}

std::int64_t Census::quantile(double share) const {
    int octave = 0;
    for (std::int64_t later = escaped - byOctave[0]; double(later) > share * double(escaped);)
        later -= byOctave[++octave];
    return std::int64_t(1) << octave;
}

AutomaticLimit::AutomaticLimit(const Outlook& outlook)
    : m_outlook(outlook),
      m_most(outlook.fixedLimit.value_or(scaled(kMostCount))),
      m_least(std::min(scaled(kLeastLimit), m_most)),
      m_patience(scaled(outlook.provesInterior ? kPatience : kPatienceWithoutProofs)),
      m_value(std::min(kGrowth * m_least, m_most)) {}

std::int64_t AutomaticLimit::scaled(std::int64_t iterations) const {
    constexpr std::int64_t kShallowCount = kLeastLimit / 4;
    const auto factor = std::int64_t(std::bit_ceil(std::uint64_t(m_outlook.expectedCount / kShallowCount)));
    return factor > kMostIterations / iterations ? kMostIterations : factor * iterations;
}

// Near the set, the share of pixels that outlast n iterations falls about as 1/n. So as many are still to come as
// escaped in the last octave.
double AutomaticLimit::allowedLateShare(const Census& census) const {
    const double slowness = double(m_value) / double(scaled(kQuickCount));
    double share = kQuickLateShare * std::sqrt(std::max(1.0, slowness));
    if (census.escaped == 0) return share;
    // A sliver has so few pixels that a handful of late ones would otherwise cost the whole picture another pass.
    constexpr double kUnseenShareOfPicture = 1e-5, kMostShareOfSliver = 0.01;
    const double unseenShare = kUnseenShareOfPicture * double(census.pixels) / double(census.escaped);
    if (slowness >= 1) share = std::max(share, std::min(unseenShare, kMostShareOfSliver));
    if (m_outlook.provesInterior) return share;
    // Chaotic orbits go on escaping for ever, a few at a time, and all the others pay for the wait.
    const double iterations = double(census.pixels - census.escaped) * double(m_value);
    return std::max(share, iterations / double(scaled(kIterationsWorthAnEscape)) / double(census.escaped));
}

bool AutomaticLimit::raise() {
    if (m_value == m_most) return false;
    m_value = std::min(kGrowth * m_value, m_most);
    return true;
}

bool AutomaticLimit::deepensPilot(const Census& pilot) {
    // The pilot is the stricter, so that its sampling error seldom costs the picture a second pass.
    const std::int64_t enough = 2 * pilot.quantile(allowedLateShare(pilot) / 2);
    const int lookAhead = hasManyUndecided(pilot) ? kGrowth : 1;
    const bool isOpen = pilot.escaped == 0 ? m_value < m_patience : enough * lookAhead > m_value;
    if (pilot.undecided > 0 && isOpen && raise()) return true;

    if (pilot.escaped == 0 && hasManyUndecided(pilot)) m_patience = 0;
    const std::int64_t reached = std::exchange(m_value, std::clamp(enough, m_least, m_most));
    // A lower limit allows fewer late escapes, and to find that out from the picture would cost it a second pass.
    while (m_value < reached && 2 * pilot.quantile(allowedLateShare(pilot)) > m_value)
        m_value = std::min(2 * m_value, m_most);
    if (m_outlook.fixedLimit && kGrowth * kGrowth * m_value >= m_most) m_value = m_most;
    return false;
}

double AutomaticLimit::shareOfNextPass(const Census& last, bool wasPilot) const {
    constexpr double kUsualShare = 0.9;  // the pilot seldom leaves much for further passes
    if (!m_outlook.fixedLimit) return kUsualShare;
    double next = double(last.undecided) * double(m_value), later = 0;
    for (int octave = 0; wasPilot && octave < std::ssize(last.byOctave); ++octave)
        next += std::ldexp(double(last.byOctave[octave]), octave);
    for (AutomaticLimit deeper = *this; deeper.raise();) later += double(last.undecided) * double(deeper.m_value);
    return later > 0 ? next / (next + later) : 1;
}

// Whether an interior pixel is proved so in time depends on those that it is batched with, and so on timing. That
// changes nothing here: a pass without undecided pixels is only spared, and its limit still counts.
bool AutomaticLimit::deepensPicture(const Census& picture) {
    if (m_outlook.fixedLimit) {
        if (picture.undecided == 0) m_value = m_most;
        return raise();
    }
    if (picture.escaped == 0) {
        if (picture.undecided > 0 && m_value < m_patience && raise()) return true;
        // Where the interior is cheap, the limit should also serve the frames of a video that zooms in there.
        m_value = m_patience >= scaled(kQuickCount) ? scaled(kQuickCount) : m_least;
        return false;
    }
    return 2 * picture.quantile(allowedLateShare(picture)) > m_value && raise() && picture.undecided > 0;
}

}  // namespace farfield::fractal

#include "core/fractal/automatic_limit.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <span>
#include <vector>

namespace farfield {
namespace {

constexpr std::int64_t kLeastLimit = 1024;
constexpr double kProbePixels = 4096;
/// The limit falls only when this many views in a row need less.
constexpr std::size_t kViewsRemembered = 4;

struct Census {
    explicit Census(const Field& field) : pixels(std::int64_t(field.pixelCount())) {
        std::vector<std::int64_t> counts;
        for (const Escape escape : std::span(field.escapes.get(), field.pixelCount())) {
            undecided += escape.isAtLimit();
            if (escape.hasEscaped()) counts.push_back(escape.iterations());
        }
        // One pixel in a thousand may be unusually slow.
        const std::size_t outliers = field.pixelCount() / 1000;
        if (counts.empty()) return;
        const auto high = counts.begin() + std::ptrdiff_t(std::min(outliers, counts.size() / 2));
        std::ranges::nth_element(counts, high, std::greater());
        highCount = *high;
    }

    std::int64_t pixels;
    std::int64_t undecided = 0;
    std::int64_t highCount = 0;
};

/// Undecided pixels may be false black. The more there are, the longer after the last escapes they are given.
bool isConclusive(const Census& census, std::int64_t limit) {
    if (census.undecided * 1000 <= census.pixels) return true;
    if (census.highCount == 0) return census.undecided * 50 <= census.pixels;
    return limit / (census.undecided * 50 > census.pixels ? 512 : 8) >= census.highCount;
}

}  // namespace

QSize AutomaticLimit::probeSize(QSize pictureSize) {
    const double shrink = std::sqrt(kProbePixels / pictureSize.width() / pictureSize.height());
    // An even height keeps the probe off the real axis, where nothing escapes and nothing cycles.
    const int height = 2 * std::max(1, int(std::lround(pictureSize.height() * shrink / 2)));
    return {std::max(1, int(std::int64_t(pictureSize.width()) * height / pictureSize.height())), height};
}

std::int64_t AutomaticLimit::choose(const Viewport& view, QSize size, std::int64_t expected, const Probe& probe) {
    if (!continues(view)) m_recent.clear();
    if (m_recent.empty() || !(view == m_view) || size != m_size) {
        std::int64_t limit = std::min(
            kMostIterations, std::max({8 * kLeastLimit, 8 * expected, m_recent.empty() ? 0 : m_recent.back()}));
        Census census(probe(limit));
        while (limit < kMostIterations && !isConclusive(census, limit)) {
            limit = std::min(kMostIterations, 8 * limit);
            census = Census(probe(limit));
        }
        // With no escape to go by, pixels that the probe missed get many turns of the reference.
        const std::int64_t needed =
            census.highCount > 0 ? 4 * census.highCount : std::max(kLeastLimit, 1024 * expected);
        m_recent.push_back(
            std::clamp(std::int64_t(std::bit_ceil(std::uint64_t(needed))), kLeastLimit, kMostIterations));
        if (m_recent.size() > kViewsRemembered) m_recent.pop_front();
        m_view = view;
        m_size = size;
    }
    return std::ranges::max(m_recent);
}

bool AutomaticLimit::continues(const Viewport& view) const {
    constexpr double kMostOctaves = 8;
    const double wider = std::min(view.zoom.log2(), m_view.zoom.log2());
    return std::abs(view.zoom.log2() - m_view.zoom.log2()) < kMostOctaves &&
           (view.centre - m_view.centre).log2() + wider < 4;
}

}  // namespace farfield

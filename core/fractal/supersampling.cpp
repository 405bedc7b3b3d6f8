#include "core/fractal/supersampling.h"

#include <algorithm>
#include <cmath>

#include "core/fractal/colouriser.h"
#include "core/fractal/srgb.h"
#include "core/parallel.h"

namespace farfield {
namespace {

constexpr int kTileSide = 64;
constexpr int kLinearSteps = 1 << 14;
constexpr int kBandRows = 16;

struct LightTables {
    std::array<std::uint16_t, 256> linear{};
    std::array<std::uint8_t, kLinearSteps> stored{};

    LightTables() {
        for (int value = 0; value < 256; ++value)
            linear[value] = std::lround(linearFromSrgb(value / 255.0) * (kLinearSteps - 1));
        for (int value = 0; value < kLinearSteps; ++value)
            stored[value] = std::lround(srgbFromLinear(value / (kLinearSteps - 1.0)) * 255);
    }

    std::array<std::uint32_t, 3> light(QRgb colour) const {
        return {linear[qRed(colour)], linear[qGreen(colour)], linear[qBlue(colour)]};
    }
};

const LightTables& lightTables() {
    static const LightTables tables;
    return tables;
}

/// Calls `visit(y, above, below)` on all cores. At an edge, a row is its own neighbour.
template <class Visit>
void forEachRow(int height, const Visit& visit) {
    parallelFor((height + kBandRows - 1) / kBandRows, [&](std::size_t band) {
        for (int y = int(band) * kBandRows; y < std::min(int(band + 1) * kBandRows, height); ++y) {
            visit(y, std::max(y - 1, 0), std::min(y + 1, height - 1));
        }
    });
}

/// The count climbs by 1 / (d ln 2) over a pixel at a distance of d pixels from the set, so this is d < 3.
bool differMuch(double a, double b) {
    return std::abs(a - b) > 0.5;
}

}  // namespace

DetailMask::DetailMask(const Field& first) : m_detailed(first.pixelCount()), m_plain(first) {
    const int width = first.size.width();
    const auto countAt = [&](int x, int y) { return first.at(x, y).hasEscaped() ? first.at(x, y).smooth() : -100.0; };
    forEachRow(first.size.height(), [&](int y, int above, int below) {
        std::uint8_t* detailed = &m_detailed[first.indexOf(0, y)];
        double left = countAt(0, y);
        double centre = left;
        for (int x = 0; x < width; ++x) {
            const double right = countAt(std::min(x + 1, width - 1), y);
            detailed[x] = differMuch(centre, left) || differMuch(centre, right) ||
                          differMuch(centre, countAt(x, above)) || differMuch(centre, countAt(x, below));
            left = std::exchange(centre, right);
        }
    });

    const std::shared_ptr<Escape[]> plain(new Escape[first.pixelCount()]);
    forEachRow(first.size.height(), [&](int y, int above, int below) {
        const auto detailed = [&](int x, int row) { return m_detailed[first.indexOf(x, row)]; };
        for (int x = 0; x < width; ++x) {
            const int needed = detailed(x, y) | detailed(std::max(x - 1, 0), y) |
                               detailed(std::min(x + 1, width - 1), y) | detailed(x, above) | detailed(x, below);
            if (!needed) plain[first.indexOf(x, y)] = first.at(x, y);
        }
    });
    m_plain.escapes = plain;
}

RenderRequest DetailMask::sampleRequest(RenderRequest first, int sample) const {
    // The R2 sequence, from the plastic number, covers the pixel evenly wherever it stops.
    const auto offset = [&](double step) { return std::remainder(sample * step, 1.0); };
    first.jitter = {offset(0.7548776662466927), offset(0.5698402909980532)};
    first.limit = m_plain.limit;
    first.known = m_plain;
    first.knownShift = -first.area().topLeft();
    return first;
}

template <class Visit>
void Accumulator::forEachDetailedPixel(const QRect& tile, const Visit& visit) const {
    const std::size_t width = m_image.width();
    for (int y = tile.top(); y <= tile.bottom(); ++y) {
        for (int x = tile.left(); x <= tile.right(); ++x) {
            if (m_mask.isDetailed(y * width + x)) visit(y * width + x, (y - tile.top()) * kTileSide + x - tile.left());
        }
    }
}

Accumulator::Accumulator(const DetailMask& mask, QImage first)
    : m_mask(mask), m_image(std::move(first)), m_tiling(m_image.size(), kTileSide), m_sums(m_tiling.count()) {
    const auto* pixels = reinterpret_cast<const QRgb*>(m_image.constBits());
    const LightTables& tables = lightTables();
    parallelFor(m_sums.size(), [&](std::size_t tile) {
        forEachDetailedPixel(m_tiling.tile(tile),
                             [&](std::size_t index, int) { m_sums[tile].push_back(tables.light(pixels[index])); });
    });
}

void Accumulator::add(const Field& sample, const Colouriser& colouriser) {
    const LightTables& tables = lightTables();
    parallelFor(m_sums.size(), [&](std::size_t tile) {
        if (m_sums[tile].empty()) return;
        std::array<QRgb, kTileSide * kTileSide> colours;
        colouriser.paint(sample, m_tiling.tile(tile), 1, colours.data(), kTileSide);
        auto sum = m_sums[tile].begin();
        forEachDetailedPixel(m_tiling.tile(tile), [&](std::size_t, int inTile) {
            std::ranges::transform(*sum, tables.light(colours[inTile]), sum->begin(), std::plus());
            ++sum;
        });
    });
    ++m_samples;
}

const QImage& Accumulator::average() {
    auto* pixels = reinterpret_cast<QRgb*>(m_image.bits());
    const LightTables& tables = lightTables();
    const auto stored = [&, share = 1.0F / float(m_samples)](std::uint32_t sum) {
        return tables.stored[int(float(sum) * share + 0.5F)];
    };
    parallelFor(m_sums.size(), [&](std::size_t tile) {
        if (m_sums[tile].empty()) return;
        auto sum = m_sums[tile].begin();
        forEachDetailedPixel(m_tiling.tile(tile), [&](std::size_t index, int) {
            const auto [red, green, blue] = *sum++;
            pixels[index] = qRgb(stored(red), stored(green), stored(blue));
        });
    });
    return m_image;
}

}  // namespace farfield

#include "core/fractal/supersampling.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "core/fractal/colouriser.h"
#include "core/fractal/srgb.h"
#include "core/large_memory.h"
#include "core/parallel.h"
#include "core/parallel_ranges.h"

namespace farfield {
namespace {

constexpr int kTileSide = 64;
constexpr int kLinearSteps = 1 << 14;
constexpr int kBandRows = 32;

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

/// A row's smooth counts, with a negative one for the set. The edges are their own neighbours.
void readRow(const Field& field, int y, std::vector<double>& counts) {
    const int width = field.size.width();
    const Escape* escapes = &field.escapes[field.indexOf(0, std::clamp(y, 0, field.size.height() - 1))];
    counts.resize(width + 2);
    for (int x = 0; x < width; ++x) counts[x + 1] = escapes[x].hasEscaped() ? escapes[x].smooth() : -100;
    counts.front() = counts[1];
    counts.back() = counts[width];
}

}  // namespace

DetailMask::DetailMask(const Field& first) : m_detailed(first.pixelCount()), m_plain(first) {
    // The count climbs by 1 / (d ln 2) over a pixel at a distance of d pixels from the set, so this is d < 3.
    constexpr double kDetailedStep = 0.5;
    const int width = first.size.width();
    const int height = first.size.height();
    parallelRanges(height, kBandRows, [&](int top, int end) {
        std::vector<double> above, row, below;
        readRow(first, top - 1, row);
        readRow(first, top, below);
        for (int y = top; y < end; ++y) {
            above.swap(row);
            row.swap(below);
            readRow(first, y + 1, below);
            const std::span detailed(&m_detailed[first.indexOf(0, y)], width);
            const double *up = above.data() + 1, *here = row.data() + 1, *down = below.data() + 1;
            for (int x = 0; std::uint8_t & isDetailed : detailed) {
                const auto stepTo = [&](double neighbour) { return std::abs(neighbour - here[x]); };
                isDetailed = std::max(std::max(stepTo(here[x - 1]), stepTo(here[x + 1])),
                                      std::max(stepTo(up[x]), stepTo(down[x]))) > kDetailedStep;
                ++x;
            }
        }
    });

    const auto plain = std::allocate_shared<Escape[]>(LargeAllocator<Escape>(), first.pixelCount());
    parallelRanges(height, kBandRows, [&](int top, int end) {
        const auto detailedRow = [&](int y) { return &m_detailed[first.indexOf(0, std::clamp(y, 0, height - 1))]; };
        for (int y = top; y < end; ++y) {
            const std::uint8_t *up = detailedRow(y - 1), *here = detailedRow(y), *down = detailedRow(y + 1);
            const std::size_t start = first.indexOf(0, y);
            for (int x = 0; x < width; ++x) {
                const bool isNeeded =
                    here[x] | here[std::max(x - 1, 0)] | here[std::min(x + 1, width - 1)] | up[x] | down[x];
                if (!isNeeded) plain[start + x] = first.escapes[start + x];
            }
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
    const auto stored = [&](std::uint32_t sum) { return tables.stored[(sum + m_samples / 2) / m_samples]; };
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

#include "core/fractal/colouriser.h"

#include <QtMath>
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>

#include "core/fractal/pixel_mix.h"
#include "core/large_image.h"
#include "core/parallel_ranges.h"

// The loops over a run have no branches or calls, so that compilers vectorise them. Where GCC can, it builds them
// twice, for the wider vectors too; both give the same bits.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define FOR_EACH_VECTOR_WIDTH [[gnu::target_clones("avx2", "default")]]
#else
#define FOR_EACH_VECTOR_WIDTH
#endif

namespace farfield {
namespace {

constexpr int kRunLength = 64;
constexpr int kColourBits = 12;
constexpr int kHistogramStepsPerOctave = 64;
constexpr int kHistogramOctaves = 52;
constexpr double kNone = std::numeric_limits<double>::quiet_NaN();

template <class T>
using PerPixel = std::array<T, kRunLength>;
/// Smooth counts with one neighbour at each end; kNone where nothing has escaped.
using CountRow = std::array<double, kRunLength + 2>;

/// Within 2e-4, and continuous.
float quickLog2(float value) {
    const auto bits = std::bit_cast<std::int32_t>(value);
    const float x = float(bits & 0x7FFFFF) * 0x1p-23F;
    return float((bits >> 23) - 127) + x + x * (1 - x) * (0.43807F + x * (-0.23669F + x * 0.08031F));
}

float clamped(float value, float least, float most) {
    value = value > least ? value : least;
    return value < most ? value : most;
}

void readCounts(const Field& field, int firstColumn, int length, int row, int stride, CountRow& counts) {
    counts.fill(kNone);
    if (row < 0 || row * stride >= field.size.height()) return;
    const Escape* escapes = &field.escapes[field.indexOf(0, row * stride)];
    const int end = std::min(firstColumn + length + 1, (field.size.width() + stride - 1) / stride);
    for (int column = std::max(firstColumn - 1, 0); column < end; ++column) {
        const Escape escape = escapes[column * stride];
        if (escape.hasEscaped()) counts[column - firstColumn + 1] = escape.smooth();
    }
}

struct Slope {
    float mean;
    float meanSquare;
};

/// A step that is missing, at the set or the picture's edge, takes the other's value.
Slope slopeOf(float before, float after) {
    before = before == before ? before : after;
    after = after == after ? after : before;
    before = before == before ? before : 0;
    after = after == after ? after : 0;
    return {(before + after) / 2, (before * before + after * after) / 2};
}

float histogramStep(double countAboveLeast) {
    return kHistogramStepsPerOctave * quickLog2(1 + clamped(float(countAboveLeast), 0, 2e15F));
}

}  // namespace

/// Neighbouring pixels of one row, on their way from counts to colours.
struct Colouriser::Run {
    PerPixel<double> count;
    PerPixel<float> distance;
    /// In iterations per thousandth of the picture's height. Steepness also sees a ridge, where the slopes cancel.
    PerPixel<float> slopeRight, slopeDown, steepness;
    PerPixel<float> turns;
    /// The 256ths of the palette's colour and of white that the light leaves.
    PerPixel<std::int32_t> keep, white;

    FOR_EACH_VECTOR_WIDTH
    void measure(const CountRow& above, const CountRow& row, const CountRow& below, float scale) {
        for (int i = 0; i < kRunLength; ++i) {
            const double centre = row[i + 1];
            const Slope across = slopeOf(float(centre - row[i]), float(row[i + 2] - centre));
            const Slope down = slopeOf(float(centre - above[i + 1]), float(below[i + 1] - centre));
            slopeRight[i] = across.mean * scale;
            slopeDown[i] = down.mean * scale;
            steepness[i] = std::sqrt(across.meanSquare + down.meanSquare) * scale + 1e-9F;
        }
        for (int i = 0; i < kRunLength; ++i) count[i] = row[i + 1] > 0 ? row[i + 1] : 0;
    }
};

Colouriser::Colouriser(const Colouring& colouring, int pictureHeight, const Field& overview)
    : m_colouring(colouring),
      m_colours(colouring.palette.sample(1 << kColourBits)),
      m_fineness(float(pictureHeight) / 1000) {
    if (colouring.method == ColourMethod::Histogram) equalise(overview);
}

void Colouriser::equalise(const Field& overview) {
    // A multiple of 8 keeps to the pixels that an unfinished field has first.
    const int stride = overview.size.height() >= 600 ? 8 : 1;
    std::vector<double> counts;
    for (int y = 0; y < overview.size.height(); y += stride) {
        for (int x = 0; x < overview.size.width(); x += stride) {
            if (overview.at(x, y).hasEscaped()) counts.push_back(overview.at(x, y).smooth());
        }
    }
    m_shares.assign(kHistogramOctaves * kHistogramStepsPerOctave, 0);
    if (counts.empty()) return;
    m_leastCount = std::ranges::min(counts);
    for (const double count : counts) m_shares[std::size_t(histogramStep(count - m_leastCount)) + 1] += 1;
    std::partial_sum(m_shares.begin(), m_shares.end(), m_shares.begin());
    for (float& share : m_shares) share /= float(counts.size());
}

FOR_EACH_VECTOR_WIDTH
void Colouriser::placeOnWaves(Run& run) const {
    constexpr int kWaves = 10;
    constexpr float kShortestWave = 32;
    constexpr float kAmplitude = 0.208F;
    // The length, in thousandths of the picture's height, at which a wave has gone. At four times that, it is whole.
    constexpr float kFadedAt = 24;
    // A slow drift under the waves, which colours the shortest counts and the longest. It puts the surroundings of the
    // whole set on the palette's first colour.
    constexpr float kTurnsPerOctave = 0.143F;
    constexpr float kFirstTurn = -0.36F;

    // Each wave is four times as long as the one before, so its phase is a shift of this one word.
    constexpr double kWordPerIteration = 0x1p32 / (kShortestWave * (1 << 2 * (kWaves - 1)));
    PerPixel<std::uint32_t> word;
    PerPixel<float> firstVisible;
    for (int i = 0; i < kRunLength; ++i) word[i] = std::uint32_t(std::int64_t(run.count[i] * kWordPerIteration));
    for (int i = 0; i < kRunLength; ++i) {
        firstVisible[i] = quickLog2(run.steepness[i] * (kFadedAt / kShortestWave)) / 2;
        run.turns[i] = kFirstTurn + kTurnsPerOctave * quickLog2(float(run.count[i]) + 2);
    }
    for (int wave = 0; wave < kWaves; ++wave) {
        const int shift = 2 * (kWaves - 1 - wave);
        for (int i = 0; i < kRunLength; ++i) {
            const float phase = float(std::int32_t(word[i] << shift)) * 0x1p-31F;
            const float weight = clamped(float(wave) - firstVisible[i], 0, 1);
            run.turns[i] += 4 * kAmplitude * weight * phase * (1 - std::abs(phase));
        }
    }
    for (float& turns : run.turns) turns *= float(std::min(m_colouring.density, 1e3));
}

void Colouriser::place(Run& run) const {
    const auto placeBy = [&](double perTurn, const auto& function) {
        const double scale = m_colouring.density / perTurn;
        for (int i = 0; i < kRunLength; ++i) {
            const double turns = std::min(function(i) * scale, 0x1p62);
            run.turns[i] = float(turns - double(std::int64_t(turns)));
        }
    };
    switch (m_colouring.method) {
        case ColourMethod::Automatic:
            return placeOnWaves(run);
        case ColourMethod::Linear:
            return placeBy(kLinearTurn, [&](int i) { return run.count[i]; });
        case ColourMethod::SquareRoot:
            return placeBy(kSquareRootTurn, [&](int i) { return std::sqrt(run.count[i]); });
        case ColourMethod::Logarithmic:
            return placeBy(kLogarithmicTurn, [&](int i) { return std::log(1 + run.count[i]); });
        case ColourMethod::Histogram:
            return placeBy(1, [&](int i) {
                const float step = histogramStep(run.count[i] - m_leastCount);
                const auto below = std::size_t(step);
                return m_shares[below] + (step - float(below)) * (m_shares[below + 1] - m_shares[below]);
            });
        case ColourMethod::Distance:
            // The unit is Kalles Fraktaler's: a pixel of a picture 360 high. Far within that, distances are noise.
            return placeBy(kDistanceTurn, [&](int i) {
                return quickLog2(1 + clamped(m_fineness * (1000.0F / 360) / run.distance[i], 0, 30)) *
                       std::numbers::ln2;
            });
    }
}

FOR_EACH_VECTOR_WIDTH
void Colouriser::light(Run& run) const {
    constexpr float kHalfLitSteepness = 0.06F;
    const auto relief = float(m_colouring.relief);
    // The set stands high, so a slope faces the light when the count falls towards it.
    const auto towardsRight = float(-std::cos(qDegreesToRadians(m_colouring.lightAngle)));
    const auto towardsDown = float(std::sin(qDegreesToRadians(m_colouring.lightAngle)));
    for (int i = 0; i < kRunLength; ++i) {
        const float facing = (run.slopeRight[i] * towardsRight + run.slopeDown[i] * towardsDown) /
                             (run.steepness[i] + kHalfLitSteepness);
        const float shadow = relief * clamped(-facing, 0, 1);
        const float gloss = 0.6F * relief * clamped(facing, 0, 1) * facing;
        run.white[i] = std::int32_t(256 * gloss);
        run.keep[i] = std::int32_t(256 * (1 - shadow)) - run.white[i];
    }
}

FOR_EACH_VECTOR_WIDTH
void Colouriser::paint(const Field& field, const QRect& area, int stride, QRgb* target, std::size_t pitch) const {
    const auto offset = float(m_colouring.offset - std::floor(m_colouring.offset));
    Run run;
    run.distance.fill(1);
    std::array<CountRow, 3> rows;
    for (int left = area.left(); left <= area.right(); left += kRunLength) {
        const int length = std::min(kRunLength, area.right() + 1 - left);
        const auto rowAt = [&](int y) -> CountRow& { return rows[(y + 3) % 3]; };
        for (int y = area.top() - 1; y <= area.top(); ++y) readCounts(field, left, length, y, stride, rowAt(y));
        for (int y = area.top(); y <= area.bottom(); ++y) {
            readCounts(field, left, length, y + 1, stride, rowAt(y + 1));
            run.measure(rowAt(y - 1), rowAt(y), rowAt(y + 1), m_fineness / float(stride));
            if (field.distances) {
                for (int i = 0; i < length; ++i)
                    run.distance[i] = field.distances[field.indexOf((left + i) * stride, y * stride)].pixels;
            }
            place(run);
            light(run);

            PerPixel<std::int32_t> entries;
            for (int i = 0; i < kRunLength; ++i) {
                entries[i] = std::int32_t((run.turns[i] + offset) * (1 << kColourBits)) & ((1 << kColourBits) - 1);
            }
            PerPixel<QRgb> colours;
            for (int i = 0; i < kRunLength; ++i) colours[i] = m_colours[entries[i]];
            for (int i = 0; i < kRunLength; ++i)
                colours[i] = PixelSum().add(colours[i], run.keep[i]).add(0xFFFFFF, run.white[i]).colour();
            QRgb* pixels = target + (y - area.top()) * pitch + (left - area.left());
            const CountRow& counts = rowAt(y);
            for (int i = 0; i < length; ++i) pixels[i] = std::isnan(counts[i + 1]) ? m_colouring.interior : colours[i];
        }
    }
}

QImage Colouriser::paint(const Field& field) const {
    constexpr int kBandRows = 24;
    QImage image = largeImage(field.size);
    auto* pixels = reinterpret_cast<QRgb*>(image.bits());
    parallelRanges(field.size.height(), kBandRows, [&](int top, int end) {
        const QRect area(0, top, field.size.width(), end - top);
        paint(field, area, 1, pixels + field.indexOf(0, area.top()), field.size.width());
    });
    return image;
}

}  // namespace farfield

#include "core/fractal/zoom_path.h"

#include <QtEndian>
#include <algorithm>
#include <cmath>
#include <span>

#include "core/fractal/pixel_mix.h"
#include "core/parallel.h"

namespace farfield {
namespace {

double smoothStep(double x) {
    x = std::clamp(x, 0.0, 1.0);
    return x * x * (3 - 2 * x);
}

/// log2 of the zoom at which a picture about the target's centre holds the whole set.
double wholeSetOctave(Viewport view, QSize size) {
    view.zoom = 1;
    double reach = 0;
    for (const BigComplex& corner : {BigComplex{-2.1, 0}, {-0.15, 1.25}, {-0.15, -1.25}, {0.6, 0.7}, {0.6, -0.7}}) {
        const QPointF position = view.positionOf(corner, size);
        reach = std::max(
            {reach, std::abs(2 * position.x() / size.width() - 1), std::abs(2 * position.y() / size.height() - 1)});
    }
    return std::log2(std::max(1 / reach, 2 * kLeastZoom));
}

/// For each pixel along one axis of a frame, the shares of the source pixels that it covers, both pictures centred.
class BoxFilter {
public:
    BoxFilter(int count, int sourceCount, double sourcePerPixel)
        : m_taps(std::min(int(std::ceil(sourcePerPixel)) + 1, sourceCount)), m_first(count), m_weights(count * m_taps) {
        const double width = std::clamp(sourcePerPixel, 1.0, double(sourceCount));
        for (int index = 0; index < count; ++index) {
            const double centre = (index + 0.5 - count / 2.0) * sourcePerPixel + sourceCount / 2.0;
            const double start = std::clamp(centre - width / 2, 0.0, sourceCount - width);
            m_first[index] = std::min(int(start), sourceCount - m_taps);
            const auto coveredBefore = [&](int tap) {
                return std::lround(256 * std::clamp((m_first[index] + tap - start) / width, 0.0, 1.0));
            };
            for (int tap = 0; tap < m_taps; ++tap)
                m_weights[index * m_taps + tap] = coveredBefore(tap + 1) - coveredBefore(tap);
        }
    }

    int taps() const { return m_taps; }
    int first(int index) const { return m_first[index]; }

    /// Gives each channel of the source's pixels from column `left` on 16 bits, in which blendColumns has room to sum.
    void blendRows(const QImage& source, int y, int left, std::span<std::uint16_t> channels) const {
        std::ranges::fill(channels, 128);
        for (int tap = 0; tap < m_taps; ++tap) {
            const std::uint16_t weight = m_weights[y * m_taps + tap];
            if (weight == 0) continue;
            const uchar* bytes = source.constScanLine(m_first[y] + tap) + sizeof(QRgb) * left;
            for (std::size_t index = 0; index < channels.size(); ++index) channels[index] += bytes[index] * weight;
        }
        for (std::uint16_t& channel : channels) channel >>= 8;
    }

    /// Sums all four channels of a pixel in one 64-bit word.
    void blendColumns(const std::uint16_t* channels, int sourceLeft, int left, int right, QRgb* row) const {
        const int taps = m_taps;
        for (int x = left; x <= right; ++x) {
            std::uint64_t sum = 0x0080'0080'0080'0080;
            for (int tap = 0; tap < taps; ++tap) {
                sum += qFromUnaligned<std::uint64_t>(channels + 4 * (m_first[x] - sourceLeft + tap)) *
                       m_weights[x * taps + tap];
            }
            sum = sum >> 8 & 0x00FF'00FF'00FF'00FF;
            sum |= sum >> 8;
            row[x] = QRgb(sum & 0xFFFF) | QRgb(sum >> 16 & 0xFFFF0000);
        }
    }

private:
    int m_taps;
    std::vector<int> m_first;
    std::vector<std::uint16_t> m_weights;
};

/// By pixel along one axis: 0 outside the middle `share` of it, rising to 1 over `feather` pixels inside that.
std::vector<float> window(int count, double share, double feather) {
    std::vector<float> values(count);
    for (int index = 0; index < count; ++index) {
        values[index] = float(smoothStep((share * count / 2 - std::abs(index + 0.5 - count / 2.0)) / feather));
    }
    return values;
}

/// Lays `source` over the middle `share` of the frame.
void overlay(QImage& frame, const QImage& source, double share, double opacity, double feather) {
    const double sourcePerPixel = source.height() / (share * frame.height());
    const BoxFilter across(frame.width(), source.width(), sourcePerPixel);
    const BoxFilter down(frame.height(), source.height(), sourcePerPixel);
    const std::vector<float> acrossWindow = window(frame.width(), share, feather);
    const std::vector<float> downWindow = window(frame.height(), share, feather);
    const int left =
        int(std::ranges::find_if(acrossWindow, [](float value) { return value > 0; }) - acrossWindow.begin());
    const int right = frame.width() - 1 - left;
    if (left > right) return;
    const int sourceLeft = across.first(left);
    const int sourceWidth = across.first(right) + across.taps() - sourceLeft;

    const auto rowAt = [pixels = reinterpret_cast<QRgb*>(frame.bits()), width = frame.width()](std::size_t y) {
        return pixels + y * width;
    };
    parallelFor(frame.height(), [&](std::size_t index) {
        const int y = int(index);
        if (downWindow[y] == 0) return;
        thread_local std::vector<std::uint16_t> wide;
        thread_local std::vector<QRgb> narrow;
        wide.resize(4 * sourceWidth);
        narrow.resize(frame.width());
        down.blendRows(source, y, sourceLeft, wide);
        across.blendColumns(wide.data(), sourceLeft, left, right, narrow.data());
        const auto rowOpacity = float(256 * opacity * downWindow[y]);
        const QRgb* colours = narrow.data();
        QRgb* target = rowAt(index);
        for (int x = left, end = right + 1; x < end; ++x)
            target[x] = mixed(target[x], colours[x], int(rowOpacity * acrossWindow[x]));
    });
}

}  // namespace

ZoomPath::ZoomPath(Viewport target, QSize size, int frameCount, int framesPerSecond)
    : m_target(std::move(target)), m_size(size), m_octaves(frameCount) {
    const double easeFrames = std::min(1.5 * framesPerSecond, frameCount / 4.0);
    for (int frame = frameCount - 2; frame >= 0; --frame) {
        const double fromAnEnd = std::min(frame + 0.5, frameCount - 1.5 - frame);
        m_octaves[frame] = m_octaves[frame + 1] - smoothStep(fromAnEnd / easeFrames);
    }
    const double depth = std::max(m_target.zoom.log2() - wholeSetOctave(m_target, size), 0.0);
    const double perStep = frameCount > 1 ? depth / -m_octaves.front() : 0;
    for (double& octave : m_octaves) octave *= perStep;

    m_keyFrames = {0};
    for (int frame = 1; frame < frameCount; ++frame) {
        if (frame + 1 == frameCount || m_octaves[frame + 1] - m_octaves[m_keyFrames.back()] > 1)
            m_keyFrames.push_back(frame);
    }
}

double ZoomPath::defaultSeconds(const Viewport& target) {
    constexpr double kOctavesPerSecond = 2;
    return 3 + std::ceil(std::max(target.zoom.log2(), 0.0) / kOctavesPerSecond);
}

Viewport ZoomPath::viewAt(int frame) const {
    Viewport view = m_target;
    view.zoom = m_target.zoom * BigReal::exp2(m_octaves[frame]);
    return view;
}

QSize ZoomPath::sizeOfKey(int key) const {
    const double growth = std::exp2(m_octaves[frameOfKey(key + 1) - 1] - m_octaves[frameOfKey(key)]);
    const int height = int(std::lround(m_size.height() * growth));
    return {int(std::ceil(double(m_size.width()) * height / m_size.height())), height};
}

QImage ZoomPath::compose(int frame, int key, const QImage& picture, const QImage& next) const {
    const double sinceKey = m_octaves[frame] - m_octaves[frameOfKey(key)];
    if (sinceKey == 0 && picture.size() == m_size) return picture;
    QImage image(m_size, QImage::Format_RGB32);
    image.fill(Qt::black);
    overlay(image, picture, std::exp2(sinceKey), 1, 0.1);
    if (sinceKey == 0) return image;
    const double untilNext = m_octaves[frameOfKey(key + 1)] - m_octaves[frame];
    const double progress = sinceKey / (sinceKey + untilNext);
    overlay(image, next, std::exp2(-untilNext), progress, 0.1 + (1 - progress) * m_size.height() / 4);
    return image;
}

}  // namespace farfield

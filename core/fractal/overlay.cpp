#include "core/fractal/overlay.h"

#include <QImage>
#include <QtEndian>
#include <cmath>
#include <span>
#include <vector>

#include "core/fractal/pixel_mix.h"
#include "core/parallel.h"

namespace farfield {
namespace {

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

}  // namespace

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

}  // namespace farfield

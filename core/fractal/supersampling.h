#pragma once

#include <QImage>
#include <array>
#include <vector>

#include "core/fractal/render_request.h"
#include "core/fractal/tiling.h"

namespace farfield {

class Colouriser;

constexpr int kMostSamples = 1024;

/// The pixels of a finished field that further samples would change: those within a few pixels of the set's boundary.
/// It does not depend on the colours, so that recolouring needs no new samples.
class DetailMask {
public:
    explicit DetailMask(const Field& first);

    bool isDetailed(std::size_t index) const { return m_detailed[index] != 0; }
    /// `first` with the jitter of that sample, for the detailed pixels and their neighbours only. Sample 0 is `first`.
    RenderRequest sampleRequest(RenderRequest first, int sample) const;

private:
    std::vector<std::uint8_t> m_detailed;
    Field m_plain;
};

/// Averages the samples of detailed pixels in linear light.
class Accumulator {
public:
    /// `first` shows the field from which `mask`, which must outlive this, was made.
    Accumulator(const DetailMask& mask, QImage first);

    void add(const Field& sample, const Colouriser& colouriser);
    const QImage& average();

private:
    template <class Visit>
    void forEachDetailedPixel(const QRect& tile, const Visit& visit) const;

    const DetailMask& m_mask;
    QImage m_image;
    Tiling m_tiling;
    /// By tile, for its detailed pixels in order.
    std::vector<std::vector<std::array<std::uint32_t, 3>>> m_sums;
    std::uint32_t m_samples = 1;
};

}  // namespace farfield

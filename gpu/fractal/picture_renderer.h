#pragma once

#include <QImage>

#include "core/fractal/scene.h"
#include "gpu/fractal/fractal_renderer.h"

namespace farfield {

/// Renders finished pictures of any size, band by band, in bounded memory.
class PictureRenderer {
public:
    struct Band {
        /// Its first sample, which reaches a little into the next bands.
        RenderRequest request;
        Field field;
        /// The rows of the picture that are this band's own, and their colours if those are wanted.
        QRect area;
        QImage image;
    };

    enum class Output { Numbers, Colours };

    static constexpr int kBandPixels = 1 << 22;

    explicit PictureRenderer(ComputeContext& context, int bandPixels = kBandPixels)
        : m_renderer(context), m_bandPixels(bandPixels) {}

    /// Hands over the bands from the top.
    void render(const Scene& scene, Output output, const JobControl& control,
                const std::function<void(const Band&)>& take);
    QImage image(const Scene& scene, const JobControl& control = {});
    /// Also computes the reference orbit, which then serves every wider view about the same centre.
    std::int64_t limitFor(const Scene& scene, const JobControl& control = {});

    /// The times of all renders so far, with the rest from the last; it has no field.
    const RenderResult& totals() const { return m_totals; }

private:
    /// Adds its times to the totals.
    Field counted(RenderResult result);
    Field sample(const RenderRequest& request, const JobControl& control);

    FractalRenderer m_renderer;
    int m_bandPixels;
    RenderResult m_totals;
};

}  // namespace farfield

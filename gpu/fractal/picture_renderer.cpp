#include "gpu/fractal/picture_renderer.h"

#include <algorithm>
#include <cstring>

#include "core/fractal/colouriser.h"
#include "core/fractal/supersampling.h"
#include "gpu/fractal/pixel_pipeline.h"

namespace farfield {
namespace {

/// A pixel's colour needs its neighbours, and whether those get more samples depends on theirs.
constexpr int kOverlapRows = 2;

/// Reports the pixels of one of several passes as a part of them all. Stages before the pixels keep their own progress.
JobControl passOf(const JobControl& whole, int pass, int passes) {
    return {whole.stop, [&whole, pass, passes](const char* stage, double fraction) {
                const bool isPixels = std::string_view(stage) == PixelPipeline::kStage;
                whole.report(stage, isPixels ? (pass + fraction) / passes : fraction);
            }};
}

}  // namespace

Field PictureRenderer::counted(RenderResult result) {
    result.computeMilliseconds += m_totals.computeMilliseconds;
    result.referenceMilliseconds += m_totals.referenceMilliseconds;
    m_totals = std::move(result);
    return std::exchange(m_totals.field, {});
}

Field PictureRenderer::sample(const RenderRequest& request, const JobControl& control) {
    return counted(m_renderer.render(request, control));
}

std::int64_t PictureRenderer::limitFor(const Scene& scene, const JobControl& control) {
    return counted(m_renderer.chooseLimit(scene.request(), control)).limit;
}

void PictureRenderer::render(const Scene& scene, Output output, const JobControl& control,
                             const std::function<void(const Band&)>& take) {
    const QRect whole(QPoint(), scene.size);
    const int bandRows = std::max(m_bandPixels / whole.width(), 1);
    const int bandCount = (whole.height() + bandRows - 1) / bandRows;
    const int samples = output == Output::Colours ? scene.samples : 1;

    RenderRequest request = scene.request();
    request.wantDistance = request.wantDistance && output == Output::Colours;
    m_renderer.forgetTable();
    if (bandCount > 1 && !request.limit) request.limit = limitFor(scene, control);
    Field overview;
    if (bandCount > 1 && output == Output::Colours && scene.colouring.method == ColourMethod::Histogram) {
        RenderRequest small = request;
        small.size = scene.size.scaled(512, 512, Qt::KeepAspectRatio).expandedTo({1, 1});
        overview = sample(small, control);
    }

    for (int index = 0; index < bandCount; ++index) {
        Band band{request, {}, QRect(0, index * bandRows, whole.width(), bandRows) & whole, {}};
        if (bandCount > 1) band.request.region = band.area.adjusted(0, -kOverlapRows, 0, kOverlapRows) & whole;
        const auto progress = [&](int pass) { return passOf(control, index * samples + pass, bandCount * samples); };
        band.field = sample(band.request, progress(0));
        if (output == Output::Colours) {
            const Colouriser colouriser(scene.colouring, whole.height(), overview.escapes ? overview : band.field);
            band.image = colouriser.paint(band.field);
            if (samples > 1) {
                const DetailMask mask(band.field);
                Accumulator accumulator(mask, std::move(band.image));
                for (int pass = 1; pass < samples; ++pass) {
                    accumulator.add(sample(mask.sampleRequest(band.request, pass), progress(pass)), colouriser);
                }
                band.image = accumulator.average();
            }
            if (bandCount > 1) band.image = band.image.copy(band.area.translated(0, -band.request.region.top()));
        }
        take(band);
    }
}

QImage PictureRenderer::image(const Scene& scene, const JobControl& control) {
    QImage whole;
    render(scene, Output::Colours, control, [&](const Band& band) {
        if (band.area.top() == 0) {
            whole = band.area.size() == scene.size ? band.image : band.image.copy(QRect(QPoint(), scene.size));
            if (whole.isNull()) throw std::bad_alloc();
        } else {
            std::memcpy(whole.scanLine(band.area.top()), band.image.constBits(), band.image.sizeInBytes());
        }
    });
    return whole;
}

}  // namespace farfield

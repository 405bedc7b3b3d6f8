#include "gpu/fractal/fractal_renderer.h"

#include "core/fractal/view/scene.h"
#include "core/stopwatch.h"
#include "gpu/device/compute_context.h"
#include "gpu/fractal/engine/formula_engine.h"
#include "gpu/fractal/engine/mandelbrot_engine.h"
#include "gpu/fractal/engine/pixel_pipeline.h"
#include "gpu/fractal/engine/tile_order.h"
#include "gpu/fractal/picture/picture_passes.h"

namespace farfield::fractal {
namespace {

constexpr double kFirstPartialMilliseconds = 20, kPartialMilliseconds = 50;

void validate(const RenderRequest& request) {
    request.view.validate();
    const QSize size = checkedSize(request.size.width(), request.size.height());
    if (request.limit) checkedLimit(double(*request.limit));
    // Beyond this the first iterate would no longer fit the fraction of a smooth count.
    if (4.0 * size.width() / size.height() / request.view.zoom.toDouble() * request.view.transform().gain() > 1e5) {
        throw InputError("the view is more than 100000 wide; the set lies within 2 of 0");
    }
}

/// Whether the field's rows lie in pairs about the real axis, in which the set is symmetric.
bool isSymmetric(const RenderRequest& request) {
    const Viewport& view = request.view;
    return request.isPlainMandelbrot() && view.centre.im == 0 && view.rotation == 0 && request.jitter.y() == 0 &&
           request.lattice == 1 && request.area().height() == request.size.height();
}

/// Runs all tiles in groups of a measured length, and shows the field between them.
void runShowingPartials(PixelPipeline& pipeline, std::span<const layout::Tile> tiles, FieldBuffer& field,
                        const FractalRenderer::OnPartial& onPartial) {
    constexpr int kFirstGroup = 16;
    const int count = int(tiles.size());
    Stopwatch sinceShown;
    double interval = kFirstPartialMilliseconds;
    for (int done = 0, group = kFirstGroup; done < count;) {
        group = leadingDisjointTiles(tiles.subspan(done, std::min(group, count - done)));
        const Stopwatch watch;
        pipeline.run(done, group);
        done += group;
        const double tilesPerMillisecond = group / std::max(watch.milliseconds(), 0.01);
        if (done < count && sinceShown.milliseconds() > 0.8 * interval) {
            onPartial(field.snapshot());
            sinceShown = {};
            interval = kPartialMilliseconds;
        }
        group = int(std::clamp<double>(tilesPerMillisecond * (interval - sinceShown.milliseconds()), kFirstGroup / 2.0,
                                       16 * group));
    }
}

}  // namespace

class FractalRenderer::Implementation {
public:
    explicit Implementation(ComputeContext& context) : m_context(context) {}

    /// Calls job(device, method) with the programs built and the reference up to date. Times all that.
    template <class Job>
    RenderResult onDevice(const RenderRequest& request, const JobControl& control, const Job& job) {
        validate(request);
        return m_context.run([&](std::shared_ptr<Device> device) {
            if (needsDoubles(request) && !device->hasDoubles()) device = m_context.cpu();
            Method method = chooseMethod(request, *device);
            const bool isPlain = request.isPlainMandelbrot();
            if (isPlain && request.view.coordinateBits() > kLeastOffloadedBits) m_context.preferGpu();

            const Stopwatch watch;
            if (isPlain) method = m_mandelbrot.update(device, method, request, control);
            const Stopwatch building;
            isPlain ? m_mandelbrot.prepare(*device, method) : FormulaEngine::prepare(*device, method);
            if (isSymmetric(request)) FieldBuffer::prepareMirror(*device);
            const double buildMilliseconds = building.milliseconds();
            const bool perturbsFormula = method.perturbs && !isPlain;
            if (perturbsFormula) m_formulas.update(device, method, request, control);
            m_expectedCount = perturbsFormula ? m_formulas.referenceLength() : 0;
            if (isPlain) m_expectedCount = m_mandelbrot.survey().expectedCount;

            RenderResult result;
            result.onDevice.device = device;
            result.field = job(*device, method);
            if (isPlain || perturbsFormula) {
                result.referenceLength = isPlain ? m_mandelbrot.referenceLength() : m_formulas.referenceLength();
                result.referenceMilliseconds =
                    isPlain ? m_mandelbrot.orbitMilliseconds() : m_formulas.orbitMilliseconds();
            }
            result.computeMilliseconds = watch.milliseconds() - buildMilliseconds;
            result.setupMilliseconds = device->setupMilliseconds();
            result.device = device->name();
            result.method = method.name();
            return result;
        });
    }

    PicturePasses passes(Device& device, const Method& method, const RenderRequest& request, const JobControl& control,
                         const OnPartial& onPartial) {
        const AutomaticLimit::Outlook outlook{.expectedCount = m_expectedCount,
                                              .provesInterior = !request.view.formula.folds(),
                                              .fixedLimit = request.limit};
        const auto runPass = [&, this](const Pass& pass) {
            return fill(device, method, pass, Destination::Host, {}).field();
        };
        return {request, outlook, runPass, control, onPartial};
    }

    enum class Destination { Host, Device };

    FieldBuffer fill(Device& device, const Method& method, const Pass& pass, Destination destination,
                     const StartField& start) {
        const RenderRequest& request = pass.request;
        const QRect area = request.area();
        const QSize size = request.fieldSize();
        const bool mirrors = isSymmetric(request) && !pass.onPartial;
        FieldBuffer field(device, size, request.limit.value_or(0), request.wantDistance, mirrors);
        const bool isPlain = request.isPlainMandelbrot();
        const Placement placement{area.topLeft(), request.lattice};
        KnownPixels known = pass.known;
        if (isPlain && !start) known.add(interiorPixels(m_mandelbrot.survey().edges, request), placement);
        if (pass.onPartial || !known.isEmpty()) field.startFrom(known, placement);
        if (start) start(device, field.escapes());

        const QPointF focus = request.focus.value_or(area.center()) - area.topLeft();
        std::vector<layout::Tile> tiles =
            pass.onPartial ? coarseToFineTiles(size, focus) : plainTiles({size.width(), field.computedRows().end});
        // The host has not seen what a kernel has started on another device.
        const std::vector<TileLoad> loads = !known.isEmpty() || (start && device.isNative())
                                                ? dropFinishedTiles(tiles, field.field())
                                                : std::vector<TileLoad>(tiles.size(), {.partlyKnown = bool(start)});
        if (!tiles.empty()) {
            const Stages stages = isPlain ? m_mandelbrot.stages(device, method, request, pass.control)
                                          : m_formulas.stages(device, method, request, pass.control);
            PixelPipeline pipeline(device, method, {stages, tiles, loads, field}, pass.control);
            if (pass.onPartial) {
                runShowingPartials(pipeline, tiles, field, pass.onPartial);
                field.download();
            } else if (destination == Destination::Host) {
                pipeline.runToHost();
                return field;
            } else {
                pipeline.run(0, int(tiles.size()));
            }
        }
        if (mirrors) {
            const std::unique_ptr<Queue> queue = device.openQueue();
            field.mirror(*queue, field.computedRows());
            queue->finish();
            if (destination == Destination::Host) field.download();
        }
        return field;
    }

    void forgetTable() {
        m_mandelbrot.forgetTable();
        m_formulas.forget();
    }

private:
    ComputeContext& m_context;
    MandelbrotEngine m_mandelbrot;
    FormulaEngine m_formulas;
    /// Of the current request: no pixel escapes much earlier.
    std::int64_t m_expectedCount = 0;
};

FractalRenderer::FractalRenderer(ComputeContext& context)
    : m_implementation(std::make_unique<Implementation>(context)) {}

FractalRenderer::~FractalRenderer() = default;

RenderResult FractalRenderer::render(const RenderRequest& request, const JobControl& control,
                                     const OnPartial& onPartial) {
    const QRect area = request.area();
    if (std::int64_t(area.width()) * area.height() > kMostRegionPixels) {
        throw InputError(QString("%1x%2 is more than the %3 pixels that are computed in one piece")
                             .arg(area.width())
                             .arg(area.height())
                             .arg(kMostRegionPixels));
    }
    Implementation& self = *m_implementation;
    return self.onDevice(request, control, [&](Device& device, const Method& method) {
        return self.passes(device, method, request, control, onPartial).picture();
    });
}

RenderResult FractalRenderer::renderOnDevice(const RenderRequest& request, const JobControl& control,
                                             const StartField& start) {
    if (!request.limit) {
        RenderResult result = render(request, control);
        result.onDevice = DeviceField::upload(result.onDevice.device, result.field);
        return result;
    }
    Implementation& self = *m_implementation;
    std::optional<FieldBuffer> field;
    RenderResult result = self.onDevice(request, control, [&](Device& device, const Method& method) {
        field = self.fill(device, method, {request, KnownPixels(KnownPixels::LateEscapes::Drop), control, {}},
                          Implementation::Destination::Device, start);
        return Field{field->field().size, *request.limit, {}, {}};
    });
    result.onDevice = {result.onDevice.device, field->field(), false, field->escapes(), field->distances()};
    return result;
}

void FractalRenderer::forgetTable() {
    m_implementation->forgetTable();
}

RenderResult FractalRenderer::chooseLimit(const RenderRequest& request, const JobControl& control) {
    Implementation& self = *m_implementation;
    const auto emptyField = [&](Device& device, const Method& method) {
        return Field{{}, self.passes(device, method, request, control, {}).limit(), {}, {}};
    };
    return self.onDevice(request, control, emptyField);
}

}  // namespace farfield::fractal

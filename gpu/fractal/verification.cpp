#include "gpu/fractal/verification.h"

#include <mutex>
#include <random>

#include "core/error.h"
#include "core/fractal/exact_escape.h"
#include "core/parallel.h"
#include "core/stopwatch.h"
#include "gpu/fractal/fractal_renderer.h"
#include "gpu/fractal/method.h"

namespace farfield {
namespace {

constexpr int kLatticeSide = 32;
constexpr int kMostSamples = kLatticeSide * kLatticeSide;
constexpr double kBudgetMilliseconds = 4000;

void tally(Verification& verification, Escape escape, const std::optional<ExactEscape>& exact) {
    const Agreement agreement = compareWithExact(escape, exact);
    ++verification.samples;
    verification.chaotic += agreement == Agreement::Chaotic;
    verification.wrong += agreement == Agreement::Wrong;
}

/// A lattice of the picture's pixels is itself a small picture, with a pixel as large as its spacing.
Verification inQuadDouble(ComputeContext& context, const RenderRequest& request, const Field& field,
                          const JobControl& control) {
    const int spacing = std::max(1, int(std::ceil(std::sqrt(double(field.pixelCount()) / kMostSamples))));
    const QSize lattice((field.size.width() + spacing - 1) / spacing, (field.size.height() + spacing - 1) / spacing);
    RenderRequest sparse{.view = request.view,
                         .size = lattice,
                         .limit = field.limit,
                         .engine = Engine::QuadDouble,
                         .wantDistance = true};
    const QPointF middle = QPointF(lattice.width() - 1, lattice.height() - 1) * (spacing / 2.0) + QPointF(0.5, 0.5);
    sparse.view.centre = request.view.pointAt(request.area().topLeft() + request.jitter + middle, request.size);
    sparse.view.zoom = request.view.zoom * request.size.height() / (lattice.height() * spacing);
    const Field exact = FractalRenderer(context).render(sparse, control).field;

    Verification verification{"quad-double"};
    for (int y = 0; y < lattice.height(); ++y) {
        for (int x = 0; x < lattice.width(); ++x) {
            std::optional<ExactEscape> sample;
            if (const Escape escape = exact.at(x, y); escape.hasEscaped()) {
                sample = {escape.iterations(), escape.overshoot(),
                          double(exact.distances[exact.indexOf(x, y)]) * spacing};
            }
            tally(verification, field.at(x * spacing, y * spacing), sample);
        }
    }
    return verification;
}

Verification inMpfr(const RenderRequest& request, const Field& field, const JobControl& control) {
    constexpr double kMostMilliseconds = 60'000;
    const Stopwatch watch;
    std::mutex mutex;
    Verification verification{"MPFR"};
    parallelFor(kMostSamples, [&](std::size_t sample) {
        const std::size_t index = std::mt19937_64(sample)() % field.pixelCount();
        const QPoint pixel(int(index % field.size.width()), int(index / field.size.width()));
        const QPointF position = request.area().topLeft() + pixel + request.jitter + QPointF(0.5, 0.5);
        const auto keepGoing = [&] {
            const std::scoped_lock lock(mutex);
            const double allowed = verification.samples < 4 ? kMostMilliseconds : kBudgetMilliseconds;
            control.report("Verifying", watch.milliseconds() < kBudgetMilliseconds
                                            ? watch.milliseconds() / kBudgetMilliseconds
                                            : -1);
            return watch.milliseconds() < allowed;
        };
        const ExactOrbit orbit = iterateExactly(request.view, request.size, position, field.limit, keepGoing);
        const std::scoped_lock lock(mutex);
        if (orbit.finished) tally(verification, field.escapes[index], orbit.escape);
    });
    if (verification.samples == 0)
        throw Error("this view cannot be verified: plain iteration takes over a minute for one pixel");
    return verification;
}

}  // namespace

QString Verification::summary() const {
    const QString sentence = QString("%1 of %2 sampled pixels agree with plain iteration in %3")
                                 .arg(samples - wrong)
                                 .arg(samples)
                                 .arg(method);
    if (chaotic == 0) return sentence + ".";
    return sentence + QString("; %1 of them lie so near the set that they only had to escape.").arg(chaotic);
}

Verification verifyField(ComputeContext& context, const RenderRequest& request, const Field& field,
                         const JobControl& control) {
    // An engine cannot be its own check, and a thousand pixels at this limit take some seconds.
    constexpr std::int64_t kMostQuadIterations = 1 << 23;
    const bool quad = request.engine != Engine::QuadDouble && field.limit <= kMostQuadIterations &&
                      kQuadDoubles.resolves(request.view.log2Pixel(request.size));
    return quad ? inQuadDouble(context, request, field, control) : inMpfr(request, field, control);
}

}  // namespace farfield

#include "gpu/scattering/fitter.h"

#include <deque>

#include "core/parallel.h"
#include "core/scattering/fit/fit_search.h"
#include "core/stopwatch.h"
#include "gpu/compute_context.h"
#include "gpu/scattering/scattering_evaluator.h"

namespace farfield {
namespace {

/// An evaluation this short gains little from more cores than its own.
constexpr double kShortMilliseconds = 5;

}  // namespace

FitResult fitModel(ComputeContext& context, const FitRequest& request, const JobControl& control,
                   const FitProgress& onImproved) {
    validate(request);
    const Stopwatch watch;
    const JobControl quiet{control.stop, {}};
    std::deque<ScatteringEvaluator> evaluators;
    // Here the user's own start is refused with its reason. Later, the search just avoids such places.
    const ScatteringResult first = evaluators.emplace_back(context).evaluate({request.start, request.sampling}, quiet);

    int evaluations = 0;
    const auto model = [&](const std::vector<Particle>& particles, const Sampling& at) {
        evaluations += static_cast<int>(particles.size());
        control.report("Fitting", -1);
        const std::size_t cores = coreCount();
        const bool sideBySide = particles.size() >= cores || first.computeMilliseconds < kShortMilliseconds;
        const std::size_t threads = sideBySide ? std::min(cores, particles.size()) : 1;
        while (evaluators.size() < threads) evaluators.emplace_back(context);

        std::vector<Numbers> intensities(particles.size());
        const auto evaluateShare = [&](std::size_t thread) {
            for (std::size_t i = thread; i < particles.size(); i += threads) {
                try {
                    const ScatteringResult result = evaluators[thread].evaluate({particles[i], at}, quiet);
                    intensities[i].assign(result.intensity.begin(), result.intensity.end());
                } catch (const InputError&) {
                    continue;
                }
            }
        };
        threads == 1 ? evaluateShare(0) : parallelFor(threads, evaluateShare);
        return intensities;
    };

    FitResult result = searchMinima(request, model, onImproved);
    result.evaluations = evaluations;
    result.device = first.device;
    result.setupMilliseconds = first.setupMilliseconds;
    result.computeMilliseconds = watch.milliseconds() - first.setupMilliseconds;
    return result;
}

}  // namespace farfield

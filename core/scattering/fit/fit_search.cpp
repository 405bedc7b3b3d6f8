#include "core/scattering/fit/fit_search.h"

#include <algorithm>
#include <numbers>

#include "core/error.h"
#include "core/scattering/fit/other_starts.h"

namespace farfield {
namespace {

/// Minima are found on a sample of large data, so that only the last few steps take all points.
constexpr std::size_t kThinning = 8;
constexpr std::size_t kSmallestSample = 1500;
/// Differences in χ², in units of the reduced χ²: two that are one minimum, and one that more points will not reverse.
constexpr double kSameMinimum = 0.5;
constexpr double kClearlyWorse = 50;

/// One point out of every few, at a place that does not fall into step with a detector's rows.
FitRequest sampleOf(const FitRequest& request) {
    std::vector<std::size_t> indices(request.intensity.size() / kThinning);
    FitRequest sample{request.start, request.free, {}, {}, {}, request.errorsAreAssumed, request.tryOtherShape};
    for (std::size_t i = 0; i < indices.size(); ++i) {
        indices[i] = i * kThinning + static_cast<std::size_t>(std::fmod(i * std::numbers::phi, 1.0) * kThinning);
        sample.intensity.push_back(request.intensity[indices[i]]);
        sample.error.push_back(request.error[indices[i]]);
    }
    sample.sampling = subsetOf(request.sampling, indices);
    return sample;
}

/// Of minima in ascending order, those that may yet be the best of their shape.
std::vector<Particle> contenders(const std::vector<FitMinimum>& minima, std::size_t points) {
    std::vector<Particle> particles;
    for (auto minimum = minima.begin(); minimum != minima.end(); ++minimum) {
        const auto outdoes = [&](const FitMinimum& better) {
            const double lead = (minimum->reducedChi2 / better.reducedChi2 - 1) * static_cast<double>(points);
            return shapeClassOf(better.particle) == shapeClassOf(minimum->particle) &&
                   (lead < kSameMinimum || lead > kClearlyWorse);
        };
        if (std::none_of(minima.begin(), minimum, outdoes)) particles.push_back(minimum->particle);
    }
    return particles;
}

/// In ascending order of χ².
std::vector<FitMinimum> findMinima(const FitRequest& request, const ModelFunction& model,
                                   const FitProgress& onImproved) {
    LocalSearch search(request, model, onImproved);
    std::vector<FitMinimum> minima;
    const auto tryFrom = [&](const Particle& start) {
        if (std::optional<FitMinimum> minimum = search.minimumNear(start)) minima.push_back(std::move(*minimum));
        std::ranges::stable_sort(minima, {}, &FitMinimum::reducedChi2);
    };
    if (request.intensity.size() >= kThinning * kSmallestSample) {
        const FitRequest sample = sampleOf(request);
        std::ranges::for_each(contenders(findMinima(sample, model, onImproved), sample.intensity.size()), tryFrom);
        return minima;
    }
    if (const std::optional<Particle> better = search.betterStart(rescaledStarts(request))) tryFrom(*better);
    tryFrom(request.start);
    if (request.tryOtherShape && !minima.empty())
        std::ranges::for_each(otherShapeStarts(minima.front().particle, request), tryFrom);
    return minima;
}

}  // namespace

FitResult searchMinima(const FitRequest& request, const ModelFunction& model, const FitProgress& onImproved) {
    const std::vector<FitMinimum> minima = findMinima(request, model, onImproved);
    if (minima.empty()) throw InputError("The model cannot be computed at the start of the fit, within its bounds.");
    FitResult result{minima.front()};
    const auto other = std::ranges::find_if(minima, [&](const FitMinimum& minimum) {
        return shapeClassOf(minimum.particle) != shapeClassOf(result.best.particle);
    });
    LocalSearch search(request, model, onImproved);
    search.estimate(result.best);
    if (other != minima.end()) search.estimate(result.otherShape.emplace(*other));
    return result;
}

}  // namespace farfield

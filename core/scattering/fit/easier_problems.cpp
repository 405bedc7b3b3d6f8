#include "core/scattering/fit/easier_problems.h"

#include <algorithm>
#include <map>
#include <numbers>

namespace farfield {
namespace {

constexpr double kBandsPerOctave = 3;
/// Of each band's mean intensity.
constexpr double kOutlineError = 0.05;
constexpr std::size_t kThinning = 8;
constexpr std::size_t kSmallestSample = 1500;

void blurErrors(FitData& data) {
    struct Band {
        double count = 0;
        double sum = 0;
    };
    std::map<double, Band> bands;
    Reals places = data.q();
    for (std::size_t i = 0; i < places.size(); ++i) {
        Band& band = bands[places[i] = std::floor(kBandsPerOctave * std::log2(std::abs(places[i])))];
        band = {band.count + 1, band.sum + data.intensity[i]};
    }
    for (std::size_t i = 0; i < places.size(); ++i) {
        const Band& band = bands[places[i]];
        const double level = std::max(std::abs(data.intensity[i]), band.sum / band.count);
        data.error[i] = std::hypot(data.error[i], kOutlineError * level * std::sqrt(band.count));
    }
}

bool isLarge(const FitData& data) {
    return data.binEnds.empty() && data.intensity.size() >= kThinning * kSmallestSample;
}

/// One point out of every few, at a place that does not fall into step with a detector's rows.
void thin(FitData& data) {
    std::vector<std::size_t> indices(data.intensity.size() / kThinning);
    for (std::size_t i = 0; i < indices.size(); ++i) {
        indices[i] = i * kThinning + static_cast<std::size_t>(std::fmod(i * std::numbers::phi, 1.0) * kThinning);
        data.intensity[i] = data.intensity[indices[i]];
        data.error[i] = data.error[indices[i]];
    }
    data.intensity.resize(indices.size());
    data.error.resize(indices.size());
    data.sampling = subsetOf(data.sampling, indices);
}

}  // namespace

FitProblem outlineOf(FitProblem problem) {
    std::ranges::for_each(problem.sets, blurErrors);
    return problem;
}

std::optional<FitProblem> sampleOf(const FitProblem& problem) {
    if (std::ranges::none_of(problem.sets, isLarge)) return std::nullopt;
    FitProblem sample = problem;
    for (FitData& data : sample.sets) {
        if (isLarge(data)) thin(data);
    }
    return sample;
}

}  // namespace farfield

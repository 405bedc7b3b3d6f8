#include "core/scattering/workbench/scene.h"

#include <cmath>

#include "core/error.h"
#include "core/scattering/workbench/loaded_data.h"

namespace farfield {

double Comparison::reducedChi2(std::size_t freeCount) const {
    return usedCount > freeCount ? chi2 / double(usedCount - freeCount) : NAN;
}

Comparison compare(const LoadedData& data, std::span<const std::uint8_t> used, std::span<const double> model) {
    const std::vector<double>& measured = data.intensity();
    const std::vector<double>& errors = data.errors();
    Comparison result{std::vector<double>(measured.size(), NAN)};
    for (std::size_t row = 0; row < measured.size(); ++row) {
        if (!used[row]) continue;
        const double residual = (measured[row] - model[row]) / errors[row];
        result.residuals[row] = residual;
        result.chi2 += residual * residual;
        ++result.usedCount;
    }
    return result;
}

void matchScale(const ScatteringScene& scene, Particle& particle) {
    if (!scene.comparison) return;
    const LoadedData& data = *scene.state.data;
    const double background = scene.state.particle.at("background").value;
    // A weighted straight line of the measured intensity against the model's, without its background.
    double weights = 0, x = 0, y = 0, xx = 0, xy = 0;
    for (std::size_t row = 0; row < data.intensity().size(); ++row) {
        if (std::isnan(scene.comparison->residuals[row])) continue;
        const double weight = 1 / (data.errors()[row] * data.errors()[row]);
        const double shape = scene.model.intensity[row] - background;
        weights += weight;
        x += weight * shape;
        y += weight * data.intensity()[row];
        xx += weight * shape * shape;
        xy += weight * shape * data.intensity()[row];
    }
    const double factor = (weights * xy - x * y) / (weights * xx - x * x);
    if (!(factor > 0 && std::isfinite(factor))) throw InputError("No positive scale brings this model near the data.");
    particle.at("scale").value = scene.state.particle.at("scale").value * factor;
    particle.at("background").value = (y - factor * x) / weights;
}

}  // namespace farfield

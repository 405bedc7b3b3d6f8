#include "core/scattering/fit/fit_request.h"

#include <algorithm>

#include "core/error.h"
#include "core/scattering/fit/fit_coordinate.h"

namespace farfield {

std::vector<Correlation> FitMinimum::strongCorrelations() const {
    constexpr double kStrongCorrelation = 0.95;
    std::vector<Correlation> strong;
    for (std::size_t first = 0; first < correlations.size(); ++first) {
        for (std::size_t second = first + 1; second < correlations.size(); ++second) {
            const double coefficient = correlations[first][second];
            if (std::abs(coefficient) >= kStrongCorrelation) strong.push_back({first, second, coefficient});
        }
    }
    std::ranges::stable_sort(strong, std::greater(),
                             [](const Correlation& pair) { return std::abs(pair.coefficient); });
    return strong;
}

void validate(const FitRequest& request) {
    request.start.validate();
    validate(request.sampling);
    const std::size_t count = pointCount(request.sampling);
    if (request.free.empty()) throw InputError("No parameter is free to fit.");
    if (count <= request.free.size()) {
        throw InputError(QString("Fitting %1 parameters needs more than the %2 points that there are.")
                             .arg(request.free.size())
                             .arg(count));
    }
    if (request.intensity.size() != count ||
        !std::ranges::all_of(request.intensity, [](double value) { return std::isfinite(value); })) {
        throw InputError("A fit needs a finite intensity at every point.");
    }
    const auto usable = [](double error) { return error > 0 && std::isfinite(1 / error); };
    if (request.error.size() != count || !std::ranges::all_of(request.error, usable)) {
        throw InputError("A fit needs a positive error at every point.");
    }
    for (const FreeVariable& free : request.free) {
        const QString name = free.variable.name(request.start);
        if (std::ranges::count(request.free, free.variable, &FreeVariable::variable) > 1) {
            throw InputError(QString("%1 is listed twice among the free parameters.").arg(name));
        }
        if (const Range bounds = FitCoordinate(free, request.start).valueBounds(); !(bounds.low < bounds.high)) {
            throw InputError(QString("The bounds of %1 leave it no room within its limits.").arg(name));
        }
    }
}

}  // namespace farfield

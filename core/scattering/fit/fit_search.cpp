#include "core/scattering/fit/fit_search.h"

#include <algorithm>
#include <numeric>

#include "core/error.h"
#include "core/scattering/fit/fit_coordinate.h"
#include "core/scattering/fit/other_starts.h"

namespace farfield {
namespace {

constexpr double kStrongCorrelation = 0.95;
/// Past this factor, an uncertainty comes from a direction in which χ² is flat to first order.
constexpr double kMostInflation = 1000;

double dot(const Numbers& a, const Numbers& b) {
    return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0);
}

double largestRadius(const Particle& particle) {
    return std::ranges::max(layersOf(particle).back().semiAxes);
}

bool isLinear(ParameterKind kind) {
    return kind == ParameterKind::Scale || kind == ParameterKind::Background;
}

/// A few times the longest wavelength in the data.
double longestVisible(const Sampling& sampling) {
    double lowest = HUGE_VAL;
    const auto see = [&](double q) { lowest = q > 0 ? std::min(lowest, q) : lowest; };
    if (const auto* grid = std::get_if<QGrid>(&sampling)) {
        see((grid->qx.high - grid->qx.low) / grid->columns);
    } else if (const auto* curve = std::get_if<std::shared_ptr<const CurvePoints>>(&sampling)) {
        std::ranges::for_each((*curve)->q, see);
    } else {
        const DetectorPoints& points = *std::get<std::shared_ptr<const DetectorPoints>>(sampling);
        for (std::size_t i = 0; i < points.qx.size(); ++i) see(std::hypot(points.qx[i], points.qy[i]));
    }
    return 12 / lowest;
}

/// The intensity is linear in scale and background, so they are solved for at every step. The solver never sees them,
/// and how far off they start does not matter.
class Search {
public:
    Search(const FitRequest& request, const ModelFunction& model, const FitProgress& onImproved)
        : m_request(request), m_model(model), m_onImproved(onImproved) {
        const double scale = request.start.at("scale").value, background = request.start.at("background").value;
        m_scales = {scale, scale};
        m_backgrounds = {background, background};
        const double longest = longestVisible(request.sampling);
        for (const FreeVariable& free : request.free) {
            const FitCoordinate& coordinate = m_all.emplace_back(free, request.start, longest);
            if (coordinate.kind() == ParameterKind::Scale) m_scales = coordinate.valueBounds();
            if (coordinate.kind() == ParameterKind::Background) m_backgrounds = coordinate.valueBounds();
            if (!isLinear(coordinate.kind())) m_searched.push_back(coordinate);
        }
        for (std::size_t i = 0; i < request.intensity.size(); ++i) {
            m_weights.push_back(request.error.empty() ? 1 : 1 / request.error[i]);
            m_data.push_back(request.intensity[i] * m_weights.back());
        }
    }

    int evaluations() const { return m_evaluations; }

    /// The best of the candidates, if it is better than the request's start.
    std::optional<Particle> betterStart(const std::vector<Particle>& candidates) {
        std::vector<Particle> particles{particleAt(m_request.start, pointOf(m_request.start))};
        const auto isAllowed = [&](const Particle& candidate) {
            return std::ranges::all_of(m_searched, [&](const FitCoordinate& coordinate) {
                return coordinate.variable().get(candidate) <= coordinate.valueBounds().high;
            });
        };
        for (const Particle& candidate : candidates) {
            if (isAllowed(candidate)) particles.push_back(particleAt(candidate, pointOf(candidate)));
        }
        // Larger particles take longer, so they are tried only for as long as they get better.
        std::optional<Particle> best;
        double lowest = HUGE_VAL;
        for (Particle& particle : particles) {
            Numbers shape = weightedShapes({particle}).front();
            const double chi2 = shape.empty() ? HUGE_VAL : solveLinearPart(particle, shape);
            if (chi2 < lowest && &particle != &particles.front()) best = particle;
            if (chi2 > lowest && largestRadius(particle) > largestRadius(particles.front())) break;
            lowest = std::min(lowest, chi2);
        }
        return best;
    }

    std::optional<FitMinimum> minimumNear(const Particle& start) {
        LeastSquaresProblem problem{{}, m_data.size(), {}};
        for (const FitCoordinate& coordinate : m_searched) problem.bounds.push_back(coordinate.bounds());
        Numbers point = pointOf(start);
        problem.residuals = [&](const std::vector<Numbers>& points) {
            std::vector<Particle> particles(points.size(), start);
            for (std::size_t i = 0; i < points.size(); ++i) particles[i] = particleAt(start, points[i]);
            std::vector<Numbers> residuals = weightedShapes(particles);
            for (std::size_t i = 0; i < points.size(); ++i) {
                if (residuals[i].empty()) continue;
                const double chi2 = solveLinearPart(particles[i], residuals[i]);
                if (points.size() == 1) announce(particles[i], chi2);
            }
            return residuals;
        };

        const bool converged = minimise(problem, point);
        FitMinimum minimum{particleAt(start, point), 0, converged};
        const Numbers shape = weightedShapes({minimum.particle}).front();
        if (shape.empty()) return std::nullopt;
        Numbers residuals = shape;
        minimum.reducedChi2 = solveLinearPart(minimum.particle, residuals);
        announce(minimum.particle, minimum.reducedChi2);
        estimate(minimum, shape);
        return minimum;
    }

private:
    Numbers pointOf(const Particle& particle) const {
        Numbers point;
        for (const FitCoordinate& coordinate : m_searched) point.push_back(coordinate.startFor(particle));
        return point;
    }

    Particle particleAt(Particle particle, const Numbers& point) const {
        for (std::size_t i = 0; i < point.size(); ++i)
            m_searched[i].variable().set(particle, m_searched[i].valueAt(point[i]));
        return particle;
    }

    /// The intensities for a scale of 1 and no background, over the errors.
    std::vector<Numbers> weightedShapes(std::vector<Particle> particles) {
        for (Particle& particle : particles) {
            particle.at("scale").value = 1;
            particle.at("background").value = 0;
        }
        m_evaluations += static_cast<int>(particles.size());
        std::vector<Numbers> shapes = m_model(particles);
        for (Numbers& shape : shapes) std::ranges::transform(shape, m_weights, shape.begin(), std::multiplies());
        return shapes;
    }

    /// Sets the best scale and background, turns the shape into residuals and returns the reduced χ².
    double solveLinearPart(Particle& particle, Numbers& shape) const {
        const double ss = dot(shape, shape), sw = dot(shape, m_weights), ww = dot(m_weights, m_weights);
        const double sd = dot(shape, m_data), wd = dot(m_weights, m_data);
        const auto within = [](double value, Range range) {
            return std::clamp(std::isfinite(value) ? value : 0, range.low, range.high);
        };
        // If the free optimum is out of bounds in either, the best point has one of them on the bound that it crossed.
        const double freeScale = (sd * ww - sw * wd) / (ss * ww - sw * sw);
        const auto scaleFor = [&](double background) { return within((sd - background * sw) / ss, m_scales); };
        const auto backgroundFor = [&](double scale) { return within((wd - scale * sw) / ww, m_backgrounds); };
        const double background = backgroundFor(within(freeScale, m_scales));
        const double scale = scaleFor(background);

        particle.at("scale").value = scale;
        particle.at("background").value = background;
        for (std::size_t i = 0; i < shape.size(); ++i)
            shape[i] = scale * shape[i] + background * m_weights[i] - m_data[i];
        return dot(shape, shape) / static_cast<double>(m_data.size() - m_all.size());
    }

    void announce(const Particle& particle, double chi2) {
        if (chi2 >= m_lowestChi2) return;
        m_lowestChi2 = chi2;
        if (m_onImproved) m_onImproved(particle, chi2);
    }

    /// By central differences, which also show when two variables have the same effect.
    std::vector<Numbers> jacobianAt(const Particle& particle, const Numbers& shape) {
        std::vector<Particle> neighbours;
        for (const FitCoordinate& coordinate : m_searched) {
            const Variable& variable = coordinate.variable();
            const double value = variable.get(particle);
            const Range limits = variable.limits(particle);
            for (const double step : {-coordinate.smallStep(value), coordinate.smallStep(value)}) {
                variable.set(neighbours.emplace_back(particle), std::clamp(value + step, limits.low, limits.high));
            }
        }
        const std::vector<Numbers> shapes = weightedShapes(neighbours);

        std::vector<Numbers> columns;
        std::size_t below = 0;
        for (const FitCoordinate& coordinate : m_all) {
            if (isLinear(coordinate.kind())) {
                columns.push_back(coordinate.kind() == ParameterKind::Scale ? shape : m_weights);
                continue;
            }
            const double step =
                coordinate.variable().get(neighbours[below + 1]) - coordinate.variable().get(neighbours[below]);
            const double factor = particle.at("scale").value / step;
            std::ranges::transform(shapes[below + 1], shapes[below], columns.emplace_back(shape.size()).begin(),
                                   [&](double above, double under) { return factor * (above - under); });
            below += 2;
        }
        return columns;
    }

    void estimate(FitMinimum& minimum, const Numbers& shape) {
        Covariance covariance = covarianceOf(jacobianAt(minimum.particle, shape));
        minimum.correlations = std::move(covariance.correlations);
        const double noise = m_request.error.empty() ? std::sqrt(minimum.reducedChi2) : 1;
        for (std::size_t i = 0; i < m_all.size(); ++i) {
            const double value = m_all[i].variable().get(minimum.particle);
            const double uncertainty =
                std::isinf(covariance.deviations[i]) ? HUGE_VAL : covariance.deviations[i] * noise;
            const bool determined =
                uncertainty < m_all[i].uselessUncertainty(value) && covariance.inflations[i] < kMostInflation;
            const Range bounds = m_all[i].valueBounds();
            minimum.estimates.push_back({value, uncertainty, determined, value == bounds.low || value == bounds.high});
        }
    }

    const FitRequest& m_request;
    const ModelFunction& m_model;
    const FitProgress& m_onImproved;
    std::vector<FitCoordinate> m_all;
    std::vector<FitCoordinate> m_searched;
    Range m_scales;
    Range m_backgrounds;
    Numbers m_weights;
    Numbers m_data;  ///< Over the errors.
    double m_lowestChi2 = HUGE_VAL;
    int m_evaluations = 0;
};

}  // namespace

std::vector<Correlation> FitMinimum::strongCorrelations() const {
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
    if (!request.error.empty() && (request.error.size() != count || !std::ranges::all_of(request.error, usable))) {
        throw InputError("A fit needs a positive error at every point, or none at all.");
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

FitResult searchMinima(const FitRequest& request, const ModelFunction& model, const FitProgress& onImproved) {
    Search search(request, model, onImproved);
    std::vector<FitMinimum> minima;
    const auto tryFrom = [&](const Particle& start) {
        if (std::optional<FitMinimum> minimum = search.minimumNear(start)) minima.push_back(std::move(*minimum));
    };
    const auto sort = [&] { std::ranges::stable_sort(minima, {}, &FitMinimum::reducedChi2); };
    if (const std::optional<Particle> better = search.betterStart(rescaledStarts(request))) tryFrom(*better);
    tryFrom(request.start);
    if (minima.empty()) throw InputError("The model cannot be computed at the start of the fit, within its bounds.");
    sort();
    if (request.tryOtherShape) std::ranges::for_each(otherShapeStarts(minima.front().particle, request), tryFrom);
    sort();

    FitResult result{minima.front()};
    const auto other = std::ranges::find_if(minima, [&](const FitMinimum& minimum) {
        return shapeClassOf(minimum.particle) != shapeClassOf(result.best.particle);
    });
    if (other != minima.end()) result.otherShape = *other;
    result.evaluations = search.evaluations();
    return result;
}

}  // namespace farfield

#include "core/scattering/fit/local_search.h"

#include <algorithm>
#include <numeric>

#include "core/scattering/fit/linear_part.h"

namespace farfield {
namespace {

/// Past this factor, an uncertainty comes from a direction in which χ² is flat to first order.
constexpr double kMostInflation = 1000;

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

}  // namespace

LocalSearch::LocalSearch(const FitRequest& request, const ModelFunction& model, const FitProgress& onImproved)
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
        m_weights.push_back(1 / request.error[i]);
        m_data.push_back(request.intensity[i] * m_weights.back());
    }
}

std::optional<Particle> LocalSearch::betterStart(const std::vector<Particle>& candidates) {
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

std::optional<FitMinimum> LocalSearch::minimumNear(const Particle& start) {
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
    Numbers residuals = weightedShapes({minimum.particle}).front();
    if (residuals.empty()) return std::nullopt;
    minimum.reducedChi2 = solveLinearPart(minimum.particle, residuals);
    announce(minimum.particle, minimum.reducedChi2);
    return minimum;
}

Numbers LocalSearch::pointOf(const Particle& particle) const {
    Numbers point;
    for (const FitCoordinate& coordinate : m_searched) point.push_back(coordinate.startFor(particle));
    return point;
}

Particle LocalSearch::particleAt(Particle particle, const Numbers& point) const {
    for (std::size_t i = 0; i < point.size(); ++i)
        m_searched[i].variable().set(particle, m_searched[i].valueAt(point[i]));
    return particle;
}

/// The intensities for a scale of 1 and no background, over the errors.
std::vector<Numbers> LocalSearch::weightedShapes(std::vector<Particle> particles) {
    for (Particle& particle : particles) {
        particle.at("scale").value = 1;
        particle.at("background").value = 0;
    }
    std::vector<Numbers> shapes = m_model(particles, m_request.sampling);
    for (Numbers& shape : shapes) std::ranges::transform(shape, m_weights, shape.begin(), std::multiplies());
    return shapes;
}

/// Sets the best scale and background, turns the shape into residuals and returns the reduced χ².
double LocalSearch::solveLinearPart(Particle& particle, Numbers& shape) const {
    const auto [scale, background] = bestLinearPart(shape, m_weights, m_data, m_scales, m_backgrounds);
    particle.at("scale").value = scale;
    particle.at("background").value = background;
    for (std::size_t i = 0; i < shape.size(); ++i) shape[i] = scale * shape[i] + background * m_weights[i] - m_data[i];
    return std::transform_reduce(shape.begin(), shape.end(), shape.begin(), 0.0) /
           static_cast<double>(m_data.size() - m_all.size());
}

void LocalSearch::announce(const Particle& particle, double chi2) {
    if (chi2 >= m_lowestChi2) return;
    m_lowestChi2 = chi2;
    if (m_onImproved) m_onImproved(particle, chi2);
}

/// By central differences, which also show when two variables have the same effect.
std::vector<Numbers> LocalSearch::jacobianAt(const Particle& particle) {
    std::vector<Particle> neighbours;
    for (const FitCoordinate& coordinate : m_searched) {
        const Variable& variable = coordinate.variable();
        const double value = variable.get(particle);
        const Range limits = variable.limits(particle);
        for (const double step : {-coordinate.smallStep(value), coordinate.smallStep(value)}) {
            variable.set(neighbours.emplace_back(particle), std::clamp(value + step, limits.low, limits.high));
        }
    }
    neighbours.push_back(particle);
    std::vector<Numbers> shapes = weightedShapes(neighbours);
    const Numbers& shape = shapes.back();
    // Where one side is past the limits, the difference is taken on the other.
    for (std::size_t i = 0; i < shapes.size(); ++i) {
        if (!shapes[i].empty()) continue;
        shapes[i] = shape;
        neighbours[i] = particle;
    }

    std::vector<Numbers> columns;
    std::size_t below = 0;
    for (const FitCoordinate& coordinate : m_all) {
        if (isLinear(coordinate.kind())) {
            columns.push_back(coordinate.kind() == ParameterKind::Scale ? shape : m_weights);
            continue;
        }
        const double step =
            coordinate.variable().get(neighbours[below + 1]) - coordinate.variable().get(neighbours[below]);
        const double factor = step == 0 ? 0 : particle.at("scale").value / step;
        std::ranges::transform(shapes[below + 1], shapes[below], columns.emplace_back(shape.size()).begin(),
                               [&](double above, double under) { return factor * (above - under); });
        below += 2;
    }
    return columns;
}

void LocalSearch::estimate(FitMinimum& minimum) {
    Covariance covariance = covarianceOf(jacobianAt(minimum.particle));
    minimum.correlations = std::move(covariance.correlations);
    const double noise = m_request.errorsAreAssumed ? std::sqrt(minimum.reducedChi2) : 1;
    for (std::size_t i = 0; i < m_all.size(); ++i) {
        const double value = m_all[i].variable().get(minimum.particle);
        const double uncertainty = std::isinf(covariance.deviations[i]) ? HUGE_VAL : covariance.deviations[i] * noise;
        const bool determined =
            uncertainty < m_all[i].uselessUncertainty(value) && covariance.inflations[i] < kMostInflation;
        const Range bounds = m_all[i].valueBounds();
        minimum.estimates.push_back({value, uncertainty, determined, value == bounds.low || value == bounds.high});
    }
}

}  // namespace farfield

#include "core/scattering/workbench/fit_report.h"

#include <QJsonArray>
#include <algorithm>

namespace farfield {
namespace {

constexpr std::size_t kMostCorrelationsShown = 10;

/// To the second digit of the uncertainty.
QString describe(const Estimate& estimate) {
    if (!estimate.determined) return QString("%1, not determined").arg(estimate.value, 0, 'g', 4);
    const int decimals = int(std::clamp(1 - std::floor(std::log10(std::max(estimate.uncertainty, 1e-300))), 0.0, 99.0));
    const auto rounded = [&](double value, int digits) {
        return decimals <= 8 ? QString::number(value, 'f', decimals) : QString::number(value, 'g', digits);
    };
    return rounded(estimate.value, 6) + " ± " + rounded(estimate.uncertainty, 2) +
           (estimate.atBound ? ", at its bound" : "");
}

QString verdictOn(const FitProblem& problem, const FitMinimum& minimum) {
    if (minimum.quality == FitQuality::Good) return {};
    if (minimum.quality == FitQuality::Fair) return "A fair fit: the residuals are more than noise.";
    return problem.errorsAreAssumed()
               ? "A poor fit: the residuals follow a pattern, so the model does not describe these data."
               : "A poor fit: the model does not describe these data within their errors, so the uncertainties below "
                 "are too small.";
}

}  // namespace

QString shapeClassOf(const Particle& particle) {
    Vector3 radii = layersOf(particle).back().semiAxes;
    std::ranges::sort(radii);
    if (radii[2] <= 1.02 * radii[0]) return "spherical";
    return radii[1] * radii[1] < radii[0] * radii[2] ? "prolate" : "oblate";
}

QString qualityName(FitQuality quality) {
    constexpr std::array kNames{"good", "fair", "poor"};
    return kNames.at(static_cast<std::size_t>(quality));
}

QString titleOf(const FitMinimum& minimum) {
    return QString("%1, χ² %2").arg(shapeClassOf(minimum.particles.front())).arg(minimum.reducedChi2, 0, 'g', 4);
}

QString reportOf(const FitProblem& problem, const FitMinimum& minimum) {
    const auto nameAt = [&](std::size_t index) { return problem.nameOf(problem.free[index]); };
    QStringList lines{verdictOn(problem, minimum)};
    QStringList undetermined;
    for (std::size_t i = 0; i < problem.free.size(); ++i) {
        lines << nameAt(i) + '\t' + describe(minimum.estimates[i]);
        if (!minimum.estimates[i].determined) undetermined << nameAt(i);
    }
    for (std::size_t set = 0; set < problem.sets.size() && problem.sets.size() > 1; ++set) {
        const FitData& data = problem.sets[set];
        lines << QString("M%1: χ² %2 for each of its %3 points")
                     .arg(data.number)
                     .arg(minimum.chi2OfSets[set] / double(data.intensity.size()), 0, 'g', 4)
                     .arg(data.intensity.size());
    }
    if (!minimum.converged) lines << "The search ran out of steps; fit again to go on.";
    if (!undetermined.isEmpty()) lines << QString("The data do not determine %1.").arg(undetermined.join(", "));
    std::vector<Correlation> pairs = minimum.strongCorrelations();
    pairs.resize(std::min(pairs.size(), kMostCorrelationsShown));
    for (const Correlation& pair : pairs) {
        lines << QString("Correlated (%1): %2 and %3")
                     .arg(pair.coefficient, 0, 'f', 3)
                     .arg(nameAt(pair.first), nameAt(pair.second));
    }
    lines.removeAll(QString());
    return lines.join('\n');
}

QJsonObject toJson(const FitProblem& problem, const FitMinimum& minimum) {
    const auto nameAt = [&](std::size_t index) { return problem.nameOf(problem.free[index]); };
    QJsonObject parameters;
    for (std::size_t i = 0; i < problem.free.size(); ++i) {
        const Estimate& estimate = minimum.estimates[i];
        parameters[nameAt(i)] =
            QJsonObject{{"value", estimate.value},
                        {"uncertainty", estimate.determined ? QJsonValue(estimate.uncertainty) : QJsonValue()},
                        {"determined", estimate.determined},
                        {"at_bound", estimate.atBound}};
    }
    QJsonArray correlations;
    for (const Correlation& pair : minimum.strongCorrelations()) {
        correlations << QJsonObject{{"between", QJsonArray{nameAt(pair.first), nameAt(pair.second)}},
                                    {"coefficient", pair.coefficient}};
    }
    const Particle& first = minimum.particles.front();
    return {{"model", modelName(first.model())},
            {"reduced_chi2", minimum.reducedChi2},
            {"quality", qualityName(minimum.quality)},
            {"parameters", parameters},
            {"shape", shapeClassOf(first)},
            {"converged", minimum.converged},
            {"strong_correlations", correlations},
            {"all_parameters", QJsonArray::fromStringList(assignmentsOf(first))}};
}

QJsonObject toJson(const FitProblem& problem, const FitResult& result) {
    QJsonObject json = toJson(problem, result.best);
    json["points"] = qint64(problem.pointCount());
    if (result.other) json["other_minimum"] = toJson(problem, *result.other);
    return json;
}

}  // namespace farfield

#include "core/scattering/workbench/fitting.h"

#include <QJsonArray>
#include <algorithm>

#include "core/error.h"
#include "core/scattering/workbench/loaded_data.h"

namespace farfield {
namespace {

QString nameAt(const FitRequest& request, std::size_t index) {
    return request.free[index].variable.name(request.start);
}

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

FittedParticle report(const FitRequest& request, const FitMinimum& minimum) {
    QStringList lines;
    QStringList undetermined;
    for (std::size_t i = 0; i < request.free.size(); ++i) {
        lines << nameAt(request, i) + '\t' + describe(minimum.estimates[i]);
        if (!minimum.estimates[i].determined) undetermined << nameAt(request, i);
    }
    if (!minimum.converged) lines << "The search ran out of steps; fit again to go on.";
    if (!undetermined.isEmpty()) lines << QString("The data do not determine %1.").arg(undetermined.join(", "));
    for (const Correlation& pair : minimum.strongCorrelations()) {
        lines << QString("Correlated (%1): %2 and %3")
                     .arg(pair.coefficient, 0, 'f', 3)
                     .arg(nameAt(request, pair.first), nameAt(request, pair.second));
    }
    return {minimum.particle,
            QString("%1, χ² %2").arg(shapeClassOf(minimum.particle)).arg(minimum.reducedChi2, 0, 'g', 4),
            lines.join('\n')};
}

QJsonObject toJson(const FitRequest& request, const FitMinimum& minimum) {
    QJsonObject parameters;
    for (std::size_t i = 0; i < request.free.size(); ++i) {
        const Estimate& estimate = minimum.estimates[i];
        parameters[nameAt(request, i)] =
            QJsonObject{{"value", estimate.value},
                        {"uncertainty", estimate.determined ? QJsonValue(estimate.uncertainty) : QJsonValue()},
                        {"determined", estimate.determined},
                        {"at_bound", estimate.atBound}};
    }
    QJsonArray correlations;
    for (const Correlation& pair : minimum.strongCorrelations()) {
        correlations << QJsonObject{{"between", QJsonArray{nameAt(request, pair.first), nameAt(request, pair.second)}},
                                    {"coefficient", pair.coefficient}};
    }
    return {{"reduced_chi2", minimum.reducedChi2},
            {"parameters", parameters},
            {"shape", shapeClassOf(minimum.particle)},
            {"converged", minimum.converged},
            {"strong_correlations", correlations},
            {"all_parameters", QJsonArray::fromStringList(assignmentsOf(minimum.particle))}};
}

}  // namespace

void freeUsualVariables(ScatteringState& state) {
    // A shell's thickness cannot be told from the scale.
    const QStringList held{"thick_shell", "x_polar_shell", "radius_effective"};
    for (std::size_t row = 0; row < state.particle.table().size(); ++row) {
        const ParameterInfo& info = state.particle.table()[row];
        if (info.kind == ParameterKind::Sld || info.kind == ParameterKind::Choice || held.contains(info.name)) continue;
        const bool isAngle = info.kind == ParameterKind::Angle;
        if (isAngle ? state.hasMapData() : state.particle[row].dispersity.type != Distribution::Array)
            state.variables[info.name].isFree = true;
    }
}

FitRequest fitRequestOf(const ScatteringState& state) {
    if (!state.data || state.data->intensity().empty()) throw InputError("There are no measured intensities to fit.");
    const LoadedData& data = *state.data;
    const std::vector<std::uint8_t> used = usedPoints(data.measurement(), data.errors(), state.selection);
    FitRequest request{state.particle, {}, {}, {}, {}, !data.hasOwnErrors()};
    std::vector<std::size_t> rows;
    for (std::size_t row = 0; row < used.size(); ++row) {
        if (!used[row]) continue;
        rows.push_back(row);
        request.intensity.push_back(data.intensity()[row]);
        request.error.push_back(data.errors()[row]);
    }
    if (rows.empty()) throw InputError("The q range and the masks leave no point to fit.");
    request.sampling = subsetOf(data.sampling(state.smeared), rows);
    for (const QString& name : state.freeNames()) {
        request.free.push_back(
            {Variable::named(state.particle, name), state.settingsOf(name).bounds.value_or(FreeVariable().bounds)});
    }
    return request;
}

void applyFit(ScatteringState& state, const FitRequest& request, const FitResult& result) {
    state.particle = result.best.particle;
    state.forgetFit();
    state.fits.push_back(report(request, result.best));
    if (!result.otherShape) return;
    state.fits.push_back(report(request, *result.otherShape));
    const Particle& other = result.otherShape->particle;
    if (state.frozen.size() < kMostFrozenCurves)
        state.frozen.push_back({QString("%1 (%2)").arg(kOtherMinimum, shapeClassOf(other)), other});
}

QJsonObject toJson(const FitRequest& request, const FitResult& result) {
    QJsonObject json = toJson(request, result.best);
    json["model"] = modelName(request.start.model());
    json["points"] = qint64(request.intensity.size());
    if (result.otherShape) json["other_minimum"] = toJson(request, *result.otherShape);
    return json;
}

}  // namespace farfield

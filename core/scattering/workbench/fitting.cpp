#include "core/scattering/workbench/fitting.h"

#include "core/error.h"
#include "core/scattering/workbench/fit_report.h"
#include "core/scattering/workbench/loaded_data.h"

namespace farfield {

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

FitProblem fitProblemOf(const ScatteringState& state) {
    const DataSet& entry = state.currentSet();
    if (!entry.data || entry.data->intensity().empty()) throw InputError("There are no measured intensities to fit.");
    for (const DataSet& other : state.sets) {
        if (other.isFitted && &other != &entry)
            throw InputError(QString("%1 cannot be fitted together with %2.").arg(other.name(), entry.name()));
    }
    const LoadedData& data = *entry.data;
    const std::vector<std::uint8_t> used = entry.usedPoints();
    FitProblem problem;
    FitData& set = problem.sets.emplace_back(FitData{state.particle, {}, {}, {}, !data.hasOwnErrors()});
    std::vector<std::size_t> rows;
    for (std::size_t row = 0; row < used.size(); ++row) {
        if (!used[row]) continue;
        rows.push_back(row);
        set.intensity.push_back(data.intensity()[row]);
        set.error.push_back(data.errors()[row]);
    }
    if (rows.empty()) throw InputError("The q range and the masks leave no point to fit.");
    set.sampling = subsetOf(data.sampling(entry.smeared), rows);
    for (const QString& name : state.freeNames())
        problem.free.push_back(
            {problem.parameterNamed(name), state.settingsOf(name).bounds.value_or(FreeParameter().bounds)});
    return problem;
}

void applyFit(ScatteringState& state, const FitProblem& problem, const FitResult& result) {
    state.particle = result.best.particles.front();
    state.forgetFit();
    for (const FitMinimum* minimum : {&result.best, result.other ? &*result.other : nullptr}) {
        if (minimum) state.fits.push_back({minimum->particles.front(), titleOf(*minimum), reportOf(problem, *minimum)});
    }
}

}  // namespace farfield

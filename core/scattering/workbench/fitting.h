#pragma once

#include "core/scattering/fit/fit_result.h"
#include "core/scattering/workbench/scattering_state.h"

namespace farfield {

/// Frees scale, background, the shape and the volume fraction, and for a map, the angles.
void freeUsualVariables(ScatteringState& state);

/// The state's free variables against the points in use. Throws an InputError if there are none.
FitProblem fitProblemOf(const ScatteringState& state);

/// Takes the best particle and the reports.
void applyFit(ScatteringState& state, const FitProblem& problem, const FitResult& result);

}  // namespace farfield

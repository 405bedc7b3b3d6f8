#pragma once

#include <QJsonObject>

#include "core/scattering/fit/fit_request.h"
#include "core/scattering/workbench/scattering_state.h"

namespace farfield {

/// Frees scale, background, the shape and the volume fraction, and for a map, the angles.
void freeUsualVariables(ScatteringState& state);

/// The state's free variables against the points in use. Throws an InputError if there are none.
FitRequest fitRequestOf(const ScatteringState& state);

/// Takes the best particle and the reports, and freezes the curve of the other minimum.
void applyFit(ScatteringState& state, const FitRequest& request, const FitResult& result);

QJsonObject toJson(const FitRequest& request, const FitResult& result);

}  // namespace farfield

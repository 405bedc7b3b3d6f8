#pragma once

#include <QJsonObject>

#include "core/scattering/fit/fit_request.h"
#include "core/scattering/workbench/scattering_state.h"

namespace farfield {

/// The state's free variables against the points in use. Throws an InputError if either is missing.
FitRequest fitRequestOf(const ScatteringState& state);

/// Takes the best particle and the reports, and freezes the curve of the other minimum.
void applyFit(ScatteringState& state, const FitRequest& request, const FitResult& result);

QJsonObject toJson(const FitRequest& request, const FitResult& result);

}  // namespace farfield

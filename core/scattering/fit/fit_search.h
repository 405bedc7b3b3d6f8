#pragma once

#include "core/scattering/fit/local_search.h"

namespace farfield {

/// Finds the minimum near the start and that of the opposite shape. Leaves out the result's device and times.
FitResult searchMinima(const FitRequest& request, const ModelFunction& model, const FitProgress& onImproved);

}  // namespace farfield

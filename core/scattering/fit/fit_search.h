#pragma once

#include "core/scattering/fit/fit_request.h"
#include "core/scattering/fit/least_squares.h"

namespace farfield {

/// The intensities of several particles at the request's points. An empty list stands for one that is past the limits.
using ModelFunction = std::function<std::vector<Numbers>(const std::vector<Particle>& particles)>;

/// Throws an InputError that says why the request cannot be fitted.
void validate(const FitRequest& request);

/// Finds the minimum near the start and that of the opposite shape. Leaves out the result's device and times.
FitResult searchMinima(const FitRequest& request, const ModelFunction& model, const FitProgress& onImproved);

}  // namespace farfield

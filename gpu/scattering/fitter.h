#pragma once

#include "core/job_control.h"
#include "core/scattering/fit/fit_request.h"

namespace farfield {

class ComputeContext;

/// Minimises χ² by least squares. Throws an InputError for a request that cannot be fitted, and Cancelled when stopped.
FitResult fitModel(ComputeContext& context, const FitRequest& request, const JobControl& control = {},
                   const FitProgress& onImproved = {});

}  // namespace farfield

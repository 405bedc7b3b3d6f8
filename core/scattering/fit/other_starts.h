#pragma once

#include "core/scattering/fit/fit_request.h"

namespace farfield {

/// The start with all its free lengths scaled together, by factors from 1/32 to 8. None if no length is free.
std::vector<Particle> rescaledStarts(const FitRequest& request);

/// Where to start again in order to find the minimum of the opposite shape. None if the free sizes do not allow it, and
/// two for a particle that is nearly round.
std::vector<Particle> otherShapeStarts(const Particle& found, const FitRequest& request);

}  // namespace farfield

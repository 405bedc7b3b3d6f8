#pragma once

#include "gpu/fractal/device_reference.h"
#include "gpu/fractal/frame_constants.h"
#include "gpu/fractal/stages.h"

namespace farfield {

/// Builds the method's programs, if need be.
void prepareMandelbrotPrograms(Device& device, const Method& method);

/// The stages of z^2 + c: a minibrot's map, perturbation and plain iteration, as far as the frame has them.
Stages mandelbrotStages(const Device& device, const Method& method, const RenderRequest& request,
                        const FrameConstants& constants, const DeviceReference& reference);

}  // namespace farfield

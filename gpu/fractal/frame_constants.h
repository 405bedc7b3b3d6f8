#pragma once

#include "core/fractal/deep/deep_reference.h"
#include "gpu/fractal/real_array.h"

namespace farfield {

/// Where the pixels of a request lie, as the kernels read it. `reference` is used if the method perturbs.
RealArray frameConstants(Device& device, const Method& method, const RenderRequest& request, const DeepReference& reference);

}  // namespace farfield

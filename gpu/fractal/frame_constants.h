#pragma once

#include <optional>

#include "core/fractal/deep/deep_reference.h"
#include "gpu/fractal/real_array.h"

namespace farfield {

/// Where the pixels of a request lie, as the kernels read it.
struct FrameConstants {
    /// `reference` is used if the method perturbs.
    FrameConstants(Device& device, const Method& method, const RenderRequest& request, const DeepReference& reference);

    RealArray plane;
    /// Where they lie in a minibrot's own plane, if they start there.
    std::optional<RealArray> minibrotPlane;
    std::int64_t minibrotPeriod = 0;
};

}  // namespace farfield

#pragma once

#include <QString>

#include "core/fractal/render_request.h"
#include "core/job_control.h"

namespace farfield {

class ComputeContext;

/// How a field compares with a sample of its pixels, recomputed by plain iteration.
struct Verification {
    QString method;  ///< "quad-double" or "MPFR"
    int samples = 0;
    /// Too near the set for any count to be more right than another. They only have to escape.
    int chaotic = 0;
    int wrong = 0;

    bool agrees() const { return wrong * 200 <= samples; }
    /// One sentence for the user.
    QString summary() const;
};

/// Takes as many samples as some seconds allow, up to a thousand.
Verification verifyField(ComputeContext& context, const RenderRequest& request, const Field& field,
                         const JobControl& control = {});

}  // namespace farfield

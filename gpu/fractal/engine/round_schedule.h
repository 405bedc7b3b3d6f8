#pragma once

#include "gpu/fractal/engine/layout.h"
#include "gpu/fractal/engine/method.h"
#include "gpu/fractal/engine/stages.h"

namespace farfield::fractal {

/// How much a round of a kernel may do. It goes by estimates, never by the clock, so that a request always ends the
/// same way.
class RoundSchedule {
public:
    RoundSchedule(Device& device, const Method& method);

    /// As many as can take the first round of any stage within a slice of time.
    double affordablePixels(const Stages& stages) const;
    /// The steps after a `round` that has kept so many pixels, which have taken so many steps.
    int nextSteps(const Stage& stage, const layout::Round& round, int kept, std::int64_t stepsDone) const;
    /// The longest cycle to seek in `round`, whose pixels have taken so many steps.
    int mostPeriod(const Stage& stage, const layout::Round& round, std::int64_t stepsDone) const;
    /// A round that is too long for one slice of time is launched in parts of this size.
    int pixelsPerLaunch(const Stage& stage, const layout::Round& round) const;

private:
    double affordableSteps(const Stage& stage, double pixels) const;

    bool m_isNative;
    /// In multiply-adds.
    double m_workPerSlice;
    /// Fewer pixels than this take no less time.
    double m_lanes;
};

}  // namespace farfield::fractal

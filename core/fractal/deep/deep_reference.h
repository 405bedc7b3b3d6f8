#pragma once

#include <memory>

#include "core/fractal/deep/skip_table.h"
#include "core/fractal/render_request.h"

namespace farfield {

/// The reference orbit and skip table of the current view. Each is kept for the next view as long as it stays valid.
class DeepReference {
public:
    /// Without a limit, the orbit goes as far as it needs to. The table is made the finer, the
    /// longer the device takes for one step of one pixel.
    void update(const RenderRequest& request, double secondsPerPixelStep, const JobControl& control);

    void forgetTable() { m_table.reset(); }

    const ReferenceOrbit& orbit() const { return *m_orbit; }
    /// A new table is a new object.
    const std::shared_ptr<const SkipTable>& table() const { return m_table; }
    /// The picture lies within 2^radiusExponent() of the reference.
    int radiusExponent() const { return m_radiusExponent; }
    /// The time that the last update spent on the orbit.
    double orbitMilliseconds() const { return m_orbitMilliseconds; }

    /// From which |z - Z| on plain iteration, which errs by `stepError` a step, is as good as perturbation.
    double directDistance(double stepError) const;

private:
    std::unique_ptr<ReferenceOrbit> m_orbit;
    std::shared_ptr<const SkipTable> m_table;
    int m_radiusExponent = 0;
    double m_log2Pixel = 0;
    double m_orbitMilliseconds = 0;
};

}  // namespace farfield

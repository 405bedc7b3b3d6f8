#pragma once

#include <map>
#include <memory>
#include <span>
#include <vector>

#include "core/fractal/orbit/jumping_orbit.h"
#include "core/large_memory.h"

namespace farfield::fractal {

/// The orbit Z of one point, computed in high precision and kept in doubles: a point for each step, and one for each
/// jump. It grows on demand.
class ReferenceOrbit {
public:
    /// The orbit's first iterations are always steps.
    static constexpr int kLeastPlainLength = 1 << 13;

    struct Need {
        /// Pixels lie within 2^radiusExponent.
        int radiusExponent = 0;
        /// Of a jump's relative error for them.
        int toleranceExponent = 0;
        std::int64_t limit = 0;
    };

    /// A jump, and where it ends.
    struct Landing {
        int point;
        std::int64_t iteration;
        Jump jump;
    };

    /// Where |Z| is below all that came before.
    struct Low {
        std::int64_t iteration;
        ScaledComplex z;
        ScaledComplex slope;  ///< dZ/dc
        ScaledComplex gain;   ///< dZ/dZ_1
    };

    /// Precise enough for pixels of 2^log2Pixel, and somewhat smaller ones.
    ReferenceOrbit(const BigComplex& point, double log2Pixel, LimbsMaker offload = {});

    const BigComplex& point() const { return m_point; }
    bool resolves(double log2Pixel) const { return log2Pixel >= m_log2Resolution; }
    /// Whether its numbers are long enough for a device.
    bool mayOffload() const;

    /// The last of the points that pixels need, computing them if need be. It is the first at or beyond the limit, or
    /// where the orbit escapes, at the period of a minibrot among the pixels, or on an attracting cycle.
    /// Work done before a cancellation is kept. Throws an Error if it does not end within mostPoints().
    int lastPointFor(const Need& need, const JobControl& control);

    /// What this machine's memory allows.
    static int mostPoints();

    /// From Z_0 = 0 on. Points too small for a double are 0 here.
    std::span<const PlainComplex> points() const { return m_computed->points; }
    ScaledComplex at(int point) const;
    /// Null where a step leads there.
    const Jump* jumpTo(int point) const;
    std::span<const Landing> landings() const { return m_computed->landings; }
    std::span<const Low> lows() const { return m_computed->lows; }

private:
    /// All that is computed.
    struct Computed {
        Computed(const BigComplex& c, double log2Resolution, const LimbsMaker& offload);

        JumpingOrbit orbit;
        LargeVector<PlainComplex> points{PlainComplex()};
        std::map<int, ScaledComplex> tinyPoints;
        std::vector<Landing> landings;
        std::vector<Low> lows;
        std::vector<Approach> approaches;  ///< Each nearer than those before.
        int end = 0;                       ///< Set once the orbit has escaped or found its cycle.
    };

    void extend(const Need& need, const JobControl& control);
    void makeRoom(std::int64_t limit, const JobControl& control);
    int firstPointFrom(std::int64_t iteration) const;
    int nearestPassOfCycle() const;

    BigComplex m_point;
    double m_log2Resolution;
    LimbsMaker m_offload;
    std::unique_ptr<Computed> m_computed;
};

}  // namespace farfield::fractal

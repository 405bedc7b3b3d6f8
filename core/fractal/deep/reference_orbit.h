#pragma once

#include <map>
#include <span>

#include "core/fractal/deep/fixed_point_orbit.h"
#include "core/job_control.h"
#include "core/large_memory.h"

namespace farfield {

/// The orbit Z of one point, computed in high precision and kept in doubles. It grows on demand.
class ReferenceOrbit {
public:
    /// Precise enough for pixels of 2^log2Pixel, and somewhat smaller ones.
    ReferenceOrbit(const BigComplex& point, double log2Pixel);

    const BigComplex& point() const { return m_point; }
    bool resolves(double log2Pixel) const { return log2Pixel >= m_log2Resolution; }

    /// How many iterations pixels within 2^radiusExponent need of the orbit, computing them if need be. It ends at
    /// `limit`, where it escapes, at the period of a minibrot within that radius, or on an attracting cycle.
    /// Work done before a cancellation is kept. Throws an Error if it does not end within longestLength().
    int lengthFor(int radiusExponent, std::int64_t limit, const JobControl& control);

    /// What this machine's memory allows.
    static int longestLength();

    /// From Z_0 = 0 on. Points too small for a double are 0 here.
    std::span<const PlainComplex> points() const { return m_points; }
    ScaledComplex at(int index) const;

private:
    /// |Z / (dZ/dc)| estimates the distance to a nucleus of period `index`.
    struct Approach {
        int index;
        int distanceExponent;
    };

    struct Derivatives {
        /// Moves on to `index`, given the point before it. Returns the slope's exponent.
        int advance(const ScaledComplex& z, int index);

        ScaledComplex slope;         ///< dZ/dc
        double contractionNorm = 1;  ///< |dZ/dZ_1|^2
        int contractionNormExponent = 0;
    };

    void extend(int radiusExponent, int lastIndex, const JobControl& control);
    void makeRoom(int lastIndex, const JobControl& control);
    int nearestPassOfCycle() const;

    BigComplex m_point;
    double m_log2Resolution;
    FixedPointOrbit m_iteration;
    LargeVector<PlainComplex> m_points{PlainComplex()};
    std::map<int, ScaledComplex> m_tinyPoints;
    std::vector<Approach> m_approaches;  ///< Each nearer than those before.
    int m_end = 0;                       ///< Set once the orbit has escaped or found its cycle.

    ScaledComplex m_last;
    Derivatives m_derivatives;
};

}  // namespace farfield

#pragma once

#include <functional>
#include <vector>

#include "core/scattering/integration/quadrature.h"

namespace farfield {

enum class Fidelity {
    Full,
    Rough  ///< For a preview: few points, and fringes only at low q.
};

/// The relative error at which an integral over one distribution aims.
constexpr double quadratureTolerance(Fidelity fidelity) {
    return fidelity == Fidelity::Full ? 2e-6 : 3e-3;
}

/// Smooth distributions wash out all fringes of high order, so the form factor may fade them out itself: between
/// phase - halfWidth and phase + halfWidth. That bounds the number of points, however large q·R is.
struct Fade {
    double phase = HUGE_VAL;
    double halfWidth = 0;
};

/// How finely the form factor must be sampled in a range of q.
struct Resolution {
    Range q;
    Fade fade;
    Bandwidth inSize;  ///< Along a semi-axis. Its logarithmic bound holds along q too.
};

/// Sizes with their weights, as the kernels' SizeTerms.
struct SizeList {
    std::vector<double> fields;
    int count = 0;
    int stride = 0;
};

/// The average over a particle's sizes.
class SizeAverage {
public:
    /// `qMax` is the highest q at which it will be used.
    SizeAverage(const Particle& particle, double qMax, Fidelity fidelity);

    int layers() const { return m_shape == Shape::CoreShell ? 2 : 1; }
    Fidelity fidelity() const { return m_fidelity; }
    bool isContinuous() const;
    /// Sums leave this factor out of F, so that a single contrast only rescales them.
    static double commonContrast(const Particle& particle);

    /// The smallest and largest semi-axis of any layer.
    Range radii() const { return m_radii; }
    /// The errors to allow in interpolating one term, and in integrating it over directions. Both are relative to the
    /// fringes, so they are smaller where minima are deep.
    double interpolationTolerance() const;
    double directionTolerance() const;

    /// `power` is 2 for F² and 1 for F.
    Resolution resolve(Range q, int power = 2) const;
    /// Radians per unit of q.
    double qBandwidth(const Resolution& resolution) const;
    /// Radians per radian as q turns in the plane of two axes, or in any plane.
    double turnBandwidth(const Resolution& resolution, int axis, int otherAxis) const;
    double turnBandwidth(const Resolution& resolution) const;
    /// The axis about which the particle is most nearly symmetric.
    int polarAxis() const;
    /// How much brighter one direction can be than another at this q.
    double dynamicRange(double q) const;

    double count(const Resolution& resolution) const;
    SizeList list(const Resolution& resolution, int power) const;

    double meanVolume() const;
    /// The mean of a function of the outer semi-axes. It may have kinks.
    double mean(const std::function<double(const Vector3&)>& function) const;

    /// Whether both give the same sums.
    bool operator==(const SizeAverage& other) const;

private:
    using Sizes = std::array<double, 4>;

    struct Size {
        Quadrature quadrature;
        double lever = 1;  ///< The most that a semi-axis grows per unit of this size.
        int power = 0;     ///< Of this size in V².
    };

    /// How two semi-axes of a layer can differ.
    struct Anisotropy {
        double difference = 0;
        double ratio = 1;
    };

    /// One way to fade: trust a set of smooth sizes, which damp `damping` radians per e-fold, and not the rest, which
    /// make up to `rest` of a radius.
    struct Damping {
        double damping;
        double rest;
    };

    void measureCorners();
    void findDampings();
    Fade fadeAt(double q) const;
    Bandwidth bandwidthOf(const Size& size, const Resolution& resolution) const;
    double meanWith(const std::function<double(const Vector3&)>& function, double points) const;
    void forEachPoint(const std::vector<Rule>& rules, double negligible,
                      const std::function<void(const Sizes&, double weight)>& visit) const;

    Shape m_shape;
    Fidelity m_fidelity;
    bool m_logarithmic = false;
    std::vector<Size> m_sizes;
    std::array<double, 2> m_contrasts{1, 0};  ///< Outer layer first.
    Range m_radii;
    double m_thinnestShell = HUGE_VAL;
    std::array<Anisotropy, 3> m_anisotropy;  ///< Across each axis.
    std::vector<Damping> m_dampings;
};

}  // namespace farfield

#pragma once

#include <functional>
#include <vector>

#include "core/scattering/integration/quadrature.h"
#include "core/scattering/integration/semi_axis_ranges.h"

namespace farfield {

enum class Fidelity {
    Full,
    Rough  ///< For a preview: few points, and fringes only at low q.
};

/// The relative error at which an integral over one distribution aims.
constexpr double quadratureTolerance(Fidelity fidelity) {
    return fidelity == Fidelity::Full ? 2e-6 : 3e-3;
}

/// Longer lists of sizes are not made.
constexpr double kMostSizes = 8e6;

/// Smooth distributions wash out all fringes of high order, so the form factor may fade them out itself: between
/// phase - halfWidth and phase + halfWidth. That bounds the number of sizes, however large q·R is.
struct Fade {
    double phase = HUGE_VAL;
    double halfWidth = 0;
};

/// How finely the form factor must be sampled in a range of q.
struct Resolution {
    Range q;
    Fade fade;
    Bandwidth inSize;  ///< Of one particle's, along a semi-axis.
    /// Of the size average, in radians per e-fold of q or of a radius. Finite if the sizes wash out fringes.
    double averagedPerLogarithm = HUGE_VAL;
};

/// Sizes with their weights, as the kernels' SizeTerms.
struct SizeList {
    int layers = 1;
    int power = 2;
    int count = 0;
    int stride = 0;
    std::vector<double> fields = {};
};

/// The average over a particle's sizes. `power` is 2 for that of F² and 1 for that of F.
class SizeAverage {
public:
    /// `qMax` is the highest q at which it will be used.
    SizeAverage(const Particle& particle, double qMax, Fidelity fidelity);

    int layers() const { return m_shape == Shape::CoreShell ? 2 : 1; }
    Fidelity fidelity() const { return m_fidelity; }
    bool isDispersed() const;
    bool isContinuous() const { return m_continuousSizes > 0; }
    /// Sums leave this factor out of F, so that a single contrast only rescales them.
    static double commonContrast(const Particle& particle);

    /// The smallest and largest semi-axis of any layer.
    Range radii() const { return m_ranges.radii; }
    double typicalThinnestRadius() const;
    /// Leaves out the last percent of a continuous distribution.
    double typicalLargestRadius() const { return m_typicalLargest; }
    /// The axis about which the particle is most nearly symmetric.
    int polarAxis() const;
    /// How much brighter one direction can be than another at this q.
    double dynamicRange(double q) const;
    /// The errors to allow in interpolating one term, and in integrating it over directions. Both are relative to the
    /// fringes, so they are smaller where minima are deep.
    double interpolationTolerance() const;
    double directionTolerance() const;

    Resolution resolve(Range q, int power = 2) const;
    /// Radians per unit of q.
    double qBandwidth(const Resolution& resolution) const;
    /// Radians per radian as q turns about an axis, or in any way.
    double turnBandwidth(const Resolution& resolution, int axis) const;
    double turnBandwidth(const Resolution& resolution) const;

    /// About the length of the list.
    double count(const Resolution& resolution) const;
    SizeList list(const Resolution& resolution, int power) const;

    /// A triaxial ellipsoid in two steps: flat ones with only the two semi-axes across polarAxis(), and spheroids with
    /// the given equatorial radii. Both lists hold weights as they are, like those for a power of 1.
    Range equatorialRadii() const;
    std::pair<double, double> splitCount(const Resolution& resolution) const;
    SizeList equatorList(const Resolution& resolution, int power) const;
    SizeList spheroidList(const Resolution& resolution, int power, const Rule& equator) const;

    double meanVolume() const;
    /// The mean of a function of the outer semi-axes. It may have kinks.
    double mean(const std::function<double(const Vector3&)>& function) const;

    /// Whether both give the same sums.
    bool operator==(const SizeAverage& other) const;

private:
    using Sizes = std::array<double, 4>;
    using Visit = std::function<void(const Sizes&, double weight)>;

    struct Size {
        Quadrature quadrature;
        int power = 0;     ///< Of this size in V².
        double lever = 1;  ///< How much a semi-axis grows per unit of this size.
    };

    /// A set of smooth lengths damps fringes from `damping` radians per e-fold on. The others make up to `rest` of a
    /// radius.
    struct Damping {
        double damping;
        double rest;
    };

    bool isRatio(std::size_t size) const { return m_shape == Shape::CoreShell && size % 2 == 1; }
    void measureRanges();
    void findDampings();
    Bandwidth bandwidthOf(std::size_t size, const Resolution& resolution) const;
    std::vector<Rule> rulesFor(const Resolution& resolution) const;
    double meanWith(const std::function<double(const Vector3&)>& function, double points) const;
    void forEachPoint(const std::vector<Rule>& rules, double negligible, const Visit& visit) const;

    Shape m_shape;
    Fidelity m_fidelity;
    int m_continuousSizes = 0;
    double m_tolerance = 0;
    bool m_manyFringes = false;
    std::vector<Size> m_sizes;
    std::array<double, 2> m_contrasts{1, 0};  ///< Outer layer first.
    SemiAxisRanges m_ranges;
    double m_typicalLargest = 0;
    std::vector<Damping> m_dampings;
};

}  // namespace farfield

#pragma once

#include "core/scattering/particle.h"

namespace farfield {

class SizeAverage;

/// The Percus-Yevick structure factor of hard spheres. Without them, S is 1.
class StructureFactor {
public:
    StructureFactor() = default;
    StructureFactor(double volumeFraction, double radius, bool beta = false);
    StructureFactor(const Particle& particle, const SizeAverage& sizes);

    bool isActive() const { return m_fraction > 0 && m_radius > 0; }
    /// Whether it applies only to the coherent part, mean(F)².
    bool usesBeta() const { return m_beta && isActive(); }
    double radius() const { return m_radius; }

    double at(double q) const;
    /// Radians per unit of q that follow its peaks from this q upwards.
    double bandwidth(double q) const;

    bool operator==(const StructureFactor&) const = default;

private:
    double m_fraction = 0;
    double m_radius = 0;
    bool m_beta = false;
    std::array<double, 3> m_cubic{};    ///< A, B and C of the direct correlation A + B s + C s³.
    std::array<double, 12> m_series{};  ///< Of its transform, in x².
};

}  // namespace farfield

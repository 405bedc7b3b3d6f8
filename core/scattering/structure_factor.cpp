#include "core/scattering/structure_factor.h"

#include <algorithm>
#include <cmath>

#include "core/scattering/integration/size_average.h"

namespace farfield {
namespace {

/// Below this the closed form cancels, and the series has converged.
constexpr double kSeriesLimit = 2;

enum class RadiusMode { Own, Curvature, Volume, Smallest, Largest };

/// The sphere with the second virial coefficient of the nearest spheroid (Isihara, J. Chem. Phys. 18, 1446).
double curvatureRadius(Vector3 semiAxes) {
    std::ranges::sort(semiAxes);
    const bool oblate = semiAxes[1] - semiAxes[0] > semiAxes[2] - semiAxes[1];
    const double polar = semiAxes[oblate ? 0 : 2];
    const double equatorial = std::sqrt(semiAxes[1] * semiAxes[oblate ? 2 : 0]);
    if (polar * equatorial == 0) return 0;
    const double ratio = std::min(polar, equatorial) / std::max(polar, equatorial);
    const double eccentricity = std::sqrt((1 - ratio) * (1 + ratio));
    if (eccentricity == 0) return polar;
    const double area = 1 + std::asin(eccentricity) / (eccentricity * ratio);
    const double curvature = 1 + ratio * ratio * std::asinh(eccentricity / ratio) / eccentricity;
    return std::cbrt(2 * (0.75 * area * curvature + 1) * polar * equatorial * equatorial) / 2;
}

double effectiveRadius(const Particle& particle, const SizeAverage& sizes) {
    const auto mode = static_cast<RadiusMode>(particle.at("radius_effective_mode").value);
    if (mode == RadiusMode::Own) return particle.at("radius_effective").value;
    return sizes.mean([mode](const Vector3& semiAxes) {
        if (mode == RadiusMode::Curvature) return curvatureRadius(semiAxes);
        if (mode == RadiusMode::Volume) return std::cbrt(semiAxes[0] * semiAxes[1] * semiAxes[2]);
        return mode == RadiusMode::Smallest ? std::ranges::min(semiAxes) : std::ranges::max(semiAxes);
    });
}

}  // namespace

StructureFactor::StructureFactor(double volumeFraction, double radius, bool beta)
    : m_fraction(volumeFraction), m_radius(radius), m_beta(beta) {
    const double voids = std::pow(1 - m_fraction, 4);
    const double a = std::pow(1 + 2 * m_fraction, 2) / voids;
    m_cubic = {a, -6 * m_fraction * std::pow(1 + m_fraction / 2, 2) / voids, m_fraction * a / 2};
    double sincTerm = 1;
    for (std::size_t k = 0; k < m_series.size(); ++k) {
        const double n = 2.0 * k;
        m_series[k] = sincTerm * (m_cubic[0] / (n + 3) + m_cubic[1] / (n + 4) + m_cubic[2] / (n + 6));
        sincTerm /= -(n + 2) * (n + 3);
    }
}

StructureFactor::StructureFactor(const Particle& particle, const SizeAverage& sizes) {
    if (!particle.model().hardSphere) return;
    *this = {particle.at("volfraction").value, effectiveRadius(particle, sizes),
             particle.at("structure_factor_mode").value == 1};
}

double StructureFactor::at(double q) const {
    if (!isActive()) return 1;
    const double x = 2 * std::abs(q) * m_radius;
    const double x2 = x * x;
    double transform = 0;
    if (x < kSeriesLimit) {
        for (auto term = m_series.rbegin(); term != m_series.rend(); ++term) transform = transform * x2 + *term;
    } else {
        const double sine = std::sin(x), cosine = std::cos(x);
        transform = (m_cubic[0] * (sine - x * cosine) * x + m_cubic[1] * (2 * x * sine + (2 - x2) * cosine - 2) +
                     m_cubic[2] * ((4 * x2 - 24) * x * sine - ((x2 - 12) * x2 + 24) * cosine + 24) / x2) /
                    (x2 * x2);
    }
    return 1 / (1 + 24 * m_fraction * transform);
}

double StructureFactor::bandwidth(double q) const {
    if (!isActive()) return 0;
    // 1/S - 1 oscillates with this amplitude, and S has poles as near to the real axis as it is to 1.
    const double x = std::max(2 * q * m_radius, 2 * std::numbers::pi);
    const double amplitude = 24 * m_fraction * (m_cubic[0] + m_cubic[1] + m_cubic[2]) / (x * x);
    if (amplitude < 1e-5) return 0;
    return 2 * m_radius * (1 + std::min(4 / std::pow(1 - m_fraction, 3), 30 * amplitude));
}

}  // namespace farfield

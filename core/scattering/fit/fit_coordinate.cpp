#include "core/scattering/fit/fit_coordinate.h"

#include <algorithm>

namespace farfield {
namespace {

/// A logarithm cannot reach 0, and no model tells this from it.
constexpr double kSmallestSize = 1e-4;
constexpr double kLargestRatio = 100;

}  // namespace

FitCoordinate::FitCoordinate(const FreeVariable& free, const Particle& particle, double longestVisible)
    : m_variable(free.variable), m_kind(particle.table()[free.variable.row].kind) {
    const ParameterInfo& info = particle.table()[free.variable.row];
    const Range limits = m_variable.limits(particle);
    m_bounds = {std::max(free.bounds.low, limits.low), std::min(free.bounds.high, limits.high)};
    if (m_variable.isWidth) {
        m_unit = info.widthSlider().high / 2;
    } else if (m_kind == ParameterKind::Angle) {
        m_unit = 45;
        m_periodic = m_bounds == limits;
    } else if (info.logarithmic && m_kind != ParameterKind::Background) {
        m_logarithmic = true;
        m_capped = std::isinf(m_bounds.high) && m_kind != ParameterKind::Scale;
        const double cap = info.isLength() ? longestVisible : kLargestRatio;
        if (m_capped) m_bounds.high = std::max({cap, 2 * m_variable.get(particle), 2 * m_bounds.low});
    } else {
        m_unit = (info.slider.high - info.slider.low) / 4;
    }
}

double FitCoordinate::coordinateOf(double value) const {
    return m_logarithmic ? std::log(std::max(value, kSmallestSize)) : value / m_unit;
}

Range FitCoordinate::bounds() const {
    return m_periodic ? Range{-HUGE_VAL, HUGE_VAL} : Range{coordinateOf(m_bounds.low), coordinateOf(m_bounds.high)};
}

double FitCoordinate::startFor(const Particle& particle) const {
    double value = m_variable.get(particle);
    if (m_variable.isWidth) {
        value = std::max(value, m_unit / 8);
    } else if (m_kind == ParameterKind::Angle && std::fmod(value, 90) == 0) {
        value += value < m_bounds.high ? 2 : -2;
    } else if (m_logarithmic && value <= kSmallestSize) {
        value = 1;
    }
    return coordinateOf(std::clamp(value, m_bounds.low, m_bounds.high));
}

double FitCoordinate::valueAt(double coordinate) const {
    if (m_periodic) return std::remainder(coordinate * m_unit, 2 * m_bounds.high);
    if (coordinate <= bounds().low && (!m_logarithmic || m_bounds.low > 0)) return m_bounds.low;
    if (coordinate >= bounds().high) return m_bounds.high;
    return std::clamp(m_logarithmic ? std::exp(coordinate) : coordinate * m_unit, m_bounds.low, m_bounds.high);
}

double FitCoordinate::smallStep(double value) const {
    return 3e-4 * (m_logarithmic ? std::max(value, kSmallestSize) : m_unit);
}

double FitCoordinate::uselessUncertainty(double value) const {
    if (m_kind == ParameterKind::Background) return HUGE_VAL;
    if (m_capped && value == m_bounds.high) return 0;
    return m_logarithmic ? value : m_unit;
}

}  // namespace farfield

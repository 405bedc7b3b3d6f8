#pragma once

#include "core/scattering/fit/fit_request.h"

namespace farfield {

/// A free variable as the solver sees it: a number for which 1 is a large step. Lengths and ratios go by their
/// logarithm, and an angle without bounds of its own goes round and round.
class FitCoordinate {
public:
    /// Unless it has a bound, a length stays below `longestVisible` or twice its start. Without that a fit that loses
    /// its way would go to ever larger, slower particles, which the data cannot tell apart.
    FitCoordinate(const FreeVariable& free, const Particle& particle, double longestVisible = HUGE_VAL);

    const Variable& variable() const { return m_variable; }
    ParameterKind kind() const { return m_kind; }
    /// Of the variable, and of the coordinate.
    Range valueBounds() const { return m_bounds; }
    Range bounds() const;

    /// Within the bounds, and off any value at which the model does not depend on it to first order.
    double startFor(const Particle& particle) const;
    double valueAt(double coordinate) const;
    /// A small change of this value.
    double smallStep(double value) const;
    /// An uncertainty above this says nothing about the value.
    double uselessUncertainty(double value) const;

private:
    double coordinateOf(double value) const;

    Variable m_variable;
    ParameterKind m_kind;
    Range m_bounds;
    bool m_logarithmic = false;
    bool m_periodic = false;
    bool m_capped = false;
    double m_unit = 1;
};

}  // namespace farfield

#pragma once

#include <cmath>
#include <functional>
#include <optional>
#include <vector>

#include "core/scattering/particle_text.h"
#include "core/scattering/scattering_request.h"

namespace farfield {

struct FreeVariable {
    Variable variable;
    Range bounds{-HUGE_VAL, HUGE_VAL};  ///< The variable's own limits always hold too.
};

struct FitRequest {
    Particle start;
    std::vector<FreeVariable> free;
    Sampling sampling;
    std::vector<double> intensity;
    std::vector<double> error = {};  ///< One standard deviation, all positive.
    bool errorsAreAssumed = false;   ///< Then uncertainties are scaled to the scatter about the fit.
    bool tryOtherShape = true;       ///< Starts again with prolate and oblate exchanged, if the free sizes allow it.
};

/// Throws an InputError that says why the request cannot be fitted.
void validate(const FitRequest& request);

struct Estimate {
    double value = 0;
    /// One standard deviation, not scaled by χ² unless the errors are assumed. Infinite if it has no effect.
    double uncertainty = 0;
    bool determined = true;  ///< False if the data say nothing useful about it.
    bool atBound = false;
};

/// Two free variables, by their place in the request, that the data can hardly tell apart.
struct Correlation {
    std::size_t first = 0;
    std::size_t second = 0;
    double coefficient = 0;
};

struct FitMinimum {
    Particle particle;
    double reducedChi2 = 0;
    bool converged = true;                               ///< False if the search ran out of steps.
    std::vector<Estimate> estimates = {};                ///< In the order of FitRequest::free.
    std::vector<std::vector<double>> correlations = {};  ///< The whole matrix.

    /// Those of at least 0.95 either way, strongest first.
    std::vector<Correlation> strongCorrelations() const;
};

struct FitResult {
    FitMinimum best;
    std::optional<FitMinimum> otherShape = {};  ///< A different, worse minimum of the opposite shape.
    int evaluations = 0;
    QString device = {};
    double setupMilliseconds = 0;
    double computeMilliseconds = 0;
};

/// Gets each particle that beats all before it on the same points, with its reduced χ², on the fitting thread.
using FitProgress = std::function<void(const Particle& particle, double reducedChi2)>;

/// "prolate", "oblate" or "spherical", by the outer layer's nearest spheroid.
QString shapeClassOf(const Particle& particle);

}  // namespace farfield

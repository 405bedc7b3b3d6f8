#pragma once

#include "core/scattering/fit/fit_coordinate.h"
#include "core/scattering/fit/fit_request.h"
#include "core/scattering/fit/least_squares.h"

namespace farfield {

/// The intensities of several particles. An empty list stands for one that is past the limits.
using ModelFunction = std::function<std::vector<Numbers>(const std::vector<Particle>& particles, const Sampling& at)>;

/// Goes downhill in one request's χ². The intensity is linear in scale and background, so they are solved for at every
/// step. The solver never sees them, and how far off they start does not matter.
class LocalSearch {
public:
    /// Keeps references to all three.
    LocalSearch(const FitRequest& request, const ModelFunction& model, const FitProgress& onImproved);

    /// The best of the candidates, if it is better than the request's start.
    std::optional<Particle> betterStart(const std::vector<Particle>& candidates);
    /// Without estimates. Empty if the model cannot be computed there.
    std::optional<FitMinimum> minimumNear(const Particle& start);
    /// Adds the estimates and their correlations.
    void estimate(FitMinimum& minimum);

private:
    Numbers pointOf(const Particle& particle) const;
    Particle particleAt(Particle particle, const Numbers& point) const;
    std::vector<Numbers> weightedShapes(std::vector<Particle> particles);
    double solveLinearPart(Particle& particle, Numbers& shape) const;
    void announce(const Particle& particle, double chi2);
    std::vector<Numbers> jacobianAt(const Particle& particle);

    const FitRequest& m_request;
    const ModelFunction& m_model;
    const FitProgress& m_onImproved;
    std::vector<FitCoordinate> m_all;
    std::vector<FitCoordinate> m_searched;
    Range m_scales;
    Range m_backgrounds;
    Numbers m_weights;
    Numbers m_data;  ///< Over the errors.
    double m_lowestChi2 = HUGE_VAL;
};

}  // namespace farfield

#pragma once

#include <functional>
#include <vector>

#include "core/scattering/model.h"

namespace farfield {

using Numbers = std::vector<double>;

/// Residuals as a function of coordinates in which 1 is a large step.
struct LeastSquaresProblem {
    /// Several sets at once, so that they can be computed side by side. An empty answer means a point to stay away
    /// from.
    std::function<std::vector<Numbers>(const std::vector<Numbers>& points)> residuals;
    std::size_t residualCount = 0;
    std::vector<Range> bounds;
};

/// Moves `point` to a local minimum of the sum of squares. Returns false if it runs out of steps.
bool minimise(const LeastSquaresProblem& problem, Numbers& point);

struct Covariance {
    Numbers deviations;  ///< Infinite for a column of zeros.
    std::vector<Numbers> correlations;
    /// By what factor the other columns inflate each deviation.
    Numbers inflations;
};

/// Of the coordinates whose Jacobian has these columns.
Covariance covarianceOf(const std::vector<Numbers>& columns);

}  // namespace farfield

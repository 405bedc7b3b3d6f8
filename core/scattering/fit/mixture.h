#pragma once

#include <random>

#include "core/scattering/fit/fit_problem.h"
#include "core/scattering/fit/linear_algebra.h"

namespace farfield {

/// A density from which it is easy to draw: a sum of Student's t distributions, whose tails outlast a Gaussian's.
class Mixture {
public:
    struct Shape {
        Numbers mean;
        SquareMatrix covariance;
    };

    /// Learns the shape of the points by expectation maximisation, with as many parts as their number can bear.
    /// `prior` stands in where they are few, and becomes their overall covariance.
    static Mixture fittedTo(const std::vector<Numbers>& points, SquareMatrix& prior);

    void add(const Shape& shape, double weight);
    Numbers draw(std::mt19937& random) const;
    /// Up to a constant.
    double logDensity(const Numbers& point) const;

private:
    struct Part {
        Numbers mean;
        SquareMatrix factor;
        double weight;
        double logHeight;

        double squaredDistance(const Numbers& point) const;
    };

    std::vector<Part> m_parts;
    double m_totalWeight = 0;
};

}  // namespace farfield

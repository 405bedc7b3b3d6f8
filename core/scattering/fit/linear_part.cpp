#include "core/scattering/fit/linear_part.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace farfield {

LinearPart bestLinearPart(const std::vector<double>& shape, const std::vector<double>& weights,
                          const std::vector<double>& data, Range scales, Range backgrounds) {
    const auto dot = [](const std::vector<double>& a, const std::vector<double>& b) {
        return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0);
    };
    const double ss = dot(shape, shape), sw = dot(shape, weights), ww = dot(weights, weights);
    const double sd = dot(shape, data), wd = dot(weights, data);
    const auto within = [](double value, Range range) {
        return std::clamp(std::isfinite(value) ? value : 0, range.low, range.high);
    };
    // If the free optimum is out of bounds in either, the best point has one of them on the bound that it crossed.
    const double freeScale = (sd * ww - sw * wd) / (ss * ww - sw * sw);
    const double background = within((wd - within(freeScale, scales) * sw) / ww, backgrounds);
    return {within((sd - background * sw) / ss, scales), background};
}

}  // namespace farfield

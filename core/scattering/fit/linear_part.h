#pragma once

#include <vector>

#include "core/scattering/model.h"

namespace farfield {

struct LinearPart {
    double scale;
    double background;
};

/// What brings scale · shape + background · weights closest to `data`, within the bounds.
LinearPart bestLinearPart(const std::vector<double>& shape, const std::vector<double>& weights,
                          const std::vector<double>& data, Range scales, Range backgrounds);

}  // namespace farfield

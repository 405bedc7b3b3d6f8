#pragma once

#include "gpu/fractal/layout.h"

namespace farfield::layout {

#include "shaders/fractal/formula/layout.h"

}  // namespace farfield::layout

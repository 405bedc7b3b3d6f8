#pragma once

namespace farfield {

#include "shaders/scattering/arguments.h"

}  // namespace farfield

#pragma once

#include <QStringList>

#include "core/scattering/workbench/scattering_state.h"

namespace farfield {

/// The first is what a new workspace shows.
QStringList presetTitles();

/// Replaces the particle, and brings it into view unless there are data.
void applyPreset(ScatteringState& state, int index);

}  // namespace farfield

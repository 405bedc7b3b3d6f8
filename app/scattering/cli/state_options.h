#pragma once

#include "app/scattering/cli/data_options.h"
#include "core/scattering/workbench/scene.h"

namespace farfield {

class Command;

/// What happens if a saved workspace names a data file that is gone.
enum class MissingData { AreRefused, AreLeftOut };

/// The options that `scatter` and `fit` share: the model, the data's columns, the selection and the figure's look.
void addStateOptions(Command& command);

/// From the files among the positional arguments, in any order: a saved workspace or figure, SasView's parameters, and
/// measured data, which replace the workspace's. Then the options and the PARAMETER=VALUE arguments.
ScatteringState stateFromOptions(const Command& command, MissingData missingData = MissingData::AreRefused);

/// The points of one data set, with their resolution.
std::shared_ptr<const LoadedData> loadPositions(const Command& command, const QString& path);

/// Numbers between colons, as many as `form` shows, such as "QMIN:QMAX".
std::vector<double> numbersOf(const Command& command, const QString& option, const QString& form);

/// A figure or a table, as the extension says.
void writeScene(Command& command, const QString& path, const ScatteringScene& scene);

}  // namespace farfield

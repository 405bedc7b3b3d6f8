#pragma once

#include "core/scattering/workbench/scene.h"

namespace farfield {

class Command;

constexpr int kMostArguments = 1000;

/// The options that `scatter` and `fit` share: the model, the data's columns, the selection and the figure's look.
void addStateOptions(Command& command);

/// From the FILE among the positional arguments, which may be a saved workspace or figure, SasView's parameters or
/// measured data; then the options and the PARAMETER=VALUE arguments.
ScatteringState stateFromOptions(const Command& command);

/// Reads the data as the options say, and prints what was guessed or left out.
std::shared_ptr<const LoadedData> loadData(const Command& command, const QString& path, bool positionsOnly);

/// Numbers between colons, as many as `form` shows, such as "QMIN:QMAX".
std::vector<double> numbersOf(const Command& command, const QString& option, const QString& form);

/// A figure or a table, as the extension says.
void writeScene(Command& command, const QString& path, const ScatteringScene& scene);

}  // namespace farfield

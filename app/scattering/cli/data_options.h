#pragma once

#include "core/scattering/workbench/loaded_data.h"

namespace farfield {

class Command;

/// --data-set, --columns, --q-unit and --intensity-unit.
void addDataOptions(Command& command);

/// The data set that the options ask for, with its columns taken as they say.
DataSource chosenSource(const Command& command, const QString& path);

/// To standard error, so that nothing is left out or guessed in silence.
void printNotes(const QString& path, const QStringList& notes);

/// The half of `farfield convert` that reads measured data.
void convertMeasurement(Command& command, const QString& path);

}  // namespace farfield

#pragma once

#include <QVariantMap>

#include "core/document.h"
#include "core/job_control.h"
#include "core/scattering/workbench/scattering_state.h"

namespace farfield {

/// A saved file holds data of up to so many numbers, and the path of larger data.
constexpr std::size_t kMostEmbeddedValues = 5'000'000;

/// The table of a Document whose workspace is "scattering".
QVariantMap toTable(const ScatteringState& state, std::size_t mostEmbeddedValues = kMostEmbeddedValues);

/// Throws an InputError that names what is wrong.
ScatteringState stateFrom(const Table& table, const JobControl& control = {});

/// Its part "data" alone.
std::shared_ptr<const LoadedData> dataFrom(const Table& table, const JobControl& control = {});
/// False if its data are large, or in a file of their own.
bool isQuickToRead(const Table& table);

/// The spellings in files and on the command line, in the order of their enumerations.
const QStringList& cutKindNames();
const QStringList& curveViewNames();

}  // namespace farfield

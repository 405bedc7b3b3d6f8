#pragma once

#include <QVariantMap>

#include "core/document.h"
#include "core/scattering/workbench/scattering_state.h"

namespace farfield {

/// A saved file holds data of up to so many numbers, and the path of larger data.
constexpr std::size_t kMostEmbeddedValues = 5'000'000;

/// The table of a Document whose workspace is "scattering".
QVariantMap toTable(const ScatteringState& state, std::size_t mostEmbeddedValues = kMostEmbeddedValues);

/// Throws an InputError that names what is wrong.
ScatteringState stateFrom(const Table& table);

std::size_t valueCount(const LoadedData& data);

/// The spellings in files and on the command line, in the order of their enumerations.
const QStringList& cutKindNames();
const QStringList& curveViewNames();

}  // namespace farfield

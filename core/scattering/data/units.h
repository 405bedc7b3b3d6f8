#pragma once

#include <QString>
#include <QStringList>
#include <optional>

namespace farfield {

/// The length, in Å, whose reciprocal `unit` names: 10 for "1/nm", "nm^-1" or "nm⁻¹". Empty for anything else.
std::optional<double> reciprocalLength(const QString& unit);

/// What users are offered; the first of each is Farfield's own.
const QStringList& qUnitNames();
const QStringList& intensityUnitNames();

}  // namespace farfield

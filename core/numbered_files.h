#pragma once

#include <QString>

namespace farfield {

/// zoom.png becomes zoom-000012.png.
QString numberedPath(const QString& path, int number);

/// Whether an earlier run has written this picture, which holds `comment`. Nobody was asked about replacing a numbered
/// file, so for any other this throws an InputError.
bool isWrittenAlready(const QString& path, const QString& comment);

}  // namespace farfield

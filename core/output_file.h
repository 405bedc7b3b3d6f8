#pragma once

#include <QString>
#include <functional>

class QIODevice;

namespace farfield {

/// Writes a file whole or not at all: if `write` throws or the disk fails, an existing file stays as it was.
/// The device has no buffer, and throws an Error from any write that fails.
void writeWholeFile(const QString& path, const std::function<void(QIODevice&)>& write);

/// Throws the InputError that writeWholeFile would, so that a long job is refused before it starts.
void requireWritable(const QString& path);

}  // namespace farfield

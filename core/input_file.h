#pragma once

#include <QString>

#include "core/error.h"

class QIODevice;

namespace farfield {

constexpr qint64 kMostTextFileBytes = 64 << 20;

/// Whether `path` ends in one of these extensions, given without their dot, in any letter case.
bool hasExtension(const QString& path, const QStringList& extensions);

/// From now on, requireNotAnOutput() refuses these. Call it before any other thread starts.
void declareOutputs(const QStringList& paths);
/// Throws an InputError if writing a declared output would destroy this input, also through a link.
void requireNotAnOutput(const QString& input);

/// A text file's contents; of a PNG or JPEG picture, the comment in which fractal programs keep its settings.
QString readTextOrPictureComment(const QString& path);
QString readTextOrPictureComment(QIODevice& file);

/// Runs `read`, and puts the file's name before the message of an InputError from it.
template <class Read>
auto namingFile(const QString& path, const Read& read) {
    try {
        return read();
    } catch (const InputError& error) {
        throw InputError(path + ": " + error.message());
    }
}

}  // namespace farfield

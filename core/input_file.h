#pragma once

#include <QString>

#include "core/error.h"

class QIODevice;

namespace farfield {

constexpr qint64 kMostTextFileBytes = 64 << 20;
/// Holds the text of an EXR picture of ours.
inline constexpr const char* kExrViewAttribute = "Farfield";

/// Whether `path` ends in one of these extensions, given without their dot, in any letter case.
bool hasExtension(const QString& path, const QStringList& extensions);

/// Throws an InputError that names the program, for a kind of file that people may try and Farfield does not read.
void refuseForeignFile(const QString& path);

/// From now on, requireNotAnOutput() refuses these. Call it before any other thread starts.
void declareOutputs(const QStringList& paths);
/// Throws an InputError if writing a declared output would destroy this input, also through a link.
void requireNotAnOutput(const QString& input);

/// A text file's contents; of a PNG, JPEG or EXR picture, the comment in which fractal programs keep its settings.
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

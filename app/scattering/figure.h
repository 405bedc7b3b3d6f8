#pragma once

#include <QString>
#include <functional>

namespace farfield {

struct Frame;

bool isFigureFile(const QString& path);

/// Draws the frame's subject for print, as a PNG that holds its state or as a PDF. Drawing needs the GUI thread; the
/// returned function writes the file, on any thread.
std::function<void()> drawFigure(const QString& path, const Frame& frame);

}  // namespace farfield

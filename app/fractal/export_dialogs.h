#pragma once

#include <optional>

#include "gpu/fractal/video_export.h"

class QWidget;

namespace farfield {

/// Each takes the scene as the canvas frames it, and returns one that shows all of that; nothing if the user cancels.
std::optional<Scene> askPictureSettings(QWidget* parent, const Scene& framed);
std::optional<VideoExport> askVideoSettings(QWidget* parent, const Scene& framed);

}  // namespace farfield

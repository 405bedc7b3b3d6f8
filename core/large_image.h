#pragma once

#include <QImage>

#include "core/large_memory.h"

namespace farfield {

/// An uninitialised RGB32 image in memory that is quick to touch first.
inline QImage largeImage(QSize size) {
    using Owner = std::shared_ptr<void>;
    auto* owner = new Owner(allocateLarge(sizeof(QRgb) * size.width() * size.height()));
    const auto release = [](void* held) { delete static_cast<Owner*>(held); };
    return {static_cast<uchar*>(owner->get()), size.width(), size.height(), QImage::Format_RGB32, release, owner};
}

}  // namespace farfield

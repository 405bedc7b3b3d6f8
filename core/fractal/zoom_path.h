#pragma once

#include <QImage>
#include <vector>

#include "core/fractal/viewport.h"

namespace farfield {

/// The frames of a zoom from the whole set to a view, and the keyframes from which they are all resampled.
class ZoomPath {
public:
    /// `target` is the last frame. The speed is steady, but for a gentle start and end.
    ZoomPath(Viewport target, QSize size, int frameCount, int framesPerSecond);

    /// A comfortable length for a zoom to `target`.
    static double defaultSeconds(const Viewport& target);

    int frameCount() const { return int(m_octaves.size()); }
    Viewport viewAt(int frame) const;

    /// Keyframes are frames, the first and last among them, at most a factor of two apart unless they are neighbours.
    int keyCount() const { return int(m_keyFrames.size()); }
    /// For keyCount(), frameCount().
    int frameOfKey(int key) const { return key < keyCount() ? m_keyFrames[key] : frameCount(); }
    /// Large enough that no frame has to enlarge it.
    QSize sizeOfKey(int key) const;

    /// A frame from the pictures of the keys before and after it. The later fades in over the earlier, so that nothing
    /// jumps where keys change. A frame that is a key needs no `next`.
    QImage compose(int frame, int key, const QImage& picture, const QImage& next) const;

private:
    Viewport m_target;
    QSize m_size;
    /// By frame: log2 of its zoom over the target's.
    std::vector<double> m_octaves;
    std::vector<int> m_keyFrames;
};

}  // namespace farfield

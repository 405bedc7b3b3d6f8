#pragma once

#include "core/fractal/scene.h"
#include "gpu/fractal/fractal_renderer.h"

namespace farfield {

constexpr int kMostVideoSide = 8192;
constexpr int kMostFramesPerSecond = 240;
constexpr double kMostVideoSeconds = 36'000;

/// A zoom from the whole set to a scene.
struct VideoExport {
    Scene scene;
    double seconds = 10;
    int framesPerSecond = 30;
    QString path;
    /// This run makes the parts whose number leaves the remainder `shard` on division by `shardCount`.
    int shard = 0;
    int shardCount = 1;
};

struct VideoReport {
    RenderResult rendering;
    int frames = 0;
    int keyframes = 0;
    /// Above 0 when other shards have yet to finish; the last one writes the video.
    int partsMissing = 0;
};

/// Even, and within the limit.
QSize nearestVideoSize(QSize size);

/// Makes the video in parts of a few seconds, in the folder `path`.parts, and joins them. Parts that an earlier run of
/// the same video left there are not made again.
VideoReport exportVideo(ComputeContext& context, const VideoExport& job, const JobControl& control = {});

}  // namespace farfield

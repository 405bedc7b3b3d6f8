#include "core/fractal/zoom_path.h"

#include <algorithm>
#include <cmath>

#include "core/fractal/overlay.h"

namespace farfield {
namespace {

/// log2 of the zoom at which a picture about the target's centre holds the whole set.
double wholeSetOctave(Viewport view, QSize size) {
    view.zoom = 1;
    double reach = 0;
    for (const BigComplex& corner : {BigComplex{-2.1, 0}, {-0.15, 1.25}, {-0.15, -1.25}, {0.6, 0.7}, {0.6, -0.7}}) {
        const QPointF position = view.positionOf(corner, size);
        reach = std::max(
            {reach, std::abs(2 * position.x() / size.width() - 1), std::abs(2 * position.y() / size.height() - 1)});
    }
    return std::log2(std::max(1 / reach, 2 * kLeastZoom));
}

}  // namespace

ZoomPath::ZoomPath(Viewport target, QSize size, int frameCount, int framesPerSecond)
    : m_target(std::move(target)), m_size(size), m_octaves(frameCount) {
    const double easeFrames = std::min(1.5 * framesPerSecond, frameCount / 4.0);
    for (int frame = frameCount - 2; frame >= 0; --frame) {
        const double fromAnEnd = std::min(frame + 0.5, frameCount - 1.5 - frame);
        m_octaves[frame] = m_octaves[frame + 1] - smoothStep(fromAnEnd / easeFrames);
    }
    const double depth = std::max(m_target.zoom.log2() - wholeSetOctave(m_target, size), 0.0);
    const double perStep = frameCount > 1 ? depth / -m_octaves.front() : 0;
    for (double& octave : m_octaves) octave *= perStep;

    m_keyFrames = {0};
    for (int frame = 1; frame < frameCount; ++frame) {
        if (frame + 1 == frameCount || m_octaves[frame + 1] - m_octaves[m_keyFrames.back()] > 1)
            m_keyFrames.push_back(frame);
    }
}

double ZoomPath::defaultSeconds(const Viewport& target) {
    constexpr double kOctavesPerSecond = 2;
    return 3 + std::ceil(std::max(target.zoom.log2(), 0.0) / kOctavesPerSecond);
}

Viewport ZoomPath::viewAt(int frame) const {
    Viewport view = m_target;
    view.zoom = m_target.zoom * BigReal::exp2(m_octaves[frame]);
    return view;
}

QSize ZoomPath::sizeOfKey(int key) const {
    const double growth = std::exp2(m_octaves[frameOfKey(key + 1) - 1] - m_octaves[frameOfKey(key)]);
    const int height = int(std::lround(m_size.height() * growth));
    return {int(std::ceil(double(m_size.width()) * height / m_size.height())), height};
}

QImage ZoomPath::compose(int frame, int key, const QImage& picture, const QImage& next) const {
    const double sinceKey = m_octaves[frame] - m_octaves[frameOfKey(key)];
    if (sinceKey == 0 && picture.size() == m_size) return picture;
    QImage image(m_size, QImage::Format_RGB32);
    image.fill(Qt::black);
    overlay(image, picture, std::exp2(sinceKey), 1, 0.1);
    if (sinceKey == 0) return image;
    const double untilNext = m_octaves[frameOfKey(key + 1)] - m_octaves[frame];
    const double progress = sinceKey / (sinceKey + untilNext);
    overlay(image, next, std::exp2(-untilNext), progress, 0.1 + (1 - progress) * m_size.height() / 4);
    return image;
}

}  // namespace farfield

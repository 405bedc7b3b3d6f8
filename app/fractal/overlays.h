#pragma once

#include <QFrame>
#include <QImage>

#include "gpu/worker.h"

namespace farfield {

class FractalCanvas;
class SceneModel;

/// Explains the mouse along the bottom of the canvas, until the view moves.
class MouseHint : public QFrame {
public:
    MouseHint(FractalCanvas& canvas, SceneModel& model);

    void toggle();

private:
    SceneModel& m_model;
    QMetaObject::Connection m_dismissal;
};

/// The Julia set of the point under the pointer, in a corner of the canvas. It works only while it is shown.
class JuliaInset : public QWidget {
public:
    JuliaInset(FractalCanvas& canvas, SceneModel& model);

protected:
    void paintEvent(QPaintEvent* event) override;
    void showEvent(QShowEvent* event) override;

private:
    void refresh();

    FractalCanvas& m_canvas;
    QImage m_image;
    bool m_isStale = false;
    Worker m_worker;
};

}  // namespace farfield

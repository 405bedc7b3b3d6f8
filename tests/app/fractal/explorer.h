#pragma once

#include <QApplication>
#include <QMenu>
#include <QTest>
#include <QWheelEvent>

#include "app/fractal/fractal_canvas.h"
#include "app/fractal/fractal_workspace.h"
#include "app/window/main_window.h"

namespace farfield {

/// The real window on its fractal workspace, and a user's hands.
struct Explorer {
    explicit Explorer(QSize canvasSize = {480, 400}, const QString& dataFolder = {}, const QString& device = "cpu")
        : window(dataFolder, device),
          workspace(static_cast<FractalWorkspace&>(window.showWorkspace(kFractalWorkspace))),
          canvas(workspace.canvas()),
          live(canvas.live()) {
        canvas.setFixedSize(canvasSize);
        window.resize(canvasSize);
        window.show();
        window.activateWindow();
        if (!QTest::qWaitForWindowActive(&window)) qFatal("the window did not open");
        canvas.setFocus();
    }

    const Scene& scene() const { return workspace.model().scene(); }
    const Viewport& view() const { return scene().view; }
    const QImage& picture() const { return live.frame().pictures.front().image; }

    /// Until the first sample is on the screen.
    [[nodiscard]] bool settle() const {
        return QTest::qWaitFor(
            [this] { return !window.hasBackgroundJobs() && live.isCurrent() && !canvas.isAnimating(); }, 60'000);
    }
    /// Until all samples are.
    [[nodiscard]] bool rest() const {
        return settle() && QTest::qWaitFor([this] { return !live.isBusy(); }, 60'000);
    }

    void wheel(QPointF position, double notches, Qt::KeyboardModifiers modifiers = {}) const {
        QWheelEvent event(position, canvas.mapToGlobal(position), {}, {0, int(120 * notches)}, {}, modifiers,
                          Qt::NoScrollPhase, false);
        QApplication::sendEvent(&canvas, &event);
    }

    void drag(QPoint from, QPoint to, Qt::KeyboardModifiers modifiers = {}) const {
        QTest::mousePress(&canvas, Qt::LeftButton, modifiers, from);
        for (const QPointF position : {QPointF(from + to) / 2, QPointF(to)}) {
            QMouseEvent event(QEvent::MouseMove, position, canvas.mapToGlobal(position), Qt::NoButton, Qt::LeftButton,
                              modifiers);
            QApplication::sendEvent(&canvas, &event);
        }
        QTest::mouseRelease(&canvas, Qt::LeftButton, modifiers, to);
    }

    void click(QPoint position) const { QTest::mouseClick(&canvas, Qt::LeftButton, {}, position); }
    void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {}) const { QTest::keyClick(&canvas, key, modifiers); }

    void choose(const QString& menuText) const {
        for (QAction* action : window.findChildren<QAction*>()) {
            if (action->iconText().startsWith(menuText)) return action->trigger();
        }
        qFatal("no menu has %s", qPrintable(menuText));
    }

    MainWindow window;
    FractalWorkspace& workspace;
    FractalCanvas& canvas;
    LiveView& live;
};

}  // namespace farfield

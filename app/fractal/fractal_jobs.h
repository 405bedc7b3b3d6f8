#pragma once

#include <QObject>
#include <QPointF>
#include <functional>

namespace farfield {

class FractalCanvas;
class SceneModel;
class Shell;
struct Import;
struct JobControl;
struct Scene;

/// What the workspace does in the background, beside the live view: files, exports, searches and checks.
class FractalJobs : public QObject {
    Q_OBJECT

public:
    FractalJobs(SceneModel& model, FractalCanvas& canvas, Shell& shell)
        : m_model(model), m_canvas(canvas), m_shell(shell) {}

    void openFile(const QString& path);
    void openText(const QString& text);

    void exportPicture();
    void exportCounts();
    void exportLocation();
    void exportVideo();

    /// Goes `share` of the way to the minibrot near a position on the canvas.
    void findMinibrot(QPointF position, double share);
    /// Returns whether one was running.
    bool cancelSearch();
    void verifyView();

private:
    void apply(const Import& import);
    /// `write` runs on a thread of its own.
    void runExport(const QString& path, const std::function<void(const JobControl&)>& write);
    void exportPixels(const QString& path, const Scene& scene);
    QString suggestedName(const QString& extension) const;

    SceneModel& m_model;
    FractalCanvas& m_canvas;
    Shell& m_shell;
    std::function<bool()> m_cancelSearch;
};

}  // namespace farfield

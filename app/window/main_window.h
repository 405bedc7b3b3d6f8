#pragma once

#include <QMainWindow>
#include <QSet>
#include <QTimer>
#include <vector>

#include "app/window/session_store.h"
#include "app/window/workspace.h"
#include "gpu/compute_context.h"

class QStackedWidget;
class QTabBar;

namespace farfield {

class Banner;
class DevicePicker;

class MainWindow final : public QMainWindow, public Shell {
    Q_OBJECT

public:
    /// The session lives in `dataFolder`; with none, nothing is remembered.
    explicit MainWindow(const QString& dataFolder = {}, const QString& device = "auto");
    ~MainWindow() override;

    /// Makes the workspace of that key the current one.
    Workspace& showWorkspace(const QString& key);
    /// Opens any file in the workspace that it belongs to, in the background.
    void open(const QString& path);

    QString bannerMessage() const;
    bool hasBackgroundJobs() const { return !m_jobs.empty(); }

    ComputeContext& context() override { return m_context; }
    QString dataFolder() const override { return m_sessions.folder(); }
    void showNotice(const QString& message) override;
    void showError(const QString& message) override;
    void showStatus(const QString& message) override;
    void watch(Worker& worker) override;
    std::function<bool()> runInBackground(const QString& title, Worker::Job job) override;
    QString askSavePath(const QString& title, const QStringList& filters, const QString& suggestedName) override;

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void createActions();
    void activate(int index);
    void rebuildMenus();
    void updateUndoActions();
    void chooseDevice(const QString& choice);
    void askToOpen();
    void askToSave();
    void saveSessions();
    bool endJob(Worker* worker);
    Workspace& current() const;

    SessionStore m_sessions;
    ComputeContext m_context;
    QTabBar* m_tabs;
    QStackedWidget* m_pages;
    Banner* m_banner;
    DevicePicker* m_devicePicker;
    std::vector<Workspace*> m_workspaces;  ///< By type; null until first shown.
    std::vector<Worker*> m_jobs;
    QSet<int> m_unsaved;
    QTimer m_saveTimer;
    QString m_lastFolder;

    QMenu* m_fileMenu = nullptr;
    QMenu* m_editMenu = nullptr;
    QMenu* m_windowMenu = nullptr;
    QAction* m_open = nullptr;
    QAction* m_save = nullptr;
    QAction* m_quit = nullptr;
    QAction* m_undo = nullptr;
    QAction* m_redo = nullptr;
};

}  // namespace farfield

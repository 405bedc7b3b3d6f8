#pragma once

#include <QThreadPool>
#include <QTimer>
#include <vector>

#include "gpu/worker.h"

class QStatusBar;

namespace farfield {

/// What the window does off its own thread. Shell describes watch(), run(), runExport() and store().
class BackgroundJobs : public QObject {
    Q_OBJECT

public:
    explicit BackgroundJobs(QStatusBar& statusBar);

    void watch(Worker& worker);
    std::function<bool()> run(const QString& title, Worker::Job job);
    void runExport(const QString& path, Worker::Job job);
    void store(const std::function<void()>& write, const std::function<void()>& then = {});

    bool isBusy() const { return !m_running.empty() || m_storing > 0; }
    /// The names of the files that are being exported.
    QStringList runningExports() const;
    void waitUntilStored() { m_disk.waitForDone(); }
    /// Both cancel what run() has started; the second also waits for it.
    void cancelAll();
    void endAll();

signals:
    void failed(const QString& message);

private:
    struct Running {
        Worker* worker;
        QString exportName;  ///< Empty for other jobs.
    };

    /// Each returns whether it was running.
    bool forget(Worker* worker);
    bool cancel(Worker* worker);

    QStatusBar& m_statusBar;
    std::vector<Running> m_running;
    int m_storing = 0;
    QThreadPool m_disk;
    QTimer m_rest;
};

}  // namespace farfield

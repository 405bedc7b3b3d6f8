#pragma once

#include <QThreadPool>
#include <QTimer>
#include <vector>

#include "gpu/worker.h"

class QStatusBar;

namespace farfield {

/// What the window does off its own thread. Shell describes watch(), run() and store().
class BackgroundJobs : public QObject {
    Q_OBJECT

public:
    explicit BackgroundJobs(QStatusBar& statusBar);

    void watch(Worker& worker);
    std::function<bool()> run(const QString& title, Worker::Job job);
    void store(const std::function<void()>& write, const std::function<void()>& then = {});

    bool isBusy() const { return !m_running.empty() || m_storing > 0; }
    void waitUntilStored() { m_disk.waitForDone(); }
    /// Both cancel what run() has started; the second also waits for it.
    void cancelAll();
    void endAll();

signals:
    void failed(const QString& message);

private:
    bool cancel(Worker* worker);

    QStatusBar& m_statusBar;
    std::vector<Worker*> m_running;
    int m_storing = 0;
    QThreadPool m_disk;
    QTimer m_rest;
};

}  // namespace farfield

#pragma once

#include <QTimer>
#include <QWidget>

class QLabel;
class QProgressBar;

namespace farfield {

class Worker;

/// A worker's stage and progress, for the status bar. Jobs that end quickly never show.
class JobIndicator : public QWidget {
public:
    /// With `onCancel`, it has a cancel button.
    JobIndicator(Worker& worker, QString title, const std::function<void()>& onCancel = {});

private:
    void refresh();

    Worker& m_worker;
    QString m_title;
    QLabel* m_label;
    QProgressBar* m_bar;
    QTimer m_timer;
};

}  // namespace farfield

#include "app/window/job_indicator.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QProgressBar>
#include <QToolButton>

#include "gpu/worker.h"

namespace farfield {

JobIndicator::JobIndicator(Worker& worker, QString title, const std::function<void()>& onCancel)
    : m_worker(worker),
      m_title(std::move(title)),
      m_label(new QLabel(m_title.isEmpty() ? tr("Preparing") : m_title)),
      m_bar(new QProgressBar) {
    constexpr int kSteps = 1000;
    setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Preferred);
    m_label->setTextFormat(Qt::PlainText);
    m_bar->setFixedSize(110, 10);
    m_bar->setTextVisible(false);
    m_bar->setRange(0, 0);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(6, 0, 6, 0);
    layout->addWidget(m_label);
    layout->addWidget(m_bar);
    if (onCancel) {
        auto* cancel = new QToolButton;
        // As high as the device picker, or the status bar would grow and resize the picture.
        cancel->setAutoRaise(true);
        cancel->setObjectName("cancelJob");
        cancel->setText(tr("Cancel"));
        connect(cancel, &QToolButton::clicked, this, onCancel);
        layout->addWidget(cancel);
    }
    hide();

    connect(&m_timer, &QTimer::timeout, this, &JobIndicator::refresh);
    connect(&worker, &Worker::progressed, this, [this](const QString& stage, double fraction) {
        m_label->setText(m_title.isEmpty() ? stage : m_title + ": " + stage.left(1).toLower() + stage.mid(1));
        m_bar->setRange(0, fraction < 0 ? 0 : kSteps);
        m_bar->setValue(int(fraction * kSteps));
        if (!m_timer.isActive()) m_timer.start();
    });
    connect(&worker, &Worker::finished, this, &JobIndicator::refresh);
    connect(&worker, &QObject::destroyed, &m_timer, &QTimer::stop);
    m_timer.start(300);
}

void JobIndicator::refresh() {
    setVisible(m_worker.isBusy());
    if (!m_worker.isBusy()) m_timer.stop();
}

}  // namespace farfield

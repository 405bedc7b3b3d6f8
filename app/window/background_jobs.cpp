#include "app/window/background_jobs.h"

#include <QFileInfo>
#include <QPointer>
#include <QStatusBar>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "app/window/job_indicator.h"

namespace farfield {
namespace {

/// glibc keeps the peak of every thread's heap, which over hours adds up to hundreds of megabytes. It can trim only the
/// main heap fully, so later threads share that.
void shareOneHeap() {
#ifdef __GLIBC__
    mallopt(M_ARENA_MAX, 1);
#endif
}

void returnFreeMemory() {
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

}  // namespace

BackgroundJobs::BackgroundJobs(QStatusBar& statusBar) : m_statusBar(statusBar) {
    shareOneHeap();
    m_disk.setMaxThreadCount(1);
    m_rest.setSingleShot(true);
    m_rest.setInterval(10'000);
    connect(&m_rest, &QTimer::timeout, this, [this] { m_disk.start(returnFreeMemory); });
}

void BackgroundJobs::watch(Worker& worker) {
    m_statusBar.insertPermanentWidget(0, new JobIndicator(worker, {}));
    connect(&worker, &Worker::failed, this, &BackgroundJobs::failed);
    connect(&worker, &Worker::finished, &m_rest, qOverload<>(&QTimer::start));
}

std::function<bool()> BackgroundJobs::run(const QString& title, Worker::Job job) {
    auto* worker = new Worker(this);
    m_running.push_back({worker, {}});
    const auto cancelThis = [this, worker = QPointer(worker)] { return cancel(worker); };
    auto* indicator = new JobIndicator(*worker, title, cancelThis);
    m_statusBar.insertPermanentWidget(0, indicator);
    const auto retire = [this, worker, indicator] {
        forget(worker);
        indicator->deleteLater();
        worker->deleteLater();
        m_rest.start();
    };
    connect(worker, &Worker::failed, this, &BackgroundJobs::failed);
    connect(worker, &Worker::failed, this, retire);
    connect(worker, &Worker::finished, this, retire);
    worker->submit(std::move(job));
    return cancelThis;
}

void BackgroundJobs::runExport(const QString& path, Worker::Job job) {
    const QString name = QFileInfo(path).fileName();
    run(name, std::move(job));
    m_running.back().exportName = name;
}

QStringList BackgroundJobs::runningExports() const {
    QStringList names;
    for (const Running& job : m_running) {
        if (!job.exportName.isEmpty()) names << job.exportName;
    }
    return names;
}

bool BackgroundJobs::forget(Worker* worker) {
    return std::erase_if(m_running, [worker](const Running& job) { return job.worker == worker; }) > 0;
}

bool BackgroundJobs::cancel(Worker* worker) {
    if (!forget(worker)) return false;
    // Deleting the worker would wait for the job, which may be deep in a driver. An empty job ends after it.
    worker->submit([](const JobControl&, const Worker::Deliver&) {});
    return true;
}

void BackgroundJobs::cancelAll() {
    while (!m_running.empty()) cancel(m_running.back().worker);
}

void BackgroundJobs::store(const std::function<void()>& write, const std::function<void()>& then) {
    ++m_storing;
    m_disk.start([this, write, then] {
        std::function<void()> outcome = then;
        try {
            write();
        } catch (const std::exception& error) {
            outcome = [this, message = QString::fromUtf8(error.what())] { emit failed(message); };
        }
        QMetaObject::invokeMethod(this, [this, outcome] {
            --m_storing;
            if (outcome) outcome();
        });
    });
}

void BackgroundJobs::endAll() {
    cancelAll();
    qDeleteAll(findChildren<Worker*>());
}

}  // namespace farfield

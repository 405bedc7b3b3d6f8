#include "gpu/worker.h"

#include <unistd.h>

#include <atomic>
#include <optional>
#include <tuple>

#include "core/stopwatch.h"

namespace farfield {
namespace {

/// With every core computing, the GUI thread and the display server would each wait milliseconds for their turn.
/// Qt's thread priorities do nothing on Linux, but there niceness is a thread's own, and passes to those that it
/// starts.
void giveWayToTheWindow() {
#ifdef Q_OS_LINUX
    std::ignore = nice(5);
#endif
}

}  // namespace

Worker::Worker(QObject* parent) : QObject(parent), m_thread([this](const std::stop_token& quit) { serve(quit); }) {}

Worker::~Worker() {
    cancel();
}

std::uint64_t Worker::submit(Job job) {
    replaceJob(std::move(job));
    return m_newest;
}

void Worker::cancel() {
    replaceJob({});
}

void Worker::replaceJob(Job job) {
    m_busy = bool(job);
    const std::scoped_lock lock(m_mutex);
    ++m_newest;
    m_stop.request_stop();
    m_stop = {};
    m_pending = std::move(job);
    m_wake.notify_one();
}

void Worker::serve(const std::stop_token& quit) {
    giveWayToTheWindow();
    std::unique_lock lock(m_mutex);
    while (m_wake.wait(lock, quit, [this] { return bool(m_pending); })) {
        Job job = std::exchange(m_pending, {});
        const std::uint64_t number = m_newest;
        const std::stop_token stop = m_stop.get_token();
        lock.unlock();
        runJob(job, number, stop);
        job = {};
        lock.lock();
    }
}

void Worker::runJob(const Job& job, std::uint64_t number, const std::stop_token& stop) {
    const Deliver deliver = [this, number](std::function<void()> action) {
        QMetaObject::invokeMethod(
            this,
            [this, number, action = std::move(action)] {
                if (number == m_newest) action();
            },
            Qt::QueuedConnection);
    };

    constexpr double kReportMilliseconds = 50;
    const Stopwatch watch;
    std::atomic<double> nextReport = 0;
    const auto onProgress = [&](const char* stage, double fraction) {
        if (watch.milliseconds() < nextReport) return;
        nextReport = watch.milliseconds() + kReportMilliseconds;
        deliver([this, stage, fraction] { emit progressed(QString::fromUtf8(stage), fraction); });
    };

    std::optional<QString> failure;
    try {
        job({stop, onProgress}, deliver);
    } catch (const Cancelled&) {
        return;
    } catch (const std::bad_alloc&) {
        failure = "there is not enough memory";
    } catch (const std::exception& error) {
        failure = QString::fromUtf8(error.what());
    }
    deliver([this, failure] {
        m_busy = false;
        failure ? emit failed(*failure) : emit finished();
    });
}

}  // namespace farfield

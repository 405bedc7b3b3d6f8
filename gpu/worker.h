#pragma once

#include <QObject>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>
#include <thread>

#include "core/job_control.h"

namespace farfield {

/// A thread on which the newest request wins: a new job stops the running one and drops what that still delivers.
/// Jobs that must not overtake each other, such as an export and the live view, each get a worker; they share the
/// device slice by slice. Signals come on the owner's thread, for the newest job only.
class Worker : public QObject {
    Q_OBJECT

public:
    /// Runs a function on the owner's thread, unless the job is outdated by then.
    using Deliver = std::function<void(std::function<void()>)>;
    using Job = std::function<void(const JobControl& control, const Deliver& deliver)>;

    explicit Worker(QObject* parent = nullptr);
    ~Worker() override;

    /// Returns the request's number.
    std::uint64_t submit(Job job);
    void cancel();
    /// From submit() until the job's finished() or failed(), or cancel().
    bool isBusy() const { return m_busy; }

signals:
    /// At most some 20 times a second. `fraction` is negative when unknown.
    void progressed(const QString& stage, double fraction);
    void finished();
    void failed(const QString& message);

private:
    void replaceJob(Job job);
    void serve(const std::stop_token& quit);
    void runJob(const Job& job, std::uint64_t number, const std::stop_token& stop);

    bool m_busy = false;
    std::mutex m_mutex;
    std::condition_variable_any m_wake;
    std::uint64_t m_newest = 0;  ///< Written on the owner's thread only.
    Job m_pending;
    std::stop_source m_stop;
    std::jthread m_thread;
};

}  // namespace farfield

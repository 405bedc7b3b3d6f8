#include "core/parallel.h"

#include <QScopedValueRollback>
#include <QThread>
#include <QThreadPool>
#include <atomic>
#include <memory>
#include <mutex>

namespace farfield {
namespace {

thread_local bool insideLoop = false;

/// Shared with the helpers, since one may only get its turn after the loop has ended.
class Loop {
public:
    Loop(std::size_t count, const std::function<void(std::size_t)>& body)
        : m_count(count), m_body(body), m_unfinished(count) {}

    void work() {
        const QScopedValueRollback nesting(insideLoop, true);
        for (std::size_t index = m_next++; index < m_count; index = m_next++) {
            try {
                if (!m_failed) m_body(index);
            } catch (...) {
                if (!m_failed.exchange(true)) m_failure = std::current_exception();
            }
            if (--m_unfinished == 0) m_unfinished.notify_one();
        }
    }

    void finish() {
        for (std::size_t left = m_unfinished; left > 0; left = m_unfinished) m_unfinished.wait(left);
        if (m_failure) std::rethrow_exception(m_failure);
    }

private:
    std::size_t m_count;
    const std::function<void(std::size_t)>& m_body;
    std::atomic<std::size_t> m_next = 0;
    std::atomic<std::size_t> m_unfinished;
    std::atomic<bool> m_failed = false;
    std::exception_ptr m_failure;
};

/// Apart from Qt's global pool, on which its image conversions wait.
QThreadPool& helpers() {
    static QThreadPool pool;
    return pool;
}

}  // namespace

int coreCount() {
    static const int count = QThread::idealThreadCount();
    return count;
}

void parallelFor(std::size_t count, const std::function<void(std::size_t)>& body) {
    if (insideLoop) {
        for (std::size_t index = 0; index < count; ++index) body(index);
        return;
    }
    const auto loop = std::make_shared<Loop>(count, body);
    for (std::size_t helper = 1; helper < std::min<std::size_t>(count, coreCount()); ++helper) {
        helpers().start([loop] { loop->work(); });
    }
    loop->work();
    loop->finish();
}

}  // namespace farfield

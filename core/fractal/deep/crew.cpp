#include "core/fractal/deep/crew.h"

#include <QScopeGuard>
#include <thread>

#include "core/parallel.h"

namespace farfield {

// On a busy machine another thread may be waiting for this very core.
template <class Condition>
void Crew::workUntil(const Condition& isMet) {
    constexpr int kSpinsBeforeYielding = 1 << 14;
    for (int idle = 0; !isMet();) {
        idle = takeTask() ? 0 : std::min(idle + 1, kSpinsBeforeYielding);
        if (idle == kSpinsBeforeYielding) std::this_thread::yield();
    }
}

void Crew::standByDuring(int cores, const std::function<void()>& loop) {
    m_dismissed = false;
    parallelFor(cores, [&](std::size_t role) {
        if (role == 0) {
            const auto dismiss = qScopeGuard([this] { m_dismissed = true; });
            return loop();
        }
        workUntil([this] { return m_dismissed.load(std::memory_order_relaxed); });
    });
}

void Crew::share(int count, const std::function<void(int)>& work) {
    m_count = count;
    m_work = &work;
    m_unfinished.store(count - 1, std::memory_order_relaxed);
    m_untaken.store(count - 1, std::memory_order_release);
    work(0);
    workUntil([this] { return m_unfinished.load(std::memory_order_acquire) == 0; });
}

bool Crew::takeTask() {
    int untaken = m_untaken.load(std::memory_order_relaxed);
    if (untaken == 0 || !m_untaken.compare_exchange_strong(untaken, untaken - 1, std::memory_order_acquire))
        return false;
    (*m_work)(m_count - untaken);
    m_unfinished.fetch_sub(1, std::memory_order_release);
    return true;
}

}  // namespace farfield

#include "core/fractal/deep/second_core.h"

#include <QScopeGuard>
#include <thread>

#include "core/parallel.h"

namespace farfield {

void SecondCore::standByDuring(const std::function<void()>& loop) {
    m_offer = Offer::None;
    parallelFor(2, [&](std::size_t role) {
        if (role == 0) {
            const auto close = qScopeGuard([this] { m_offer = Offer::Closed; });
            return loop();
        }
        workUntil(Offer::Closed);
    });
}

void SecondCore::share(const std::function<void(int)>& work) {
    m_work = &work;
    m_offer.store(Offer::Open, std::memory_order_release);
    work(0);
    workUntil(Offer::Done);
}

// On a busy machine the other thread may be waiting for this very core.
void SecondCore::workUntil(Offer awaited) {
    constexpr int kSpinsBeforeYielding = 1 << 14;
    for (int idle = 0; m_offer.load(std::memory_order_acquire) != awaited;) {
        idle = workIfOffered() ? 0 : std::min(idle + 1, kSpinsBeforeYielding);
        if (idle == kSpinsBeforeYielding) std::this_thread::yield();
    }
}

bool SecondCore::workIfOffered() {
    Offer open = Offer::Open;
    if (m_offer.load(std::memory_order_relaxed) != open || !m_offer.compare_exchange_strong(open, Offer::Taken))
        return false;
    (*m_work)(1);
    m_offer.store(Offer::Done, std::memory_order_release);
    return true;
}

}  // namespace farfield

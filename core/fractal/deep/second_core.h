#pragma once

#include <atomic>
#include <functional>

namespace farfield {

/// Shares work of a few microseconds with another core, which a thread pool takes too long to wake.
class SecondCore {
public:
    /// Calls `loop`, with another core standing by meanwhile.
    void standByDuring(const std::function<void()>& loop);

    /// Calls `work` for half 0 and half 1. The second is only offered: if no other core takes it, this one does.
    void share(const std::function<void(int half)>& work);

private:
    enum class Offer { None, Open, Taken, Done, Closed };

    void workUntil(Offer awaited);
    bool workIfOffered();

    alignas(128) std::atomic<Offer> m_offer = Offer::None;
    const std::function<void(int)>* m_work = nullptr;
};

}  // namespace farfield

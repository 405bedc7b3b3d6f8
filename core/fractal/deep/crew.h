#pragma once

#include <atomic>
#include <functional>

namespace farfield {

/// Shares tasks of a few microseconds with other cores, which a thread pool takes too long to wake.
class Crew {
public:
    /// Calls `loop`, with others standing by meanwhile, so that there are up to `cores` in all.
    void standByDuring(int cores, const std::function<void()>& loop);

    /// Calls `work` for each task below `count`, starting them in order. This core does those that no other takes.
    void share(int count, const std::function<void(int task)>& work);

private:
    template <class Condition>
    void workUntil(const Condition& isMet);
    bool takeTask();

    alignas(128) std::atomic<int> m_untaken = 0;
    std::atomic<bool> m_dismissed = false;
    int m_count = 0;
    const std::function<void(int)>* m_work = nullptr;
    alignas(128) std::atomic<int> m_unfinished = 0;
};

}  // namespace farfield

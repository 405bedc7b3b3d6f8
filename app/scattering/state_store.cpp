#include "app/scattering/state_store.h"

#include "core/error.h"

namespace farfield {

bool StateStore::edit(const Change& change, const QString& gesture) {
    constexpr std::size_t kMostSteps = 300;
    ScatteringState next = m_state;
    try {
        change(next);
        next.particle.validate();
    } catch (const Error& error) {
        emit refused(error.message());
        return false;
    }
    if (next == m_state) return true;
    if (gesture.isEmpty() || gesture != m_gesture) m_past.push_back(std::move(m_state));
    if (m_past.size() > kMostSteps) m_past.erase(m_past.begin());
    m_state = std::move(next);
    m_future.clear();
    m_gesture = gesture;
    emit changed();
    return true;
}

void StateStore::travel(std::vector<ScatteringState>& from, std::vector<ScatteringState>& to) {
    if (from.empty()) return;
    to.push_back(std::exchange(m_state, std::move(from.back())));
    from.pop_back();
    endGesture();
    emit changed();
}

void StateStore::restore(std::vector<ScatteringState> past, ScatteringState state) {
    m_past = std::move(past);
    m_state = std::move(state);
    m_future.clear();
    endGesture();
    emit changed();
}

}  // namespace farfield

#include "app/scattering/state_store.h"

#include "core/error.h"
#include "core/scattering/workbench/loaded_data.h"

namespace farfield {

namespace {

/// Steps keep their data in memory, so opening one large file after another must let the oldest go.
void forgetOldSteps(std::vector<ScatteringState>& past, const ScatteringState& present) {
    constexpr std::ptrdiff_t kMostSteps = 300;
    constexpr std::size_t kMostValues = 20'000'000;
    std::size_t values = 0;
    const LoadedData* later = present.data.get();
    auto step = past.rbegin();
    for (; step != past.rend() && step - past.rbegin() < kMostSteps; ++step) {
        if (!step->data || step->data.get() == later) continue;
        if (values > kMostValues) break;
        later = step->data.get();
        values += later->source().valueCount();
    }
    past.erase(past.begin(), step.base());
}

}  // namespace

bool StateStore::edit(const Change& change, const QString& gesture) {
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
    m_state = std::move(next);
    forgetOldSteps(m_past, m_state);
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

void StateStore::supplyData(const std::shared_ptr<const LoadedData>& data) {
    m_state.data = data;
    for (auto* steps : {&m_past, &m_future}) {
        for (ScatteringState& step : *steps) step.data = data;
    }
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

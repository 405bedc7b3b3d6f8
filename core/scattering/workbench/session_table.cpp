#include "core/scattering/workbench/session_table.h"

#include "core/scattering/workbench/state_table.h"

namespace farfield {
namespace {

// The session is written twice a second while sliders move, so it must stay small.
constexpr qsizetype kStepsKept = 20;
constexpr std::size_t kMostValuesKept = 300'000;

}  // namespace

QVariantMap toTable(const Session& session) {
    QVariantList past;
    for (auto step = session.past.rbegin();
         step != session.past.rend() && step->data == session.state.data && past.size() < kStepsKept; ++step) {
        ScatteringState withoutData = *step;
        withoutData.data.reset();
        past.prepend(toTable(withoutData));
    }
    QVariantMap table = toTable(session.state, kMostValuesKept);
    if (!session.unreadData.isEmpty()) table["data"] = session.unreadData;
    table["history"] = past;
    return table;
}

Session sessionFrom(const Table& table) {
    Session session;
    QVariantMap values = table.values();
    if (table.has("data") && !table.table("data").has("sets")) session.unreadData = values.take("data").toMap();
    session.state = stateFrom({values, "scattering"});
    for (const Table& step : table.tables("history")) {
        session.past.push_back(stateFrom(step));
        session.past.back().data = session.state.data;
    }
    return session;
}

}  // namespace farfield

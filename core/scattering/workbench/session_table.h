#pragma once

#include "core/document.h"
#include "core/scattering/workbench/scattering_state.h"

namespace farfield {

/// What comes back after a restart.
struct Session {
    std::vector<ScatteringState> past;  ///< The oldest first.
    ScatteringState state;
    /// For dataFrom(), if the data are in a file of their own. The states lack them until they are read.
    QVariantMap unreadData = {};
};

/// Keeps the latest steps that show the current data.
QVariantMap toTable(const Session& session);
Session sessionFrom(const Table& table);

}  // namespace farfield

#pragma once

#include <QWidget>

#include "core/scattering/workbench/scattering_state.h"
#include "gpu/worker.h"

class QLabel;
class QPlainTextEdit;
class QToolButton;

namespace farfield {

class LiveScene;
class Shell;
class StateStore;
struct ScatteringScene;

/// How well the model agrees with the data, and the fit that improves that.
class FitPanel final : public QWidget {
public:
    FitPanel(StateStore& store, Shell& shell, const LiveScene& map, const LiveScene& curve);

    /// The whole fit is one step of undo. An edit of what it fits cancels it.
    void start();
    /// Keeps the best particle so far.
    void cancel();
    void matchScale();

private:
    /// The newest scene that compares the model with the current data, or null.
    const ScatteringScene* comparedScene() const;
    /// The minimum to offer: the one that the particle is not at.
    const FittedParticle* otherFit() const;
    void takeFromFit(const std::function<void(ScatteringState&)>& change);
    void refresh();
    void showAgreement();

    StateStore& m_store;
    Shell& m_shell;
    const LiveScene& m_map;
    const LiveScene& m_curve;
    QLabel* m_agreement;
    QToolButton* m_start;
    QToolButton* m_other;
    QPlainTextEdit* m_report;
    ScatteringState m_fitted;  ///< As the running fit last left it.
    Worker m_worker;
};

}  // namespace farfield

#include "app/scattering/controls/fit_panel.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPlainTextEdit>

#include <QToolButton>

#include "app/scattering/controls/bound_controls.h"
#include "app/scattering/controls/form_dialog.h"
#include "app/scattering/live_scene.h"
#include "app/scattering/plots/panel.h"
#include "app/scattering/state_store.h"
#include "app/window/workspace.h"
#include "core/scattering/workbench/fitting.h"
#include "core/scattering/workbench/loaded_data.h"
#include "gpu/scattering/fitter.h"

namespace farfield {
namespace {

bool isSameProblem(const ScatteringState& a, const ScatteringState& b) {
    return a.particle == b.particle && a.variables == b.variables && a.sets == b.sets;
}

}  // namespace

FitPanel::FitPanel(StateStore& store, Shell& shell, const LiveScene& map, const LiveScene& curve)
    : m_store(store),
      m_shell(shell),
      m_map(map),
      m_curve(curve),
      m_agreement(plainLabel()),
      m_start(toolButton(tr("Fit"), tr("Fit the ticked parameters (Ctrl+Enter)"))),
      m_other(toolButton(tr("Other minimum"), tr("Go to this minimum"))),
      m_report(new QPlainTextEdit) {
    QFont bold = font();
    bold.setBold(true);
    m_agreement->setFont(bold);
    m_agreement->setObjectName("Agreement");
    m_agreement->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_start->setFont(bold);
    m_start->setMinimumWidth(4 * fontMetrics().height());
    m_report->setObjectName("Fit report");
    m_report->setAccessibleName(tr("Fit report"));
    m_report->setReadOnly(true);
    m_report->setTabChangesFocus(true);
    m_report->setTabStopDistance(fontMetrics().horizontalAdvance("radius_equat_major_pd "));
    m_report->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    m_report->setPlaceholderText(
        tr("Fit adjusts the parameters that you tick, at the left of their names. With none ticked, it takes the usual "
           "ones."));
    QToolButton* match =
        toolButton(tr("Match scale"), tr("Set scale and background to bring the model onto the data (Ctrl+M)"));
    auto* buttons = new QHBoxLayout;
    buttons->addWidget(m_start);
    buttons->addWidget(match);
    buttons->addStretch();
    buttons->addWidget(m_other);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(4);
    layout->addWidget(m_agreement);
    layout->addLayout(buttons);
    layout->addWidget(m_report, 1);

    connect(m_start, &QToolButton::clicked, this, [this] { m_worker.isBusy() ? cancel() : start(); });
    connect(match, &QToolButton::clicked, this, &FitPanel::matchScale);
    connect(m_other, &QToolButton::clicked, this, [this] {
        if (const FittedParticle* other = otherFit())
            m_store.edit([other](ScatteringState& state) { state.particle = other->particle; });
    });
    connect(&store, &StateStore::changed, this, [this] {
        if (m_worker.isBusy() && !isSameProblem(m_fitted, m_store.state())) {
            m_worker.cancel();
            m_shell.showStatus(tr("The change has stopped the fit."));
        }
        refresh();
    });
    for (const LiveScene* live : {&map, &curve}) connect(live, &LiveScene::updated, this, &FitPanel::showAgreement);
    connect(&m_worker, &Worker::finished, this, &FitPanel::refresh);
    connect(&m_worker, &Worker::failed, this, &FitPanel::refresh);
    shell.watch(m_worker);
}

void FitPanel::start() {
    m_store.endGesture();
    m_shell.showError({});
    if (m_store.state().freeNames().isEmpty()) takeFromFit(freeUsualVariables);
    m_fitted = m_store.state();
    m_worker.submit([this, state = m_fitted](const JobControl& control, const Worker::Deliver& deliver) {
        const FitProblem problem = fitProblemOf(state);
        const auto showProgress = [&](const std::vector<Particle>& particles, double) {
            deliver([this, particle = particles.front()] {
                takeFromFit([&](ScatteringState& next) { next.particle = particle; });
            });
        };
        const FitResult result = Fitter(m_shell.context(), control).fit(problem, SearchEffort::Thorough, showProgress);
        deliver(
            [this, problem, result] { takeFromFit([&](ScatteringState& next) { applyFit(next, problem, result); }); });
    });
    refresh();
}

void FitPanel::cancel() {
    m_worker.cancel();
    refresh();
}

void FitPanel::takeFromFit(const std::function<void(ScatteringState&)>& change) {
    m_store.edit(
        [&](ScatteringState& state) {
            change(state);
            m_fitted = state;
        },
        "fit");
}

void FitPanel::matchScale() {
    if (const ScatteringScene* scene = comparedScene())
        m_store.edit([scene](ScatteringState& state) { farfield::matchScale(*scene, state); });
}

const ScatteringScene* FitPanel::comparedScene() const {
    const ScatteringState& state = m_store.state();
    const auto& frame = (state.hasMapData() ? m_map : m_curve).frame();
    return frame && frame->scene.comparison && frame->scene.state.data() == state.data() ? &frame->scene : nullptr;
}

const FittedParticle* FitPanel::otherFit() const {
    const ScatteringState& state = m_store.state();
    const auto other =
        std::ranges::find_if(state.fits, [&](const FittedParticle& fit) { return fit.particle != state.particle; });
    return other == state.fits.end() || m_worker.isBusy() ? nullptr : &*other;
}

void FitPanel::refresh() {
    const ScatteringState& state = m_store.state();
    m_start->setText(m_worker.isBusy() ? tr("Cancel") : tr("Fit"));
    const FittedParticle* other = otherFit();
    m_other->setVisible(other != nullptr);
    if (other) m_other->setText("→ " + QString(other->title).replace('&', "&&"));

    QString text;
    if (m_worker.isBusy()) {
        text = tr("Fitting…");
    } else if (!state.fits.empty()) {
        const auto here = std::ranges::find(state.fits, state.particle, &FittedParticle::particle);
        const FittedParticle& fit = here == state.fits.end() ? state.fits.front() : *here;
        const QString lead = here == state.fits.end()     ? tr("Last fit: ")
                             : here == state.fits.begin() ? tr("Lowest minimum found: ")
                                                          : tr("Other minimum: ");
        text = lead + fit.title + '\n' + fit.report;
    }
    if (text != m_report->toPlainText()) m_report->setPlainText(text);
    showAgreement();
}

void FitPanel::showAgreement() {
    const ScatteringScene* scene = comparedScene();
    if (!scene || !scene->comparison) return m_agreement->clear();
    const double chi2 = scene->comparison->reducedChi2(m_store.state().freeNames().size());
    const QString points = counted(scene->comparison->usedCount, "point");
    m_agreement->setText(
        std::isnan(chi2)
            ? tr("Too few for χ²: %1").arg(points)
            : tr("Reduced χ² %1 on %2")
                  .arg(chi2 > 0.1 && chi2 < 10 ? QString::number(chi2, 'f', 3) : formatNumber(chi2), points));
}

}  // namespace farfield

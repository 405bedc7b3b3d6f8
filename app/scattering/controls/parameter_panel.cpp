#include "app/scattering/controls/parameter_panel.h"

#include <QAction>
#include <QCheckBox>
#include <QComboBox>
#include <QGridLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QScrollArea>

#include "app/scattering/controls/bound_controls.h"
#include "app/scattering/controls/form_dialog.h"
#include "app/scattering/controls/variable_row.h"
#include "app/scattering/state_store.h"
#include "core/scattering/workbench/orientation.h"

namespace farfield {
namespace {

/// Empty for the kinds that continue the group before them.
QString headingOf(ParameterKind kind) {
    switch (kind) {
        case ParameterKind::Size:
            return QObject::tr("Size");
        case ParameterKind::Sld:
            return QObject::tr("Contrast");
        case ParameterKind::Angle:
            return QObject::tr("Orientation");
        case ParameterKind::Structure:
            return QObject::tr("Hard spheres");
        default:
            return {};
    }
}

void changeModel(ScatteringState& state, Model model) {
    if (model.shape == Shape::Triaxial) setAngleConvention(state.particle, AngleConvention::SasView);
    state.particle = state.particle.withModel(model);
}

}  // namespace

ParameterPanel::ParameterPanel(StateStore& store, QMenu* presets, QAction* openData)
    : m_store(store), m_scroll(new QScrollArea) {
    const QStringList shapes{shapeLabel(Shape::Ellipsoid), shapeLabel(Shape::CoreShell), shapeLabel(Shape::Triaxial)};
    auto* presetButton = new QPushButton(tr("Presets"));
    presetButton->setMenu(presets);
    auto* header = new QHBoxLayout;
    header->addWidget(boundChoice(store, tr("Model"), shapes,
                                  {[](const ScatteringState& state) { return int(state.particle.model().shape); },
                                   [](ScatteringState& state, int shape) {
                                       changeModel(state, {Shape(shape), state.particle.model().hardSphere});
                                   }}),
                      1);
    header->addWidget(boundTick(store, tr("Hard spheres"), tr("Multiply by the hard-sphere structure factor"),
                                {[](const ScatteringState& state) { return state.particle.model().hardSphere; },
                                 [](ScatteringState& state, bool on) {
                                     changeModel(state, {state.particle.model().shape, on});
                                 }}));
    header->addWidget(presetButton);

    m_scroll->setWidgetResizable(true);
    m_scroll->setFrameShape(QFrame::NoFrame);
    m_scroll->setFocusPolicy(Qt::NoFocus);
    m_scroll->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addLayout(header);
    layout->addWidget(m_scroll, 1);
    auto* open = new QPushButton(tr("Open data to compare and fit…"));
    layout->addWidget(open);
    connect(open, &QPushButton::clicked, openData, &QAction::trigger);
    connect(&store, &StateStore::changed, open, [&store, open] { open->setVisible(store.state().sets.isEmpty()); });
    setFixedWidth(fontMetrics().horizontalAdvance("radius_equat_major 00000000 10⁻⁶/Å²") + 175);

    connect(&store, &StateStore::changed, this, &ParameterPanel::refresh);
    refresh();
}

void ParameterPanel::refresh() {
    if (m_rows.empty() || m_model != m_store.state().particle.model()) buildRows();
    for (VariableRow* row : m_rows) row->refresh();
}

void ParameterPanel::buildRows() {
    const Particle& particle = m_store.state().particle;
    m_model = particle.model();
    m_rows.clear();
    // The old page's controls must not report a half-typed number for a row of the new model.
    for (QWidget* control : m_scroll->findChildren<QLineEdit*>()) control->blockSignals(true);
    auto* page = new QWidget;
    auto* grid = new QGridLayout(page);
    grid->setContentsMargins({});
    grid->setHorizontalSpacing(4);
    grid->setVerticalSpacing(2);
    grid->setColumnStretch(2, 1);
    for (std::size_t row = 0; row < particle.table().size(); ++row) {
        const ParameterInfo& info = particle.table()[row];
        if (row > 0 && info.kind != particle.table()[row - 1].kind) addHeading(*grid, info.kind);
        if (info.kind == ParameterKind::Choice) {
            addChoice(*grid, info);
            continue;
        }
        m_rows.push_back(new VariableRow(m_store, {row, false}, *grid));
        if (info.dispersible()) m_rows.push_back(new VariableRow(m_store, {row, true}, *grid));
    }
    grid->setRowStretch(grid->rowCount(), 1);
    m_scroll->setWidget(page);
}

void ParameterPanel::addHeading(QGridLayout& grid, ParameterKind kind) {
    if (headingOf(kind).isEmpty()) return;
    QLabel* heading = plainLabel(headingOf(kind));
    QFont bold = font();
    bold.setBold(true);
    heading->setFont(bold);
    heading->setAlignment(Qt::AlignBottom);
    heading->setMinimumHeight(fontMetrics().height() + 3);
    heading->setMaximumHeight(2 * fontMetrics().height());
    const int line = grid.rowCount();
    grid.addWidget(heading, line, 0, 1, 2);
    grid.setRowStretch(line, 1);
    if (kind != ParameterKind::Angle || m_model.shape == Shape::Triaxial) return;
    QComboBox* convention = boundChoice(
        m_store, tr("Angle convention"), {tr("SasView's angles"), tr("Latitude and longitude")},
        {[](const ScatteringState& state) { return int(state.particle.angles); },
         [](ScatteringState& state, int index) { setAngleConvention(state.particle, AngleConvention(index)); }});
    convention->setMaximumHeight(fontMetrics().height() + 6);
    convention->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    grid.addWidget(convention, line, 2, 1, 2, Qt::AlignBottom);
}

void ParameterPanel::addChoice(QGridLayout& grid, const ParameterInfo& info) {
    const QString name = info.name;
    QComboBox* box =
        boundChoice(m_store, name, {info.choices.begin(), info.choices.end()},
                    {[name](const ScatteringState& state) {
                         return state.particle.find(name) ? int(state.particle.at(name).value) : 0;
                     },
                     [name](ScatteringState& state, int index) { state.particle.at(name).value = index; }});
    box->setMaximumHeight(fontMetrics().height() + 6);
    box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    QLabel* label = plainLabel(info.label);
    auto* row = new QHBoxLayout;
    row->addWidget(label, 4);
    row->addWidget(box, 5);
    grid.addLayout(row, grid.rowCount(), 1, 1, VariableRow::kColumns - 1);
}

}  // namespace farfield

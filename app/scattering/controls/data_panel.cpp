#include "app/scattering/controls/data_panel.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QLabel>
#include <QTextDocument>
#include <QToolButton>

#include "app/scattering/controls/bound_controls.h"
#include "app/scattering/controls/columns_dialog.h"
#include "app/scattering/controls/form_dialog.h"
#include "app/scattering/controls/number_edit.h"
#include "core/error.h"

namespace farfield {
namespace {

QLayout* rowOf(std::initializer_list<std::pair<QWidget*, int>> stretched) {
    auto* row = new QHBoxLayout;
    for (const auto& [widget, stretch] : stretched) row->addWidget(widget, stretch);
    return row;
}

}  // namespace

DataPanel::DataPanel(StateStore& store)
    : m_store(store),
      m_dataSets(new QComboBox),
      m_summary(plainLabel()),
      m_smeared(boundTick(store, tr("Smear"), tr("Average the model over the instrument's resolution"),
                          {[](const ScatteringState& state) {
                               return state.smeared && state.data && state.data->measurement().hasResolution();
                           },
                           [](ScatteringState& state, bool on) { state.smeared = on; }})),
      m_lowQ(new NumberEdit(4)),
      m_highQ(new NumberEdit(4)) {
    m_dataSets->setObjectName("Data set");
    m_dataSets->setAccessibleName(tr("Data set"));
    m_dataSets->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_summary->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    QToolButton* columns = toolButton(tr("Columns…"), tr("See or change how columns and units were taken"));
    QToolButton* close = toolButton("✕", tr("Close the data"));
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(4);
    layout->addLayout(rowOf({{m_dataSets, 1}, {columns, 0}, {close, 0}}));
    layout->addLayout(rowOf({{m_summary, 1}, {m_smeared, 0}}));
    layout->addLayout(makeRangeRow());
    layout->addLayout(makeMaskRow());

    connect(m_dataSets, &QComboBox::activated, this, [this](int index) {
        const DataSource& source = m_described->source();
        m_dataSets->setCurrentIndex(int(source.index));
        if (std::size_t(index) != source.index) emit loadWanted({source.path, source.tables, std::size_t(index)});
    });
    connect(columns, &QToolButton::clicked, this, &DataPanel::showColumns);
    connect(close, &QToolButton::clicked, this,
            [this] { m_store.edit([](ScatteringState& state) { state.setData({}); }); });
    connect(&store, &StateStore::changed, this, &DataPanel::refresh);
}

QLayout* DataPanel::makeRangeRow() {
    m_lowQ->setObjectName("Lowest q");
    m_highQ->setObjectName("Highest q");
    for (NumberEdit* edit : {m_lowQ, m_highQ}) {
        edit->setAccessibleName(edit->objectName());
        edit->onEdited([this] {
            m_store.edit([this](ScatteringState& state) {
                const Range q{m_lowQ->number().value_or(0), m_highQ->number().value_or(HUGE_VAL)};
                if (q.low >= q.high) throw InputError(tr("The lowest q must be below the highest."));
                state.selection.q = q == Range{0, HUGE_VAL} ? std::nullopt : std::optional(q);
            });
        });
    }
    QToolButton* drag = makeTool(Tool::QRange, tr("q range"), tr("Drag over the range of q to use"));
    return rowOf({{drag, 0}, {m_lowQ, 1}, {plainLabel(tr("to")), 0}, {m_highQ, 1}, {plainLabel("Å⁻¹"), 0}});
}

QLayout* DataPanel::makeMaskRow() {
    m_clear = toolButton(tr("Use all points"), tr("Remove the masks and the q range"));
    connect(m_clear, &QToolButton::clicked, this,
            [this] { m_store.edit([](ScatteringState& state) { state.selection = {}; }); });
    return rowOf(
        {{makeTool(Tool::MaskBox, tr("Mask"), tr("Drag over points to leave them out")), 0},
         {makeTool(Tool::MaskEllipse, tr("Mask disc"), tr("Drag from the centre of a disc to leave it out")), 0},
         {new QWidget, 1},
         {m_clear, 0}});
}

QToolButton* DataPanel::makeTool(Tool tool, const QString& text, const QString& toolTip) {
    QToolButton* button = m_tools[tool] = toolButton(text, toolTip);
    button->setCheckable(true);
    connect(button, &QToolButton::clicked, this, [this, tool](bool on) { chooseTool(on ? tool : Tool::Navigate); });
    return button;
}

void DataPanel::chooseTool(Tool tool) {
    for (const auto& [each, button] : m_tools) button->setChecked(each == tool);
    emit toolChanged(tool);
}

void DataPanel::showColumns() {
    if (!m_described) return;
    editColumns(this, m_described->source(), m_described->notes(), {},
                [this](const DataSource& source) { emit loadWanted(source); });
}

void DataPanel::refresh() {
    const ScatteringState& state = m_store.state();
    if (std::exchange(m_described, state.data) != state.data) {
        chooseTool(Tool::Navigate);
        if (state.data) describe(*state.data);
    }
    const std::optional<Range> q = state.selection.q;
    m_lowQ->setNumber(q && q->low > 0 ? std::optional(q->low) : std::nullopt);
    m_highQ->setNumber(q ? std::optional(q->high) : std::nullopt);
    m_clear->setEnabled(state.selection != Selection());
}

void DataPanel::describe(const LoadedData& loaded) {
    const DataSource& source = loaded.source();
    const Measurement& points = loaded.measurement();
    m_dataSets->clear();
    for (const DataTable& table : *source.tables) {
        const QString number = QString("%1/%2 ").arg(m_dataSets->count() + 1).arg(source.tables->size());
        m_dataSets->addItem((source.tables->size() > 1 ? number : "") + table.title);
    }
    m_dataSets->setCurrentIndex(int(source.index));
    m_dataSets->setToolTip(Qt::convertFromPlainText(source.path + '\n' + points.title));
    const QString resolution = points.has(ColumnRole::SlitLength) ? tr("slit")
                               : points.hasResolution()           ? tr("pinhole")
                                                                  : tr("no resolution");
    m_summary->setText(
        QStringList{counted(points.size(), "point"), loaded.hasOwnErrors() ? tr("errors") : tr("no errors"), resolution}
            .join(", "));
    m_smeared->setVisible(points.hasResolution());
    m_lowQ->setPlaceholderText(QString::number(loaded.qRange().low, 'g', 3));
    m_highQ->setPlaceholderText(QString::number(loaded.qRange().high, 'g', 3));
    m_tools[Tool::MaskEllipse]->setVisible(loaded.isMap());
}

}  // namespace farfield

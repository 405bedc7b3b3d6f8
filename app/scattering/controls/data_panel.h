#pragma once

#include <QWidget>

#include "app/scattering/plots/plot_widget.h"
#include "core/scattering/workbench/loaded_data.h"

class QCheckBox;
class QComboBox;
class QLabel;
class QToolButton;

namespace farfield {

class NumberEdit;

/// Which data are shown, how they were taken, and which of their points count.
class DataPanel final : public QWidget {
    Q_OBJECT

public:
    explicit DataPanel(StateStore& store);

    void chooseTool(Tool tool);
    void showColumns();

signals:
    void toolChanged(farfield::Tool tool);
    /// Another data set of the file, or other columns.
    void loadWanted(const farfield::DataSource& source);

private:
    QLayout* makeRangeRow();
    QLayout* makeMaskRow();
    QToolButton* makeTool(Tool tool, const QString& text, const QString& toolTip);
    void refresh();
    void describe(const LoadedData& loaded);

    StateStore& m_store;
    std::shared_ptr<const LoadedData> m_described;
    QComboBox* m_dataSets;
    QLabel* m_summary;
    QCheckBox* m_smeared;
    NumberEdit* m_lowQ;
    NumberEdit* m_highQ;
    QToolButton* m_clear = nullptr;
    std::map<Tool, QToolButton*> m_tools;
};

}  // namespace farfield

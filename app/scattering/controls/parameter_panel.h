#pragma once

#include <QWidget>
#include <vector>

#include "core/scattering/model.h"

class QAction;
class QGridLayout;
class QMenu;
class QScrollArea;

namespace farfield {

class StateStore;
class VariableRow;

/// The choice of model and a row for every entry of its parameter table.
class ParameterPanel final : public QWidget {
public:
    ParameterPanel(StateStore& store, QMenu* presets, QAction* openData);

private:
    void refresh();
    void buildRows();
    void addHeading(QGridLayout& grid, ParameterKind kind);
    void addChoice(QGridLayout& grid, const ParameterInfo& info);

    StateStore& m_store;
    QScrollArea* m_scroll;
    Model m_model;
    std::vector<VariableRow*> m_rows;
};

}  // namespace farfield

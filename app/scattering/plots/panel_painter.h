#pragma once

#include <memory>

#include "app/scattering/plots/panel.h"

class QCustomPlot;

namespace farfield {

/// Draws panels with QCustomPlot, on the GUI thread.
class PanelPainter {
public:
    PanelPainter();
    ~PanelPainter();

    void paint(QPaintDevice& device, QSize size, const std::vector<Panel>& panels, const Look& look);

private:
    std::unique_ptr<QCustomPlot> m_plot;
};

}  // namespace farfield

#pragma once

#include <QWidget>
#include <functional>
#include <vector>

#include "core/fractal/colouring.h"

class QComboBox;
class QFormLayout;
class QPushButton;

namespace farfield {

class GradientEditor;
class SceneModel;

class ColourPanel : public QWidget {
    Q_OBJECT

public:
    ColourPanel(SceneModel& model, QAction* cycle);

protected:
    void showEvent(QShowEvent* event) override;

private:
    struct Range {
        double least;
        double most;
        bool isLogarithmic = false;
    };

    void addSlider(QFormLayout& form, const QString& label, double Colouring::*setting, Range range,
                   const std::function<QString(double)>& describe);
    void chooseInterior();
    void refresh();

    SceneModel& m_model;
    QComboBox* m_palettes;
    GradientEditor* m_gradient;
    QComboBox* m_method;
    QPushButton* m_interior;
    std::vector<std::function<void(const Colouring&)>> m_sliderRefreshers;
};

}  // namespace farfield

#pragma once

#include <QString>

class QFormLayout;
class QWidget;

namespace farfield {

/// A form that fills a side panel.
QFormLayout* createPanelForm(QWidget* panel);
void addHeading(QFormLayout& form, const QString& text);

}  // namespace farfield

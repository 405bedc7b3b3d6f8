#include "app/fractal/form_parts.h"

#include <QFormLayout>
#include <QLabel>

namespace farfield {

QFormLayout* createPanelForm(QWidget* panel) {
    auto* form = new QFormLayout(panel);
    form->setContentsMargins(12, 10, 12, 10);
    form->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
    return form;
}

void addHeading(QFormLayout& form, const QString& text) {
    auto* label = new QLabel(text);
    QFont font = label->font();
    font.setBold(true);
    label->setFont(font);
    if (form.rowCount() > 0) label->setContentsMargins(0, 12, 0, 0);
    form.addRow(label);
}

}  // namespace farfield

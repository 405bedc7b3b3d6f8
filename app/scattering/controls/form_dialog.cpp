#include "app/scattering/controls/form_dialog.h"

#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>

#include "core/error.h"

namespace farfield {

QLabel* plainLabel(const QString& text) {
    auto* label = new QLabel(text);
    label->setTextFormat(Qt::PlainText);
    return label;
}

FormDialog::FormDialog(QWidget* parent, const QString& title)
    : QDialog(parent), m_form(new QFormLayout), m_problem(plainLabel()) {
    setWindowTitle(title);
    setAttribute(Qt::WA_DeleteOnClose);
    QFont bold = font();
    bold.setBold(true);
    m_problem->setFont(bold);
    m_problem->setWordWrap(true);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    connect(buttons, &QDialogButtonBox::accepted, this, &FormDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(m_form);
    layout->addWidget(m_problem);
    layout->addWidget(buttons);
    m_problem->hide();
}

void FormDialog::showProblem(const QString& message) {
    m_problem->setText(message);
    m_problem->setVisible(!message.isEmpty());
}

void FormDialog::ask(std::function<void()> apply) {
    m_apply = std::move(apply);
    open();
}

void FormDialog::accept() {
    try {
        m_apply();
        QDialog::accept();
    } catch (const Error& error) {
        showProblem(error.message());
    }
}

}  // namespace farfield

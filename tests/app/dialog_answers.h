#pragma once

#include <QApplication>
#include <QFileDialog>
#include <QLineEdit>
#include <QMessageBox>
#include <QPushButton>
#include <QTest>
#include <QTimer>

namespace farfield::test {

/// While it lives, gives `path` to file dialogs, says No to questions, and accepts other dialogs after `fillIn`.
class DialogAnswers {
public:
    explicit DialogAnswers(const QString& path, const std::function<void(QDialog&)>& fillIn = {}) {
        QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
        QObject::connect(&m_timer, &QTimer::timeout, &m_timer, [=, this] {
            auto* dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget());
            // Queued, since accepting may open a question, and a timer does not fire from within itself.
            const auto close = [dialog](void (QDialog::*how)()) { QTimer::singleShot(0, dialog, how); };
            if (auto* question = qobject_cast<QMessageBox*>(dialog)) {
                ++questions;
                question->button(QMessageBox::No)->click();
            } else if (qobject_cast<QFileDialog*>(dialog)) {
                dialog->findChild<QLineEdit*>("fileNameEdit")->setText(path);
                close(questions == 0 ? &QDialog::accept : &QDialog::reject);
            } else if (dialog) {
                // Until then, a key would reach the main window's shortcuts.
                if (fillIn && QTest::qWaitForWindowActive(dialog)) fillIn(*dialog);
                dialog->accept();
            }
        });
        m_timer.start(10);
    }

    int questions = 0;

private:
    QTimer m_timer;
};

}  // namespace farfield::test

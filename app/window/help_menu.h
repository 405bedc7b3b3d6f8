#pragma once

#include <QMenu>

namespace farfield {

/// The manual, which the program carries, and what the current workspace adds.
class HelpMenu : public QMenu {
    Q_OBJECT

public:
    explicit HelpMenu(QWidget* window);

    /// A workspace's page of the manual is named after its key.
    void follow(const QString& workspaceKey, const QList<QAction*>& own);

private:
    void showPage(const QString& name);

    QString m_workspaceKey;
    QList<QAction*> m_pages;
    QAction* m_about;
};

}  // namespace farfield

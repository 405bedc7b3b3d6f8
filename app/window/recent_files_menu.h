#pragma once

#include <QMenu>

namespace farfield {

/// The files that were last opened or saved, newest first.
class RecentFilesMenu : public QMenu {
    Q_OBJECT

public:
    explicit RecentFilesMenu(QWidget* parent);

    const QStringList& paths() const { return m_paths; }
    void setPaths(const QStringList& paths);
    void add(const QString& path);

signals:
    void chosen(const QString& path);
    void changed();

private:
    QStringList m_paths;
};

}  // namespace farfield

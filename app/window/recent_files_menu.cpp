#include "app/window/recent_files_menu.h"

#include <QDir>

namespace farfield {

RecentFilesMenu::RecentFilesMenu(QWidget* parent) : QMenu(tr("Open &Recent"), parent) {
    setPaths({});
}

void RecentFilesMenu::setPaths(const QStringList& paths) {
    constexpr int kMostFiles = 12, kWidestText = 520;
    m_paths = paths;
    m_paths.removeDuplicates();
    m_paths = m_paths.mid(0, kMostFiles);
    // One of them may be what is calling.
    for (QAction* action : actions()) {
        removeAction(action);
        action->deleteLater();
    }
    for (const QString& path : std::as_const(m_paths)) {
        const QString text = fontMetrics().elidedText(QDir::toNativeSeparators(path), Qt::ElideLeft, kWidestText);
        addAction(QString(text).replace('&', "&&"), this, [this, path] { emit chosen(path); });
    }
    addSeparator();
    addAction(tr("&Clear the List"), this, [this] { setPaths({}); });
    setEnabled(!m_paths.isEmpty());
    emit changed();
}

void RecentFilesMenu::add(const QString& path) {
    setPaths(QStringList{QFileInfo(path).absoluteFilePath()} + m_paths);
}

}  // namespace farfield

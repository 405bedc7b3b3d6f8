#pragma once

#include <QCoreApplication>
#include <QStringList>

class QWidget;

namespace farfield {

/// Asks for the names of files, starting in the folder that was used last. A cancelled dialog gives an empty name.
class FileDialogs {
    Q_DECLARE_TR_FUNCTIONS(FileDialogs)

public:
    explicit FileDialogs(QWidget& window) : m_window(window) {}

    QStringList askOpenPaths();
    /// See Shell::askSavePath. While `isWriting`, the names that it has given out count as files that exist.
    QString askSavePath(const QString& title, const QStringList& filters, const QString& suggestedName, bool isWriting);

    const QString& folder() const { return m_folder; }
    void setFolder(const QString& folder) { m_folder = folder; }

private:
    QWidget& m_window;
    QString m_folder;
    QStringList m_givenOut;
};

}  // namespace farfield

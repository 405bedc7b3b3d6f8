#pragma once

#include <QDir>
#include <QThreadPool>
#include <functional>

#include "core/document.h"

namespace farfield {

/// What the window remembers between runs: one Document for each key, in a folder.
class SessionStore {
public:
    /// `onProblem` may be called on another thread. With an empty `folder`, nothing is remembered.
    SessionStore(QString folder, std::function<void(const QString& message)> onProblem);

    /// Calls `apply` if there is such a document. One that it or the parser refuses is set aside.
    void restore(const QString& key, const std::function<void(const Table&)>& apply) const;
    /// Returns at once; the destructor waits for the disk.
    void save(const QString& key, const Table& session);

    const QString& folder() const { return m_folder; }

private:
    QString pathOf(const QString& key) const { return QDir(m_folder).filePath(key + "-session.toml"); }

    QString m_folder;
    std::function<void(const QString&)> m_onProblem;
    QThreadPool m_writer;
};

}  // namespace farfield

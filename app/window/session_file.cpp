#include "app/window/session_file.h"

#include <QDateTime>
#include <QDir>
#include <QLockFile>

#include "core/error.h"

namespace farfield {

SessionFile::SessionFile(const QString& folder, QString key) : m_key(std::move(key)) {
    if (folder.isEmpty()) return;
    const QDir files(folder);
    files.mkpath(".");
    const QString stem = m_key + "-session";
    const QStringList newestFirst =
        files.entryList({stem + ".toml", stem + "-[0-9].toml", stem + "-[0-9][0-9]*.toml"}, QDir::Files, QDir::Time);
    for (const QString& name : newestFirst) {
        if (take(files.filePath(name))) return;
    }
    for (int number = 1; m_path.isEmpty(); ++number)
        take(files.filePath(number == 1 ? stem + ".toml" : QString("%1-%2.toml").arg(stem).arg(number)));
    if (!newestFirst.isEmpty()) QFile::copy(files.filePath(newestFirst.first()), m_path);
}

SessionFile::~SessionFile() = default;

bool SessionFile::take(const QString& path) {
    m_lock = std::make_unique<QLockFile>(path + ".lock");
    // However old, a lock holds until its process is gone.
    m_lock->setStaleLockTime(0);
    // A disk that has no room for a lock still has the session.
    if (!m_lock->tryLock(0) && m_lock->error() == QLockFile::LockFailedError) return false;
    m_path = path;
    return true;
}

void SessionFile::restore(const std::function<void(const Table&)>& apply) {
    if (!QFile::exists(m_path)) return;
    try {
        apply(Document::readState(m_path, m_key));
    } catch (const Error& error) {
        QString keptAs = m_path + QDateTime::currentDateTime().toString(".yyyyMMdd-HHmmss-zzz");
        if (!QFile::rename(m_path, keptAs)) keptAs = std::exchange(m_path, {});
        throw Error(
            QString("The last session could not be restored (%1). It is kept as %2.").arg(error.message(), keptAs));
    }
}

void SessionFile::save(const Table& session) {
    if (m_path.isEmpty()) return;
    try {
        QFileInfo(m_path).dir().mkpath(".");
        Document{m_key, session}.write(m_path);
        m_lastSaveFailed = false;
    } catch (const Error& error) {
        if (!m_lastSaveFailed.exchange(true)) throw Error("The session is not being saved: " + error.message());
    }
}

}  // namespace farfield

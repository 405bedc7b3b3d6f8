#pragma once

#include <QString>
#include <atomic>
#include <functional>
#include <memory>

#include "core/document.h"

class QLockFile;

namespace farfield {

/// What one window remembers under one key between runs. No two running copies share a file: each locks the most
/// recently written one that is free, or else starts a new one as a copy.
class SessionFile {
public:
    /// With an empty `folder`, nothing is remembered.
    SessionFile(const QString& folder, QString key);
    ~SessionFile();

    /// Calls `apply` if there is a session. One that it or the parser refuses is set aside, and an Error says so.
    void restore(const std::function<void(const Table&)>& apply);
    /// For one thread at a time. Of failures in a row, only the first throws.
    void save(const Table& session);
    bool lastSaveFailed() const { return m_lastSaveFailed; }

private:
    bool take(const QString& path);

    QString m_key;
    QString m_path;
    std::unique_ptr<QLockFile> m_lock;
    std::atomic<bool> m_lastSaveFailed = false;
};

}  // namespace farfield

#include "app/window/session_store.h"

#include <QDateTime>

#include "core/error.h"

namespace farfield {

SessionStore::SessionStore(QString folder, std::function<void(const QString&)> onProblem)
    : m_folder(std::move(folder)), m_onProblem(std::move(onProblem)) {
    m_writer.setMaxThreadCount(1);
}

void SessionStore::restore(const QString& key, const std::function<void(const Table&)>& apply) const {
    const QString path = pathOf(key);
    if (m_folder.isEmpty() || !QFile::exists(path)) return;
    try {
        apply(Document::readState(path, key));
    } catch (const Error& error) {
        const QString aside = path + QDateTime::currentDateTime().toString(".yyyyMMdd-HHmmss-zzz");
        QFile::rename(path, aside);
        m_onProblem(
            QString("The last session could not be restored (%1). It is kept as %2.").arg(error.message(), aside));
    }
}

void SessionStore::save(const QString& key, const Table& session) {
    if (m_folder.isEmpty()) return;
    m_writer.start([this, key, session] {
        try {
            QDir().mkpath(m_folder);
            Document{key, session}.write(pathOf(key));
        } catch (const Error& error) {
            m_onProblem("The session is not being saved: " + error.message());
        }
    });
}

}  // namespace farfield

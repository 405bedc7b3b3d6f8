#include "app/window/file_dialogs.h"

#include <QFileDialog>
#include <QRegularExpression>

#include "app/window/actions.h"
#include "app/window/workspace.h"
#include "core/input_file.h"

namespace farfield {
namespace {

QString filterOf(const QString& name, const QStringList& extensions) {
    return QString("%1 (*.%2)").arg(name, extensions.join(" *."));
}

QStringList extensionsIn(const QString& filter) {
    static const QRegularExpression pattern(R"(\*\.([\w.]+))");
    QStringList extensions;
    for (const QRegularExpressionMatch& match : pattern.globalMatch(filter)) extensions << match.captured(1);
    return extensions;
}

}  // namespace

QStringList FileDialogs::askOpenPaths() {
    QStringList known;
    QStringList filters;
    for (const WorkspaceType& type : workspaceTypes()) {
        known << type.extensions;
        filters << filterOf(type.filesDescription, type.extensions);
    }
    filters = QStringList{filterOf(tr("All known files"), known)} + filters + QStringList{tr("All files (*)")};
    const QStringList paths = QFileDialog::getOpenFileNames(&m_window, tr("Open"), m_folder, filters.join(";;"),
                                                            nullptr, QFileDialog::HideNameFilterDetails);
    if (!paths.isEmpty()) m_folder = QFileInfo(paths.first()).path();
    return paths;
}

QString FileDialogs::askSavePath(const QString& title, const QStringList& filters, const QString& suggestedName,
                                 bool isWriting) {
    if (!isWriting) m_givenOut.clear();
    QString path = QDir(m_folder).filePath(suggestedName);
    for (QString filter;;) {
        path = QFileDialog::getSaveFileName(&m_window, title, path, filters.join(";;"), &filter);
        if (path.isEmpty()) return {};
        m_folder = QFileInfo(path).path();
        // The dialog has confirmed only the name as it was typed, and only if the file was there.
        const bool isAsTyped = hasExtension(path, extensionsIn(filters.join(' ')));
        if (!isAsTyped) path += '.' + extensionsIn(filter.isEmpty() ? filters.first() : filter).first();
        const bool exists = QFileInfo::exists(path);
        const bool mustAsk = exists ? !isAsTyped : m_givenOut.contains(path);
        const QString question =
            exists ? tr("%1 already exists. Replace it?") : tr("%1 is being exported. Replace it?");
        if (!mustAsk || confirm(m_window, title, question.arg(QFileInfo(path).fileName()))) break;
    }
    m_givenOut << path;
    return path;
}

}  // namespace farfield

#include "core/input_file.h"

#include <QFile>
#include <QTextStream>
#include <QtEndian>
#include <algorithm>
#include <filesystem>

#include "core/png_file.h"

namespace farfield {
namespace {

/// Long comments are cut into several segments. Qt's reader would reflow them, so they are joined here.
QByteArray readJpegComment(QIODevice& file) {
    constexpr uchar kComment = 0xFE;
    constexpr uchar kStartOfScan = 0xDA;
    QByteArray comment;
    file.skip(2);
    for (QByteArray head = file.read(4); head.size() == 4 && head[0] == '\xFF'; head = file.read(4)) {
        const int length = qFromBigEndian<quint16>(head.constData() + 2) - 2;
        if (uchar(head[1]) == kStartOfScan || length < 0 || comment.size() > kMostTextFileBytes) break;
        const QByteArray segment = file.read(length);
        if (uchar(head[1]) == kComment) comment += segment;
    }
    return comment.replace('\0', "");
}

QStringList declaredOutputs;

}  // namespace

void declareOutputs(const QStringList& paths) {
    declaredOutputs = paths;
}

void requireNotAnOutput(const QString& input) {
    for (const QString& output : std::as_const(declaredOutputs)) {
        std::error_code noSuchFile;
        if (std::filesystem::equivalent(QFile(input).filesystemFileName(), QFile(output).filesystemFileName(),
                                        noSuchFile))
            throw InputError(QString("-o %1 would overwrite the input %2; choose another name").arg(output, input));
    }
}

bool hasExtension(const QString& path, const QStringList& extensions) {
    return std::any_of(extensions.begin(), extensions.end(),
                       [&](const QString& extension) { return path.endsWith('.' + extension, Qt::CaseInsensitive); });
}

QString readTextOrPictureComment(QIODevice& file) {
    const bool isPng = file.peek(4) == "\x89PNG";
    if (isPng || file.peek(3) == "\xFF\xD8\xFF") {
        const QString comment = isPng ? readPngComment(file) : QString::fromUtf8(readJpegComment(file));
        if (comment.isEmpty()) throw InputError("this picture holds no saved view");
        return comment;
    }
    const QByteArray bytes =
        file.read(std::min(file.isSequential() ? kMostTextFileBytes : file.size(), kMostTextFileBytes) + 1);
    if (bytes.size() > kMostTextFileBytes)
        throw InputError(QString("it is larger than %1 MB").arg(kMostTextFileBytes >> 20));
    return QTextStream(bytes).readAll();
}

QString readTextOrPictureComment(const QString& path) {
    requireNotAnOutput(path);
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly)) throw InputError(QString("cannot read %1: %2").arg(path, file.errorString()));
    return namingFile(path, [&] { return readTextOrPictureComment(file); });
}

}  // namespace farfield

#include "core/input_file.h"

#include <QFile>
#include <QTextStream>
#include <QtEndian>
#include <algorithm>
#include <filesystem>
#include <optional>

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

/// A header is a list of name, type, length and value. OpenEXR would also read the table of all rows.
QByteArray readExrComment(QIODevice& file) {
    constexpr qint64 kMagicAndVersionBytes = 8, kMostNameBytes = 256;
    const auto readName = [&] {
        const QByteArray name = file.peek(kMostNameBytes).constData();
        file.skip(name.size() + 1);
        return name;
    };
    file.skip(kMagicAndVersionBytes);
    for (QByteArray name = readName(); !name.isEmpty(); name = readName()) {
        readName();
        const qint64 length = qFromLittleEndian<quint32>(file.read(4).leftJustified(4, 0).constData());
        if (name == kExrViewAttribute || name == "Fraktaler3" || name.startsWith("KallesFraktaler2")) {
            if (length > kMostTextFileBytes) throw InputError("the picture's comment is too large");
            return file.read(length);
        }
        file.skip(length);
    }
    return {};
}

std::optional<QString> readPictureComment(QIODevice& file) {
    if (file.peek(4) == "\x89PNG") return readPngComment(file);
    if (file.peek(3) == "\xFF\xD8\xFF") return QString::fromUtf8(readJpegComment(file));
    if (file.peek(4) == "v/1\x01") return QString::fromUtf8(readExrComment(file));
    return {};
}

QStringList declaredOutputs;

}  // namespace

void refuseForeignFile(const QString& path) {
    static const std::pair<const char*, QStringList> programs[] = {{"Fractint", {"par", "frm"}},
                                                                   {"XaoS", {"xpf", "xaf"}},
                                                                   {"Ultra Fractal", {"upr", "ufr", "ugr"}},
                                                                   {"Imagina", {"im", "imt"}},
                                                                   {"Fractal Zoomer", {"fzs"}}};
    for (const auto& [program, extensions] : programs) {
        if (hasExtension(path, extensions))
            throw InputError(QString("%1: Farfield does not read the files of %2, but it takes a centre and a zoom as "
                                     "typed or pasted text")
                                 .arg(path, program));
    }
}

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
    if (const std::optional<QString> comment = readPictureComment(file)) {
        if (comment->isEmpty()) throw InputError("this picture holds no saved view");
        return *comment;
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

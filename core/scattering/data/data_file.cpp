#include "core/scattering/data/data_file.h"

#include <QFile>
#include <QFileInfo>
#include <QRegularExpression>
#include <QStringDecoder>

#include "core/input_file.h"
#include "core/scattering/data/cansas_xml.h"
#include "core/scattering/data/column_text.h"
#include "core/scattering/data/hdf5_process.h"
#include "core/scattering/data/rkh_map.h"

namespace farfield {
namespace {

constexpr qint64 kHeadBytes = 4096;
constexpr qint64 kPartBytes = 1 << 18;

void requireText(const QByteArray& head) {
    if (head.contains('\0') && !QStringConverter::encodingForData(head))
        throw InputError("this is neither Unicode text nor HDF5");
}

/// Its signature stands at the start, or after a user block of 512 bytes times a power of two.
bool isHdf5(QFile& file) {
    for (qint64 offset = 0; offset == 0 || offset < file.size(); offset = std::max<qint64>(2 * offset, 512)) {
        if (offset > 0) file.seek(offset);
        if (file.peek(8) == "\x89HDF\r\n\x1A\n") return true;
    }
    if (file.pos() > 0) file.seek(0);
    return false;
}

std::vector<DataTable> readTables(const QString& path, const JobControl& control) {
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly)) throw InputError(file.errorString());
    if (isHdf5(file)) return readHdf5Apart(path, control);
    requireText(file.peek(kHeadBytes));
    const auto requireSize = [](qint64 bytes) {
        if (bytes > kMaxDataFileBytes)
            throw InputError(QString("the file is larger than the limit of %1 MB").arg(kMaxDataFileBytes >> 20));
    };
    requireSize(file.size());
    QByteArray bytes;
    bytes.reserve(file.size());
    // In parts, since a pipe has no size and a long read could not be cancelled.
    for (QByteArray part; !(part = file.read(kPartBytes)).isEmpty(); bytes += part) {
        control.throwIfStopped();
        requireSize(bytes.size() + part.size());
    }
    if (file.error() != QFile::NoError) throw InputError(file.errorString());
    return readDataText(bytes, control);
}

}  // namespace

std::vector<DataTable> readDataText(const QByteArray& bytes, const JobControl& control) {
    DataBudget budget(control);
    const auto marked = QStringConverter::encodingForData(bytes);
    const QByteArray utf8 = marked ? QString(QStringDecoder(*marked)(bytes)).toUtf8() : bytes;
    const QByteArray head = utf8.left(kHeadBytes);
    requireText(head);
    // SasView's column text starts with "<X> <Y>".
    static const QRegularExpression xml(R"(^\s*<(?:[?!]|(?:\w+:)?SASroot))");
    const std::string_view text(utf8.constData(), utf8.size());
    if (xml.match(QString::fromUtf8(head)).hasMatch()) {
        requirePlainXml(text);
        return readCansasXml(bytes, budget);
    }
    if (auto map = readRkhMap(text)) return {std::move(*map)};
    return readColumnText(text, budget);
}

std::vector<DataTable> readDataFile(const QString& path, const JobControl& control) {
    requireNotAnOutput(path);
    std::vector<DataTable> tables = namingFile(path, [&] { return readTables(path, control); });
    for (DataTable& table : tables) {
        if (table.title.isEmpty()) table.title = QFileInfo(path).fileName();
    }
    return tables;
}

}  // namespace farfield

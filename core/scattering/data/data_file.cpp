#include "core/scattering/data/data_file.h"

#include <QFile>
#include <QFileInfo>
#include <QRegularExpression>
#include <QStringDecoder>

#include "core/input_file.h"
#include "core/scattering/data/cansas_xml.h"
#include "core/scattering/data/column_text.h"
#include "core/scattering/data/nxcansas.h"
#include "core/scattering/data/rkh_map.h"

namespace farfield {
namespace {

std::vector<DataTable> readTables(const QString& path, const JobControl& control) {
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly)) throw InputError(file.errorString());
    if (file.peek(4) == "\x89HDF") {
        DataBudget budget(control);
        return readNxCansas(path, budget);
    }
    const auto tooLarge = [] {
        return InputError(QString("the file is larger than the limit of %1 MB").arg(kMaxDataFileBytes >> 20));
    };
    if (file.size() > kMaxDataFileBytes) throw tooLarge();
    // A pipe has no size.
    QByteArray bytes = file.read(file.size());
    for (QByteArray more; !(more = file.read(1 << 20)).isEmpty(); bytes += more) {
        if (bytes.size() > kMaxDataFileBytes) throw tooLarge();
    }
    return readDataText(bytes, control);
}

}  // namespace

std::vector<DataTable> readDataText(const QByteArray& bytes, const JobControl& control) {
    DataBudget budget(control);
    const auto marked = QStringConverter::encodingForData(bytes);
    const QByteArray utf8 = marked ? QString(QStringDecoder(*marked)(bytes)).toUtf8() : bytes;
    const QByteArray head = utf8.left(4096);
    if (head.contains('\0')) throw InputError("this is neither Unicode text nor HDF5");
    // SasView's column text starts with "<X> <Y>".
    static const QRegularExpression xml(R"(^\s*<(?:[?!]|(?:\w+:)?SASroot))");
    if (xml.match(QString::fromUtf8(head)).hasMatch()) return readCansasXml(bytes, budget);

    const std::string_view text(utf8.constData(), utf8.size());
    if (auto map = readRkhMap(text)) return {std::move(*map)};
    return readColumnText(text, budget);
}

std::vector<DataTable> readDataFile(const QString& path, const JobControl& control) {
    std::vector<DataTable> tables = namingFile(path, [&] { return readTables(path, control); });
    for (DataTable& table : tables) {
        if (table.title.isEmpty()) table.title = QFileInfo(path).fileName();
    }
    return tables;
}

}  // namespace farfield

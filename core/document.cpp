#include "core/document.h"

#include <QFileInfo>
#include <QIODevice>
#include <QRegularExpression>
#include <cmath>
#include <sstream>

#include "core/error.h"
#include "core/input_file.h"
#include "core/output_file.h"
#include "core/toml_library.h"

namespace farfield {
namespace {

/// Dotted keys nest without the parser's own limit, and it recurses over them.
constexpr int kMostKeyParts = 64;

/// toml++'s test for white space has no defined result for many letters beyond ASCII, so it sees them percent-encoded.
std::string encodedAsAscii(const QString& text) {
    QByteArray unchanged;
    for (char code = 0; code < '\x7F'; ++code) unchanged += code;
    return text.toUtf8().toPercentEncoding(unchanged.replace('%', "")).toStdString();
}

QString decoded(std::string_view text) {
    return QString::fromUtf8(QByteArray::fromPercentEncoding(QByteArray(text.data(), qsizetype(text.size()))));
}

QVariant toVariant(const toml::node& node) {
    if (const toml::table* table = node.as_table()) {
        QVariantMap map;
        for (const auto& [key, value] : *table) map.insert(decoded(key.str()), toVariant(value));
        return map;
    }
    if (const toml::array* array = node.as_array()) {
        QVariantList list;
        for (const toml::node& value : *array) list.append(toVariant(value));
        return list;
    }
    if (const auto* text = node.as_string()) return decoded(text->get());
    if (const auto* integer = node.as_integer()) return qlonglong(integer->get());
    if (const auto* number = node.as_floating_point()) return number->get();
    if (const auto* flag = node.as_boolean()) return flag->get();
    return {};
}

toml::table toTable(const QVariantMap& map);

void append(toml::array& array, const QVariant& value) {
    switch (value.typeId()) {
        case QMetaType::QVariantMap:
            return array.push_back(toTable(value.toMap()));
        case QMetaType::QVariantList:
        case QMetaType::QStringList: {
            toml::array inner;
            for (const QVariant& element : value.toList()) append(inner, element);
            return array.push_back(std::move(inner));
        }
        case QMetaType::QString:
            return array.push_back(value.toString().toStdString());
        case QMetaType::Bool:
            return array.push_back(value.toBool());
        case QMetaType::Double:
        case QMetaType::Float:
            return array.push_back(value.toDouble());
        default:
            return array.push_back(std::int64_t(value.toLongLong()));
    }
}

toml::table toTable(const QVariantMap& map) {
    toml::table table;
    for (const auto& [key, value] : map.asKeyValueRange()) {
        toml::array holder;
        append(holder, value);
        table.insert(key.toStdString(), std::move(holder.front()));
    }
    return table;
}

int neededVersion(const QVariant& value) {
    int version = 1;
    if (value.typeId() == QMetaType::QVariantMap) {
        const QVariantMap table = value.toMap();
        version = table.value(Document::kNeededVersionKey, version).toInt();
        for (const QVariant& each : table) version = std::max(version, neededVersion(each));
    } else if (value.typeId() == QMetaType::QVariantList) {
        for (const QVariant& each : value.toList()) version = std::max(version, neededVersion(each));
    }
    return version;
}

}  // namespace

Table Table::parse(const QString& toml) {
    static const QRegularExpression deepKey(
        QString(R"((?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){%1})").arg(kMostKeyParts));
    if (toml.contains(deepKey)) throw InputError(QString("a key has more than %1 parts").arg(kMostKeyParts));
    try {
        return toVariant(toml::parse(encodedAsAscii(toml))).toMap();
    } catch (const toml::parse_error& error) {
        throw InputError(QString("line %1 is not valid TOML: %2").arg(error.source().begin.line).arg(error.what()));
    }
}

void Table::setFile(const QString& path) {
    m_folder = QFileInfo(path).absolutePath();
}

Table Table::withValues(QVariantMap values) const {
    Table changed = *this;
    changed.m_values = std::move(values);
    return changed;
}

QString Table::toToml() const {
    std::ostringstream stream;
    stream << toml::toml_formatter(toTable(m_values), toml::format_flags::indent_array_elements |
                                                          toml::format_flags::allow_unicode_strings)
           << '\n';
    return QString::fromStdString(stream.str());
}

QVariant Table::value(const QString& key, QMetaType::Type type, const char* expected, const QVariant& otherwise) const {
    if (!has(key)) return otherwise;
    QVariant found = m_values[key];
    if (found.typeId() != type && !(type == QMetaType::LongLong && found.typeId() == QMetaType::Int)) {
        throw InputError(QString("%1 must be %2").arg(pathOf(key), expected));
    }
    return found;
}

double Table::toNumber(const QString& key, const QVariant& value) const {
    const bool numeric = QList<int>{QMetaType::Double, QMetaType::LongLong, QMetaType::Int}.contains(value.typeId());
    if (!numeric || !std::isfinite(value.toDouble())) throw InputError(pathOf(key) + " must be a finite number");
    return value.toDouble();
}

QString Table::text(const QString& key, const QString& otherwise) const {
    return value(key, QMetaType::QString, "text in quotes", otherwise).toString();
}

double Table::number(const QString& key, double otherwise) const {
    return has(key) ? toNumber(key, m_values[key]) : otherwise;
}

double Table::number(const QString& key, double otherwise, double least, double most) const {
    const double found = number(key, otherwise);
    if (found < least || found > most)
        throw InputError(QString("%1 must be from %2 to %3").arg(pathOf(key)).arg(least).arg(most));
    return found;
}

int Table::choice(const QString& key, const QStringList& names) const {
    const qsizetype index = names.indexOf(text(key, names.first()));
    if (index < 0) throw InputError(QString("%1 must be one of %2").arg(pathOf(key), names.join(", ")));
    return int(index);
}

std::int64_t Table::integer(const QString& key, std::int64_t otherwise) const {
    return value(key, QMetaType::LongLong, "a whole number", qlonglong(otherwise)).toLongLong();
}

bool Table::flag(const QString& key, bool otherwise) const {
    return value(key, QMetaType::Bool, "true or false", otherwise).toBool();
}

Table Table::table(const QString& key) const {
    return {value(key, QMetaType::QVariantMap, "a table", {}).toMap(), pathOf(key)};
}

std::vector<Table> Table::tables(const QString& key) const {
    std::vector<Table> result;
    for (const QVariant& element : value(key, QMetaType::QVariantList, "a list of tables", {}).toList()) {
        if (element.typeId() != QMetaType::QVariantMap) throw InputError(pathOf(key) + " must be a list of tables");
        result.emplace_back(element.toMap(), pathOf(key));
    }
    return result;
}

std::vector<double> Table::numbers(const QString& key) const {
    std::vector<double> result;
    for (const QVariant& element : value(key, QMetaType::QVariantList, "a list of numbers", {}).toList()) {
        result.push_back(toNumber(key, element));
    }
    return result;
}

std::optional<Document> Document::parse(const QString& text) {
    static const QRegularExpression claim(R"(^[ \t]*program[ \t]*=[ \t]*["']farfield["'])",
                                          QRegularExpression::MultilineOption);
    if (!text.contains(claim)) return {};
    const Table root = Table::parse(text);
    const std::int64_t version = root.integer("format");
    if (version < 1) throw InputError("its format version is missing");
    if (version > kFormatVersion) {
        throw InputError(QString("it has format version %1, from a newer Farfield; this one reads up to version %2")
                             .arg(version)
                             .arg(kFormatVersion));
    }
    const QString workspace = root.text("workspace");
    if (!root.has(workspace)) throw InputError(QString("it has no table for its workspace, '%1'").arg(workspace));
    return Document{workspace, root.table(workspace)};
}

Table Document::readState(const QString& path, const QString& workspace) {
    const QString text = readTextOrPictureComment(path);
    return namingFile(path, [&] {
        std::optional<Document> document = parse(text);
        if (!document) throw InputError("it is not a Farfield file");
        if (document->workspace != workspace) {
            throw InputError(QString("it holds a %1 workspace, not a %2 one").arg(document->workspace, workspace));
        }
        document->state.setFile(path);
        return document->state;
    });
}

QString Document::toToml() const {
    return QString("program = \"farfield\"\nformat = %1\nworkspace = \"%2\"\n\n")
               .arg(neededVersion(state.values()))
               .arg(workspace) +
           Table({{workspace, state.values()}}).toToml();
}

void Document::write(const QString& path) const {
    writeWholeFile(path, [this](QIODevice& file) { file.write(toToml().toUtf8()); });
}

}  // namespace farfield

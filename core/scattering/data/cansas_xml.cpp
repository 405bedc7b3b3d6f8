#include "core/scattering/data/cansas_xml.h"

#include <QHash>
#include <QXmlStreamReader>
#include <algorithm>
#include <limits>

#include "core/error.h"
#include "core/scattering/data/text_rows.h"

namespace farfield {
namespace {

constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();

ColumnRole roleOfElement(const QString& name) {
    using enum ColumnRole;
    static const QHash<QString, ColumnRole> roles{{"Q", Q},     {"I", Intensity},    {"Idev", Uncertainty},
                                                  {"Qdev", Dq}, {"dQl", SlitLength}, {"Shadowfactor", Shadow}};
    return roles.value(name, Ignored);
}

void readPoint(QXmlStreamReader& xml, DataTable& table, DataBudget& budget) {
    const std::size_t row = table.rowCount();
    DataBudget::requireShape(row + 1, table.columns.size());
    budget.addValues(table.columns.size());
    for (DataColumn& column : table.columns) column.values.push_back(kNaN);
    while (xml.readNextStartElement()) {
        const QString name = xml.name().toString();
        const QString unit = xml.attributes().value("unit").toString();
        auto column = std::ranges::find(table.columns, name, &DataColumn::heading);
        if (column == table.columns.end()) {
            DataBudget::requireShape(row + 1, table.columns.size() + 1);
            budget.addValues(row + 1);
            column = table.columns.insert(column, {name, unit, roleOfElement(name), std::vector(row + 1, kNaN)});
        }
        if (!unit.isEmpty() && unit != column->unit) {
            throw InputError(QString("line %1: %2 changes its unit from %3 to %4")
                                 .arg(QString::number(xml.lineNumber()), name, column->unit, unit));
        }
        const QString text = xml.readElementText(QXmlStreamReader::SkipChildElements).trimmed();
        column->values[row] = parseNumber(text.toStdString()).value_or(kNaN);
    }
}

DataTable readData(QXmlStreamReader& xml, DataBudget& budget) {
    budget.addDataSet();
    DataTable table;
    table.title = xml.attributes().value("name").toString();
    while (xml.readNextStartElement()) {
        if (xml.name() == u"Idata") {
            readPoint(xml, table, budget);
        } else {
            xml.skipCurrentElement();
        }
    }
    return table;
}

}  // namespace

std::vector<DataTable> readCansasXml(const QByteArray& bytes, DataBudget& budget) {
    QXmlStreamReader xml(bytes);
    std::vector<DataTable> tables;

    QString title;
    while (!xml.atEnd()) {
        xml.readNext();
        // Entities let a small file expand without bound, and canSAS has no use for them.
        if (xml.isDTD() && !xml.entityDeclarations().isEmpty()) throw InputError("XML entities are not accepted");
        if (!xml.isStartElement()) continue;
        if (xml.name() == u"SASentry") {
            title = xml.attributes().value("name").toString();
        } else if (xml.name() == u"Title") {
            title = xml.readElementText(QXmlStreamReader::SkipChildElements).simplified();
        } else if (xml.name() == u"SASdata") {
            DataTable table = readData(xml, budget);
            table.title = (title + ' ' + table.title).trimmed();
            if (table.rowCount() > 0) tables.push_back(std::move(table));
        }
    }
    if (xml.hasError()) throw InputError(QString("line %1: %2").arg(xml.lineNumber()).arg(xml.errorString()));
    if (tables.empty()) throw InputError("this XML has no canSAS data (SASdata with Idata elements)");
    return tables;
}

}  // namespace farfield

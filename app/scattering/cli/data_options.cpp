#include "app/scattering/cli/data_options.h"

#include "app/cli/command.h"
#include "core/input_file.h"
#include "core/scattering/data/data_export.h"

#include "core/scattering/data/units.h"

namespace farfield {

void addDataOptions(Command& command) {
    command.addOption("data-set", "N", "Which data set of the file, from 1.");
    command.addOption("columns", "NAME,...",
                      "What the file's columns are, in order: " + columnRoleNames().join(", ") + '.');
    command.addOption("q-unit", "UNIT", "The unit of q in the file, such as 1/A or 1/nm.");
    command.addOption("intensity-unit", "UNIT", "The unit of the intensity in the file, such as 1/cm or 1/m.");
    command.addOption("wavelength", "Å", "Turns a column of 2θ into q.");
}

DataSource chosenSource(const Command& command, const QString& path) {
    const ColumnChoices choices{columnRolesNamed(command.text("columns")), command.text("q-unit"),
                                command.text("intensity-unit"), command.number("wavelength", 0, 1e-3, 1e5)};
    if (command.has("q-unit") && !reciprocalLength(choices.qUnit)) {
        throw InputError(QString("--q-unit must be such as 1/A or 1/nm, not '%1'").arg(choices.qUnit));
    }
    DataSource source = DataSource::read(path, command.control());
    const std::vector<DataTable>& tables = *source.tables;
    if (tables.size() > 1 && !command.has("data-set")) {
        QStringList titles;
        for (std::size_t i = 0; i < std::min<std::size_t>(tables.size(), 10); ++i) {
            titles << QString("%1: %2").arg(QString::number(i + 1), tables[i].title);
        }
        printNotes(path, {QString("Using the first of %1 data sets; --data-set picks another (%2).")
                              .arg(QString::number(tables.size()), titles.join("; "))});
    }
    source.index = command.integer("data-set", 1, 1, qint64(tables.size())) - 1;
    source.choices = choices;
    return source;
}

void printNotes(const QString& path, const QStringList& notes) {
    for (const QString& note : notes) printMessage(path + ": " + note);
}

void convertMeasurement(Command& command, const QString& path) {
    Measurement data = chosenSource(command, path).interpret();
    printNotes(path, data.notes);
    data[ColumnRole::Uncertainty].resize(data.size());
    for (const QString& output : command.outputs()) {
        if (hasExtension(output, {"csv"})) {
            writeColumnsCsv(output, columnsOf(data), command.control());
        } else {
            if (data.has(ColumnRole::SlitLength))
                printNotes(output, {"SasView's text has no place for the slit length; CSV keeps it."});
            writeSasViewText(output, data, command.control());
        }
    }
}

}  // namespace farfield

#include "app/scattering/cli/data_options.h"

#include "app/cli/command.h"
#include "core/input_file.h"
#include "core/scattering/data/data_export.h"
#include "core/scattering/data/data_file.h"
#include "core/scattering/data/units.h"

namespace farfield {

void addDataOptions(Command& command) {
    command.addOption("data-set", "N", "Which data set of the file, from 1.");
    command.addOption("columns", "NAME,...",
                      "What the file's columns are, in order: " + columnRoleNames().join(", ") + '.');
    command.addOption("q-unit", "UNIT", "The unit of q in the file, such as 1/A or 1/nm.");
    command.addOption("intensity-unit", "UNIT", "The unit of the intensity in the file, such as 1/cm or 1/m.");
}

DataTable readChosenTable(const Command& command, const QString& path) {
    ColumnChoices choices{{}, command.text("q-unit"), command.text("intensity-unit")};
    if (command.has("columns")) {
        for (const QString& name : command.text("columns").split(',')) {
            choices.roles.push_back(name.isEmpty() ? ColumnRole::Ignored : columnRoleNamed(name));
        }
    }
    if (command.has("q-unit") && !reciprocalLength(choices.qUnit)) {
        throw InputError(QString("--q-unit must be such as 1/A or 1/nm, not '%1'").arg(choices.qUnit));
    }
    std::vector<DataTable> tables = readDataFile(path);
    if (tables.size() > 1 && !command.has("data-set")) {
        QStringList titles;
        for (std::size_t i = 0; i < std::min<std::size_t>(tables.size(), 10); ++i) {
            titles << QString("%1: %2").arg(QString::number(i + 1), tables[i].title);
        }
        printNotes(path, {QString("Using the first of %1 data sets; --data-set picks another (%2).")
                              .arg(QString::number(tables.size()), titles.join("; "))});
    }
    DataTable& table = tables[command.integer("data-set", 1, 1, qint64(tables.size())) - 1];
    return namingFile(path, [&] { return withChoices(std::move(table), choices); });
}

void printNotes(const QString& path, const QStringList& notes) {
    for (const QString& note : notes) printMessage(path + ": " + note);
}

void convertMeasurement(Command& command, const QString& path) {
    const DataTable table = readChosenTable(command, path);
    Measurement data = namingFile(path, [&] { return measurementIn(table); });
    printNotes(path, data.notes);
    data[ColumnRole::Uncertainty].resize(data.size());
    for (const QString& output : command.outputs()) {
        if (hasExtension(output, {"csv"})) {
            writeColumnsCsv(output, columnsOf(data), command.control());
        } else {
            writeSasViewText(output, data, command.control());
        }
    }
}

}  // namespace farfield

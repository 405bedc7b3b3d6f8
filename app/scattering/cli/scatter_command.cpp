#include <algorithm>

#include "app/cli/command.h"
#include "app/scattering/cli/data_options.h"
#include "app/scattering/cli/scattering_commands.h"
#include "core/input_file.h"
#include "core/scattering/data/data_export.h"
#include "core/scattering/particle_text.h"
#include "core/stopwatch.h"
#include "gpu/scattering/scattering_evaluator.h"

namespace farfield {
namespace {

Sampling curveSampling(const QString& text) {
    const QStringList parts = text.split(':');
    bool valid[3]{};
    const double low = parts.value(0).toDouble(&valid[0]);
    const double high = parts.value(1).toDouble(&valid[1]);
    const int count = parts.value(2).toInt(&valid[2]);
    if (parts.size() != 3 || std::ranges::count(valid, false) > 0) {
        throw InputError(QString("--curve must be QMIN:QMAX:N, such as 0.001:0.5:200, not '%1'").arg(text));
    }
    return std::make_shared<const CurvePoints>(CurvePoints::logSpaced(low, high, count));
}

Sampling chosenSampling(const Command& command) {
    if (command.has("curve")) return curveSampling(command.text("curve"));
    if (!command.has("q")) {
        return QGrid::square(int(command.integer("size", 512, 2, kLargestGridSide)),
                             command.number("qmax", 0.2, 1e-9, 1e3));
    }
    const QString path = command.text("q");
    const DataTable table = readChosenTable(command, path);
    const Measurement points = namingFile(path, [&] { return pointsIn(table); });
    printNotes(path, points.notes);
    return points.sampling(true);
}

}  // namespace

void runScatter(Command& command) {
    command.addOption("model", "NAME", "The model; ellipsoid by default.");
    command.addOption("size", "N", "A map of N by N points.");
    command.addOption("qmax", "Q", "The map reaches from -Q to Q, in 1/Å.");
    command.addOption("curve", "QMIN:QMAX:N", "N log-spaced points of the random-orientation average.");
    command.addOption("q", "FILE", "The points of a data file, smeared if it has a resolution.");
    addDataOptions(command);
    command.addOutputOption({"csv"});
    command.addComputeOptions();
    command.parse("[PARAMETER=VALUE ...]", 1000);
    command.requireOutput();

    Particle particle(parseModel(command.text("model", "ellipsoid")));
    applyAssignments(particle, command.positionals());
    const Sampling sampling = chosenSampling(command);
    const ScatteringResult result =
        ScatteringEvaluator(command.context()).evaluate({particle, sampling}, command.control());
    const Stopwatch writing;
    for (const QString& path : command.outputs())
        writeIntensityCsv(path, sampling, result.intensity, command.control());
    command.printTimings(result.device, result.setupMilliseconds, result.computeMilliseconds, writing.milliseconds());
}

}  // namespace farfield

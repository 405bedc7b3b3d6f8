#include <QIODevice>
#include <QJsonDocument>

#include "app/cli/command.h"
#include "app/scattering/cli/scattering_commands.h"
#include "app/scattering/cli/state_options.h"
#include "core/input_file.h"
#include "core/output_file.h"
#include "core/scattering/workbench/fit_report.h"
#include "core/scattering/workbench/fitting.h"
#include "core/stopwatch.h"
#include "gpu/scattering/fitter.h"
#include "gpu/scattering/scene_computer.h"

namespace farfield {
namespace {

VariableSettings& settingsNamed(ScatteringState& state, const QString& name) {
    return state.variables[Variable::named(state.particle, name.trimmed()).name(state.particle)];
}

void chooseFree(const Command& command, ScatteringState& state) {
    if (command.has("free")) {
        for (auto& [name, settings] : state.variables) settings.isFree = false;
        for (const QString& name : command.text("free").split(',', Qt::SkipEmptyParts))
            settingsNamed(state, name).isFree = true;
    }
    if (state.freeNames().isEmpty()) throw InputError("name the parameters to fit: --free NAME,NAME,...");
}

void chooseBounds(const Command& command, ScatteringState& state) {
    for (const QString& entry : command.text("bounds").split(',', Qt::SkipEmptyParts)) {
        const QStringList ends = entry.section('=', 1).split(':');
        const auto end = [&](int index, double open) {
            bool isNumber = true;
            const double value = ends[index].isEmpty() ? open : ends[index].toDouble(&isNumber);
            return isNumber ? value : NAN;
        };
        const Range bounds = ends.size() == 2 ? Range{end(0, -HUGE_VAL), end(1, HUGE_VAL)} : Range();
        if (!(bounds.low < bounds.high))
            throw InputError(QString("--bounds takes NAME=LOW:HIGH with the lower number first, not '%1'").arg(entry));
        settingsNamed(state, entry.section('=', 0, 0)).bounds = bounds;
    }
}

void printReport(const ScatteringState& state) {
    for (const FittedParticle& fit : state.fits) {
        printMessage((&fit == &state.fits.front() ? "Lowest minimum found: " : "Other minimum: ") + fit.title);
        for (QString line : fit.report.split('\n')) printMessage(line.replace('\t', " = "));
    }
}

}  // namespace

void runFit(Command& command) {
    command.addOption("free", "NAME,...", "The parameters to fit; X_pd is the width of X.");
    command.addOption("bounds", "NAME=LOW:HIGH,...", "Keep free parameters within these; either end may be left out.");
    command.addOption("one-shape", {}, "Only go downhill from the start, and look for no other minimum.");
    addStateOptions(command);
    command.addOutputOption({"json", "csv", "png", "pdf", "toml"});
    command.addComputeOptions();
    command.parse("DATA [PARAMETER=VALUE ...]", kMostArguments);
    command.requireOutput();

    ScatteringState state = stateFromOptions(command);
    if (state.sets.isEmpty())
        throw InputError("name the data to fit: farfield fit DATA --free NAME,NAME,... -o OUT.json");
    chooseFree(command, state);
    chooseBounds(command, state);
    const FitProblem problem = fitProblemOf(state);
    Fitter fitter(command.context(), command.control());
    const FitResult result =
        fitter.fit(problem, command.has("one-shape") ? SearchEffort::Downhill : SearchEffort::Thorough);
    const double computeMilliseconds = fitter.computeMilliseconds();
    applyFit(state, problem, result);
    printReport(state);

    const Stopwatch writing;
    SceneComputer computer(command.context());
    state.subject = state.hasMapData() ? Subject::Map : Subject::Curve;
    for (const QString& path : command.outputs()) {
        if (hasExtension(path, {"json"})) {
            writeWholeFile(path, [&](QIODevice& file) { file.write(QJsonDocument(toJson(problem, result)).toJson()); });
        } else {
            writeScene(command, path, computer.compute(state, command.control()));
        }
    }
    command.printTimings(fitter.device(), fitter.setupMilliseconds(), computeMilliseconds, writing.milliseconds(),
                         {{"evaluations", fitter.evaluations()}});
}

}  // namespace farfield

#include "app/scattering/cli/state_options.h"

#include <QFileInfo>
#include <QRegularExpression>
#include <cmath>

#include "app/cli/command.h"
#include "app/scattering/cli/data_options.h"
#include "app/scattering/figure.h"
#include "app/scattering/live_scene.h"
#include "core/input_file.h"
#include "core/scattering/particle_text.h"
#include "core/scattering/workbench/loaded_data.h"
#include "core/scattering/workbench/sasview_text.h"
#include "core/scattering/workbench/scene_tables.h"
#include "core/scattering/workbench/state_table.h"

namespace farfield {
namespace {

/// Data files are often named for their conditions, as in T=25.dat.
bool isAssignment(const QString& argument) {
    static const QRegularExpression assignment(R"(^[\w.]*=)");
    return assignment.match(argument).hasMatch() && !QFileInfo::exists(argument);
}

void openFile(const Command& command, const QString& path, ScatteringState& state) {
    if (hasExtension(path, {"toml", "png"})) {
        const Table table = Document::readState(path, "scattering");
        state = namingFile(path, [&] { return stateFrom(table, command.control()); });
    } else if (const auto parameters = readSasViewFile(path)) {
        printNotes(path, namingFile(path, [&] { return applySasViewText(state, *parameters); }));
    } else {
        state.setData(loadData(command, path, false));
    }
}

Range rangeOf(const Command& command, const QString& option) {
    const std::vector<double> ends = numbersOf(command, option, "LOW:HIGH");
    if (ends[0] >= ends[1]) throw InputError(QString("--%1 must give the lower number first").arg(option));
    return {ends[0], ends[1]};
}

}  // namespace

void addStateOptions(Command& command) {
    command.addOption("model", "NAME",
                      "ellipsoid (the default), core_shell_ellipsoid or triaxial_ellipsoid; add @hardsphere for the "
                      "structure factor.");
    addDataOptions(command);
    command.addOption("q-range", "LOW:HIGH", "Use only the data in this range of q, in 1/Å.");
    command.addOption("no-smearing", {}, "Ignore the data's resolution.");
    command.addOption("view", "VIEW", "A curve's axes: " + curveViewNames().join(", ") + '.');
    command.addOption("colours", "NAME", "A map's colours: " + colourMapNames().join(", ") + '.');
    command.addOption("linear", {}, "A linear colour scale.");
    command.addOption("colour-range", "LOW:HIGH", "The intensities at the ends of the colour scale.");
    command.addOption("residuals-in-sigmas", {}, "Give the residual map a signed scale of its own.");
}

ScatteringState stateFromOptions(const Command& command) {
    ScatteringState state;
    QStringList assignments;
    for (const QString& argument : command.positionals()) {
        if (isAssignment(argument)) {
            assignments << argument;
        } else if (argument != command.positionals().first() && !QFileInfo::exists(argument)) {
            throw InputError(QString("'%1' is neither a file nor PARAMETER=VALUE").arg(argument));
        } else {
            openFile(command, argument, state);
        }
    }
    if (command.has("model")) {
        const Model model = parseModel(command.text("model"));
        // Parameters of one name have different defaults in different models.
        state.particle = state.particle == Particle() ? Particle(model) : state.particle.withModel(model);
    }
    applyAssignments(state.particle, assignments);

    if (command.has("q-range")) state.selection.q = rangeOf(command, "q-range");
    if (command.has("no-smearing")) state.smeared = false;
    if (command.has("view")) {
        state.curve.view = CurveView(command.choice("view", curveViewNames()));
        state.resetCurveRange();
    }
    if (command.has("colours")) state.colours.map = ColourMap(command.choice("colours", colourMapNames()));
    if (command.has("linear")) state.colours.logarithmic = false;
    if (command.has("colour-range")) state.colours.locked = rangeOf(command, "colour-range");
    if (command.has("residuals-in-sigmas")) state.colours.residualsInSigmas = true;
    return state;
}

std::shared_ptr<const LoadedData> loadData(const Command& command, const QString& path, bool positionsOnly) {
    DataSource source = chosenSource(command, path);
    source.positionsOnly = positionsOnly;
    auto loaded = std::make_shared<const LoadedData>(std::move(source));
    printNotes(path, loaded->notes());
    return loaded;
}

std::vector<double> numbersOf(const Command& command, const QString& option, const QString& form) {
    std::vector<double> numbers;
    bool areNumbers = true;
    for (const QString& part : command.text(option).split(':')) {
        bool isNumber = false;
        numbers.push_back(part.toDouble(&isNumber));
        areNumbers = areNumbers && isNumber && std::isfinite(numbers.back());
    }
    if (!areNumbers || std::ssize(numbers) != form.count(':') + 1) {
        throw InputError(QString("--%1 must be the numbers %2, not '%3'").arg(option, form, command.text(option)));
    }
    return numbers;
}

void writeScene(Command& command, const QString& path, const ScatteringScene& scene) {
    if (hasExtension(path, {"toml"})) return Document{"scattering", toTable(scene.state)}.write(path);
    if (!isFigureFile(path)) return writeSceneTable(path, scene, command.control());
    command.startOffscreenGui();
    drawFigure(path, *Frame::of(scene))();
}

}  // namespace farfield

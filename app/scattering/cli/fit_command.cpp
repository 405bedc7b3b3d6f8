#include <QFileInfo>
#include <QJsonArray>

#include "app/cli/command.h"
#include "app/scattering/cli/cut_options.h"
#include "app/scattering/cli/fit_options.h"
#include "app/scattering/cli/scattering_commands.h"
#include "app/scattering/cli/state_options.h"
#include "app/scattering/figure.h"
#include "app/scattering/plots/fit_panels.h"
#include "core/error.h"
#include "core/input_file.h"
#include "core/scattering/text/nearest_name.h"
#include "core/scattering/workbench/fit_report.h"
#include "core/scattering/workbench/fitting.h"
#include "gpu/scattering/fitter.h"
#include "gpu/scattering/scene_computer.h"

namespace farfield::scattering {
namespace {

/// Up to this factor on the best χ², the next best minimum is printed.
constexpr double kWorthMentioning = 20;

using Writer = std::function<void(const QString& path)>;

/// A file of a series that cannot be read, and how many data sets come before it.
struct UnreadFile {
    QString path;
    qsizetype setsBefore;
    QString reason;
};

SearchEffort effortOf(const Command& command) {
    return command.has("one-shape") ? SearchEffort::Downhill : SearchEffort::Thorough;
}

void printFit(const QString& lead, const FittedParticle& fit) {
    printMessage(lead + fit.title);
    for (QString line : fit.report.split('\n')) printMessage(line.replace('\t', " = "));
}

void writeFigure(Command& command, const QString& path, const ScatteringState& state, QSize size,
                 const std::function<std::vector<Panel>(QSize, const Look&)>& layOut) {
    command.startOffscreenGui();
    drawFigure(path, layOut(size, Look::forPrint(size)), size, state)();
}

void writeWorkspace(Command& command, const QString& path, ScatteringState state) {
    state.subject = state.hasMapData() && !state.currentSet().cut ? Subject::Map : Subject::Curve;
    writeScene(command, path, SceneComputer(command.context()).compute(state, command.control()));
}

Writer fitTogether(Command& command, Fitter& fitter, ScatteringState state, const FitProblem& problem) {
    const FitResult result = fitter.fit(problem, effortOf(command));
    applyFit(state, problem, result);
    QJsonObject json = toJson(problem, result);
    QJsonArray data;
    for (std::size_t set = 0; set < problem.sets.size(); ++set) {
        QJsonObject entry = toJson(state.sets.at(problem.sets[set].number - 1));
        entry["points"] = qint64(problem.sets[set].intensity.size());
        entry["chi2"] = result.best.chi2OfSets[set];
        entry["all_parameters"] = QJsonArray::fromStringList(assignmentsOf(result.best.particles[set]));
        data << entry;
    }
    json["data"] = data;

    Posterior posterior;
    if (command.has("sample")) {
        posterior = samplePosterior(problem, result, fitter.model(), command.control());
        const bool needsBands = std::ranges::any_of(command.outputs(), [&](const QString& path) {
            return hasExtension(path, {"toml"}) || (isFigureFile(path) && !command.has("corner"));
        });
        applyPosterior(state, problem, posterior,
                       needsBands ? credibleBands(problem, posterior, fitter.model()) : std::vector<CredibleBand>());
        addPosterior(json, problem, posterior);
    }
    printFit("Lowest minimum found: ", state.fits.front());
    if (result.other && result.other->reducedChi2 < kWorthMentioning * std::max(result.best.reducedChi2, 1.0))
        printMessage("Other minimum: " + state.fits.back().title);

    return [&command, state, json, posterior](const QString& path) {
        if (hasExtension(path, {"json"})) return writeJson(path, json);
        if (!command.has("corner") || hasExtension(path, {"toml"})) return writeWorkspace(command, path, state);
        if (!isFigureFile(path)) return writeSamples(path, posterior);
        writeFigure(command, path, state, cornerFigureSize(posterior.names), std::bind_front(cornerPanels, posterior));
    };
}

Writer fitInSeries(Command& command, Fitter& fitter, ScatteringState state, const FitProblem& problem,
                   const std::vector<UnreadFile>& unread) {
    const QStringList plottable = problem.freeNames() + QStringList{kReducedChi2Name};
    QStringList plotted = command.text("plot").split(',', Qt::SkipEmptyParts);
    for (QString& name : plotted) name = plottable[indexOfName("free parameter to plot", name.trimmed(), plottable)];

    SeriesTable series =
        seriesTableOf(state, problem, fitSeries(problem, fitter.model(), effortOf(command), command.control()));
    series.variableName = command.text("x-label", series.variableName);
    for (const UnreadFile& file : unread) printMessage("Not fitted: " + file.reason);
    for (const SeriesTable::Row& row : series.rows) {
        if (!row.fit.minimum) printMessage(QString("%1 failed: %2").arg(row.file, row.fit.failure));
    }
    for (auto file = unread.rbegin(); file != unread.rend(); ++file) {
        const auto place = series.rows.begin() + std::min<qsizetype>(file->setsBefore, std::ssize(series.rows));
        series.rows.insert(place, {QFileInfo(file->path).fileName(), 1, 0, NAN, {std::nullopt, file->reason}});
    }
    applySeries(state, series);
    if (std::ranges::none_of(series.rows, [](const SeriesTable::Row& row) { return row.fit.minimum.has_value(); }))
        throw InputError("no data set of the series could be fitted");
    printMessage(series.summary());
    if (plotted.isEmpty()) plotted = series.plottedByDefault();

    return [&command, state, series, plotted](const QString& path) {
        if (hasExtension(path, {"json"})) return writeJson(path, series.toJson());
        if (hasExtension(path, {"csv"})) return series.writeCsv(path);
        if (!isFigureFile(path)) return writeWorkspace(command, path, state);
        writeFigure(command, path, state, seriesFigureSize(plotted), std::bind_front(seriesPanels, series, plotted));
    };
}

}  // namespace

void runFit(Command& command) {
    addFitOptions(command);
    command.addOption("batch", {}, "Fit each data set alone, as a series. Tables and figures then show the results.");
    command.addOption("plot", "NAME,...", "With --batch, what figures show against the series' variable.");
    command.addOption("sample", {}, "Sample the posterior, for intervals and a band on the curve.");
    command.addOption("corner", {}, "With --sample, figures are the corner plot and tables hold the samples.");
    command.addOption("one-shape", {}, "Only go downhill from the start, and look for no other minimum.");
    addCutOptions(command, "Fit averages over each map, in place of its pixels");
    addStateOptions(command);
    command.addOutputOption({"json", "csv", "png", "pdf", "svg", "toml"});
    command.addComputeOptions();
    command.parse("DATA... [PARAMETER=VALUE ...] [M2.PARAMETER=VALUE ...]", kMostArguments);
    const bool isSeries = command.has("batch");
    if (isSeries || command.has("corner")) command.requireOutput();
    if (command.has("plot") && !isSeries) throw InputError("--plot needs --batch");
    if (command.has("corner") && !command.has("sample")) throw InputError("--corner needs --sample");
    if (command.has("sample") && isSeries) throw InputError("--sample is for one fit, and not for --batch");

    std::vector<UnreadFile> unread;
    DataHandling handling{.arrangeSets = [&](ScatteringState& state) { splitIntoCuts(command, state); }};
    if (isSeries) {
        handling.skipUnreadable = [&](const QString& path, qsizetype setsBefore, const QString& reason) {
            unread.push_back({path, setsBefore, reason});
        };
    }
    ScatteringState state = stateFromOptions(command, handling);
    if (state.sets.isEmpty())
        throw InputError(unread.empty() ? "name the data to fit: farfield fit DATA -o OUT.json"
                                        : unread.front().reason);
    applyFitOptions(command, state);

    Fitter fitter(command.context(), command.control());
    if (freeCountOf(state) == 0) {
        freeUsualVariables(state, fitter.model());
        printMessage("Fitting the usual parameters; --free names others: " + state.freeNames().join(','));
    }
    FitProblem problem = fitProblemOf(state, isSeries ? FitMode::Series : FitMode::Together);
    orderAsListed(command, state, problem);
    const Writer write =
        isSeries ? fitInSeries(command, fitter, state, problem, unread) : fitTogether(command, fitter, state, problem);
    const double computeMilliseconds = fitter.computeMilliseconds();

    const Stopwatch writing;
    std::ranges::for_each(command.outputs(), write);
    command.printTimings(fitter.device(), fitter.setupMilliseconds(), computeMilliseconds, writing.milliseconds(),
                         {{"evaluations", fitter.evaluations()}});
}

}  // namespace farfield::scattering

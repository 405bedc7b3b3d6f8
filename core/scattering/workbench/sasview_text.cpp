#include "core/scattering/workbench/sasview_text.h"

#include <QFileInfo>
#include <QHash>
#include <QLocale>
#include <QRegularExpression>
#include <QTextStream>
#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "core/scattering/particle_text.h"
#include "core/scattering/workbench/orientation.h"

namespace farfield {
namespace {

constexpr auto kFirstRecord = "sasview_parameter_values";
constexpr qsizetype kLongestText = 1 << 20;

/// The fields after a record's name.
enum Field { Fitted, Value, Uncertainty, Minimum, Maximum, Points, Sigmas, Type };

QString format(bool flag) {
    return flag ? "True" : "False";
}

QString record(const ScatteringState& state, const QString& name, const QString& variable, double value, Range limits) {
    const VariableSettings settings = state.settingsOf(variable);
    const Range bounds = settings.bounds.value_or(limits);
    return QStringList{name,   format(settings.isFree), exactText(value),
                       "None", exactText(bounds.low),   exactText(bounds.high)}
        .join(',');
}

/// Where Farfield converges, SasView gets its own default grid.
QString gridFields(const Dispersity& dispersity) {
    const bool skewed = dispersity.type == Distribution::Lognormal || dispersity.type == Distribution::Schulz;
    const double usualSigmas = dispersity.points                            ? 3
                               : skewed                                     ? 8
                               : dispersity.type == Distribution::Rectangle ? 1.73205
                                                                            : 3;
    return QStringList{QString::number(dispersity.points.value_or(skewed ? 80 : 35)),
                       exactText(dispersity.sigmas.value_or(usualSigmas)), distributionName(dispersity.type)}
        .join(',');
}

Particle withSasViewAngles(Particle particle) {
    if (particle.angles == AngleConvention::SasView) return particle;
    if (particle.at("theta").dispersity.isActive() || particle.at("phi").dispersity.isActive()) {
        throw InputError("SasView has no spread in laboratory angles; switch to SasView's angles first.");
    }
    setAngleConvention(particle, AngleConvention::SasView);
    return particle;
}

bool isSasViewText(const QString& text) {
    const QStringView start = QStringView(text).trimmed();
    return text.size() <= kLongestText && (start.startsWith(QString(kFirstRecord)) || start.startsWith(u"model_name,"));
}

using Records = QHash<QString, QStringList>;

Records splitRecords(const QString& text) {
    static const QRegularExpression separator("[:\r\n]");
    Records records;
    for (const QString& line : text.split(separator, Qt::SkipEmptyParts)) {
        QStringList fields = line.split(',');
        for (QString& field : fields) field = field.trimmed();
        const QString name = fields.takeFirst();
        records.insert(name, fields);
    }
    return records;
}

Model modelIn(const Records& records) {
    QString name = records.value("model_name", records.value("fitpage_model")).value(0);
    if (name.isEmpty()) throw InputError("SasView's parameters name no model.");
    const QString structure = records.value("fitpage_structure").value(0, "None");
    if (!name.contains('@') && structure != "None" && !structure.isEmpty()) name += '@' + structure;
    if (!name.contains('@') && records.contains("volfraction")) name += "@hardsphere";
    return parseModel(name);
}

void takeVariable(ScatteringState& state, const QString& name, const QStringList& fields, Range limits,
                  QStringList& notes) {
    setParameter(state.particle, name, fields.value(Value));
    const auto bound = [&](Field field, double otherwise) {
        bool isNumber = false;
        const double value = fields.value(field).toDouble(&isNumber);
        return isNumber && !std::isnan(value) ? std::clamp(value, limits.low, limits.high) : otherwise;
    };
    const Range bounds{bound(Minimum, limits.low), bound(Maximum, limits.high)};
    VariableSettings& settings = state.variables[name];
    settings.isFree = fields.value(Fitted) == "True";
    settings.bounds = bounds == limits || bounds.low >= bounds.high ? std::nullopt : std::optional(bounds);
    if (const QString constraint = fields.value(Maximum + 1); constraint.startsWith('(') && constraint != "()") {
        notes << QString("The constraint on %1 was not taken.").arg(name);
    }
}

void takeDispersity(ScatteringState& state, const ParameterInfo& info, const QStringList& fields, QStringList& notes) {
    if (fields.value(Type) == "array")
        throw InputError(QString("SasView does not copy the array of %1.").arg(info.name));
    takeVariable(state, info.name + "_pd", fields, info.widthLimits(), notes);
    if (fields.size() <= Type) return;
    setParameter(state.particle, info.name + "_pd_type", fields[Type]);
    // A width of 0 gets no grid, so that it converges once its slider moves.
    if (state.particle.at(info.name).dispersity.width == 0) return;
    setParameter(state.particle, info.name + "_pd_n", fields[Points]);
    setParameter(state.particle, info.name + "_pd_nsigma", fields[Sigmas]);
    notes << "Distributions use SasView's point counts; clear a count for the converged integral.";
}

}  // namespace

QString toSasViewText(const ScatteringState& state, QStringList& notes) {
    const Particle particle = withSasViewAngles(state.particle);
    const QString form = modelName({particle.model().shape, false});
    QStringList records{kFirstRecord, "model_name," + form};
    QStringList widths;
    bool dispersed = false;
    for (std::size_t row = 0; row < particle.table().size(); ++row) {
        const ParameterInfo& info = particle.table()[row];
        const Dispersity& dispersity = particle[row].dispersity;
        records << record(state, info.name, info.name, particle[row].value, info.limits) + ",()";
        if (!info.dispersible()) continue;
        if (dispersity.type == Distribution::Array) {
            throw InputError(QString("SasView's clipboard text cannot hold the array of %1.").arg(info.name));
        }
        widths << record(state, info.name + ".width", info.name + "_pd", dispersity.width, info.widthLimits()) + ',' +
                      gridFields(dispersity);
        dispersed |= dispersity.isActive();
        if (dispersity.isActive() && !dispersity.points)
            notes << "SasView will use its default grids, which are not converged.";
    }
    if (dispersed) records << widths;
    notes.removeDuplicates();
    records << "polydisperse_params," + format(dispersed) << "magnetic_params,False"
            << "chainfit_params,False"
            << "2D_params," + format(!state.hasCurveData()) << "fitpage_category,Ellipsoid"
            << "fitpage_model," + form
            << QString("fitpage_structure,") + (particle.model().hardSphere ? "hardsphere" : "None");
    return records.join(':');
}

std::optional<QString> readSasViewFile(const QString& path) {
    QFile file(path);
    // A pipe can be read only once.
    if (!QFileInfo(path).isFile() || file.size() > kLongestText || !file.open(QIODevice::ReadOnly)) return std::nullopt;
    const QString text = QTextStream(&file).readAll();
    return isSasViewText(text) ? std::optional(text) : std::nullopt;
}

QStringList applySasViewText(ScatteringState& state, const QString& text) {
    if (!isSasViewText(text)) throw InputError("This is not the text that SasView's Copy Params gives.");
    const Records records = splitRecords(text);
    ScatteringState changed = state;
    changed.particle = Particle(modelIn(records));
    const bool dispersed = records.value("polydisperse_params").value(0) != "False";
    QStringList notes;
    if (records.value("magnetic_params").value(0) == "True") notes << "Magnetism was not taken.";
    for (const ParameterInfo& info : changed.particle.table()) {
        changed.variables[info.name].isFree = changed.variables[info.name + "_pd"].isFree = false;
        if (records.contains(info.name)) takeVariable(changed, info.name, records[info.name], info.limits, notes);
        if (dispersed && info.dispersible() && records.contains(info.name + ".width")) {
            takeDispersity(changed, info, records[info.name + ".width"], notes);
        }
    }
    changed.particle.validate();
    std::erase_if(changed.variables, [](const auto& entry) { return entry.second == VariableSettings(); });
    state = std::move(changed);
    notes.removeDuplicates();
    return notes;
}

}  // namespace farfield

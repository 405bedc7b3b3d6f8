#include "core/scattering/workbench/state_table.h"

#include <QFileInfo>
#include <QtEndian>
#include <algorithm>

#include "core/error.h"
#include "core/scattering/nearest_name.h"
#include "core/scattering/particle_text.h"
#include "core/scattering/workbench/loaded_data.h"

namespace farfield {
namespace {

const QStringList kMaskShapes{"band", "box", "ellipse"};
const QStringList kSubjects{"map", "curve"};
constexpr double kLargestNumber = std::numeric_limits<double>::max();
constexpr Range kAnyNumber{-kLargestNumber, kLargestNumber};

template <class Enum>
Enum readChoice(const Table& table, const QString& key, const QStringList& names) {
    return static_cast<Enum>(indexOfName(table.pathOf(key), table.text(key, names.first()), names));
}

/// Documents hold finite numbers only, so the largest stands for no bound.
QVariantList toList(Range range) {
    return {std::max(range.low, -kLargestNumber), std::min(range.high, kLargestNumber)};
}

std::optional<Range> readRange(const Table& table, const QString& key, Range limits = kAnyNumber) {
    if (!table.has(key)) return std::nullopt;
    const std::vector<double> ends = table.numbers(key);
    if (ends.size() != 2 || ends[0] > ends[1])
        throw InputError(table.pathOf(key) + " must be two numbers, the lower first");
    if (!limits.contains(ends[0]) || !limits.contains(ends[1])) {
        throw InputError(
            QString("%1 must lie between %2 and %3").arg(table.pathOf(key)).arg(limits.low).arg(limits.high));
    }
    return Range{ends[0] == -kLargestNumber ? -HUGE_VAL : ends[0], ends[1] == kLargestNumber ? HUGE_VAL : ends[1]};
}

int readCount(const Table& table, const QString& key, int otherwise, int least, int most) {
    const std::int64_t count = table.integer(key, otherwise);
    if (count < least || count > most)
        throw InputError(QString("%1 must be from %2 to %3").arg(table.pathOf(key)).arg(least).arg(most));
    return int(count);
}

std::vector<Table> readTables(const Table& table, const QString& key, std::size_t most) {
    std::vector<Table> tables = table.tables(key);
    if (tables.size() > most)
        throw InputError(QString("%1 may have %2 entries at most").arg(table.pathOf(key)).arg(most));
    return tables;
}

QVariantMap particleTable(const Particle& particle, QVariantMap table = {}) {
    QVariantMap parameters;
    for (const QString& assignment : assignmentsOf(particle)) {
        const QString text = assignment.section('=', 1);
        bool isNumber = false;
        const double number = text.toDouble(&isNumber);
        parameters[assignment.section('=', 0, 0)] = isNumber ? QVariant(number) : QVariant(text);
    }
    table["model"] = modelName(particle.model());
    table["parameters"] = parameters;
    return table;
}

Particle readParticle(const Table& table) {
    Particle particle(parseModel(table.text("model", modelName({}))));
    QStringList assignments;
    const Table parameters = table.table("parameters");
    for (const auto& [name, value] : parameters.values().asKeyValueRange()) {
        assignments << name + '=' +
                           (value.typeId() == QMetaType::QVariantList ? value.toStringList().join(',')
                                                                      : value.toString());
    }
    applyAssignments(particle, assignments);
    return particle;
}

/// Little-endian doubles in Base64: exact, quick, and able to say that a number is missing.
QString encode(const std::vector<double>& values) {
    QByteArray bytes(qsizetype(values.size() * sizeof(double)), Qt::Uninitialized);
    if (!values.empty()) qToLittleEndian<double>(values.data(), qsizetype(values.size()), bytes.data());
    return QString::fromLatin1(bytes.toBase64());
}

std::vector<double> readValues(const Table& column) {
    const auto bytes =
        QByteArray::fromBase64Encoding(column.text("values").toLatin1(), QByteArray::AbortOnBase64DecodingErrors);
    if (!bytes || bytes.decoded.size() % sizeof(double) != 0) throw InputError(column.pathOf("values") + " is damaged");
    std::vector<double> values(bytes.decoded.size() / sizeof(double));
    if (!values.empty()) qFromLittleEndian<double>(bytes.decoded.constData(), qsizetype(values.size()), values.data());
    return values;
}

QVariantMap dataSetTable(const DataTable& set) {
    QVariantList columns;
    for (const DataColumn& column : set.columns) {
        columns << QVariantMap{{"heading", column.heading},
                               {"unit", column.unit},
                               {"role", nameOf(column.role)},
                               {"values", encode(column.values)}};
    }
    return {{"title", set.title},
            {"notes", set.notes.join('\n')},
            {"doubts", set.doubts.join('\n')},
            {"wavelength", set.wavelength},
            {"columns", columns}};
}

DataTable readDataSet(const Table& table) {
    DataTable set{table.text("title"),
                  {},
                  table.text("notes").split('\n', Qt::SkipEmptyParts),
                  table.text("doubts").split('\n', Qt::SkipEmptyParts),
                  table.number("wavelength")};
    for (const Table& column : readTables(table, "columns", kMaxDataColumns)) {
        set.columns.push_back(
            {column.text("heading"), column.text("unit"), columnRoleNamed(column.text("role")), readValues(column)});
        if (set.columns.back().values.size() != set.rowCount())
            throw InputError(table.pathOf("columns") + " differ in length");
    }
    return set;
}

QVariantMap dataTable(const LoadedData& data, bool embedded) {
    const DataSource& source = data.source();
    QStringList roles;
    for (const ColumnRole role : source.choices.roles) roles << nameOf(role);
    QVariantMap table{{"file", source.path},
                      {"data_set", qlonglong(source.index + 1)},
                      {"columns", roles.join(',')},
                      {"q_unit", source.choices.qUnit},
                      {"intensity_unit", source.choices.intensityUnit},
                      {"wavelength", source.choices.wavelength},
                      {"positions_only", source.positionsOnly}};
    if (!embedded) return table;
    QVariantList sets;
    for (const DataTable& set : *source.tables) sets << dataSetTable(set);
    table["sets"] = sets;
    table["file"] = QFileInfo(source.path).fileName();  // A figure gets passed on; the user's folders should not.
    return table;
}

QVariantMap variablesTable(const std::map<QString, VariableSettings>& variables) {
    QVariantMap table;
    for (const auto& [name, settings] : variables) {
        if (settings == VariableSettings()) continue;
        QVariantMap entry{{"free", settings.isFree}};
        if (settings.slider) entry["slider"] = toList(*settings.slider);
        if (settings.bounds) entry["bounds"] = toList(*settings.bounds);
        table[name] = entry;
    }
    return table;
}

QVariantMap selectionTable(const ScatteringState& state) {
    QVariantList masks;
    for (const Mask& mask : state.selection.masks) {
        masks << QVariantMap{{"shape", kMaskShapes[int(mask.shape)]}, {"x", toList(mask.x)}, {"y", toList(mask.y)}};
    }
    QVariantMap table{{"smeared", state.smeared}, {"masks", masks}};
    if (state.selection.q) table["q"] = toList(*state.selection.q);
    return table;
}

void readSelection(const Table& table, ScatteringState& state) {
    state.smeared = table.flag("smeared", true);
    state.selection.q = readRange(table, "q");
    for (const Table& mask : readTables(table, "masks", kMostMasks)) {
        state.selection.masks.push_back({readChoice<Mask::Shape>(mask, "shape", kMaskShapes),
                                         readRange(mask, "x").value_or(Range()),
                                         readRange(mask, "y").value_or(Range())});
    }
}

QVariantMap mapTable(const ScatteringState& state) {
    const ColourScale& colours = state.colours;
    QVariantMap table{{"size", state.map.columns},          {"qx", toList(state.map.qx)},
                      {"qy", toList(state.map.qy)},         {"colour_map", colourMapNames()[int(colours.map)]},
                      {"logarithmic", colours.logarithmic}, {"residuals_in_sigmas", colours.residualsInSigmas}};
    if (colours.locked) table["colour_range"] = toList(*colours.locked);
    return table;
}

void readMap(const Table& table, ScatteringState& state) {
    state.map.columns = state.map.rows = readCount(table, "size", state.map.columns, 1, kLargestGridSide);
    state.map.qx = readRange(table, "qx", {-kLargestQ, kLargestQ}).value_or(state.map.qx);
    state.map.qy = readRange(table, "qy", {-kLargestQ, kLargestQ}).value_or(state.map.qy);
    if (state.map.qx.low == state.map.qx.high || state.map.qy.low == state.map.qy.high) {
        throw InputError(table.pathOf("qx") + " and qy must each span more than one value");
    }
    state.colours = {readChoice<ColourMap>(table, "colour_map", colourMapNames()), table.flag("logarithmic", true),
                     table.flag("residuals_in_sigmas"), readRange(table, "colour_range")};
}

void readCurveAndCut(const Table& curve, const Table& cut, ScatteringState& state) {
    state.curve = {readRange(curve, "q", {0, kLargestQ}).value_or(state.curve.q),
                   readCount(curve, "points", state.curve.points, 1, kMostCurvePoints),
                   readChoice<CurveView>(curve, "view", curveViewNames())};
    state.cut = {readChoice<Cut::Kind>(cut, "kind", cutKindNames()),
                 readRange(cut, "q", {0, 2 * kLargestQ}).value_or(state.cut.q), cut.number("azimuth"),
                 std::clamp(cut.number("half_width", state.cut.halfWidth), 0.0, 90.0)};
}

}  // namespace

const QStringList& cutKindNames() {
    static const QStringList names{"none", "circular", "sector", "annulus"};
    return names;
}

const QStringList& curveViewNames() {
    static const QStringList names{"log-log", "guinier", "kratky", "porod"};
    return names;
}

std::shared_ptr<const LoadedData> dataFrom(const Table& table, const JobControl& control) {
    std::vector<DataTable> sets;
    for (const Table& set : readTables(table, "sets", kMaxDataSets)) sets.push_back(readDataSet(set));
    DataSource source =
        sets.empty() ? DataSource::read(table.text("file"), control)
                     : DataSource{table.text("file"), std::make_shared<const std::vector<DataTable>>(std::move(sets))};
    source.index = readCount(table, "data_set", 1, 1, int(source.tables->size())) - 1;
    source.choices = {columnRolesNamed(table.text("columns")), table.text("q_unit"), table.text("intensity_unit"),
                      table.number("wavelength")};
    source.positionsOnly = table.flag("positions_only");
    return std::make_shared<const LoadedData>(std::move(source));
}

bool isQuickToRead(const Table& table) {
    constexpr qsizetype kMostCharacters = 4'000'000;
    if (!table.has("data")) return true;
    qsizetype characters = 0;
    for (const Table& set : table.table("data").tables("sets")) {
        for (const Table& column : set.tables("columns")) characters += column.text("values").size();
    }
    return characters > 0 && characters <= kMostCharacters;
}

QVariantMap toTable(const ScatteringState& state, std::size_t mostEmbeddedValues) {
    QVariantMap table = particleTable(state.particle);
    table["figure"] = kSubjects[int(state.subject)];
    table["variables"] = variablesTable(state.variables);
    table["map"] = mapTable(state);
    table["curve"] = QVariantMap{{"q", toList(state.curve.q)},
                                 {"points", state.curve.points},
                                 {"view", curveViewNames()[int(state.curve.view)]}};
    table["cut"] = QVariantMap{{"kind", cutKindNames()[int(state.cut.kind)]},
                               {"q", toList(state.cut.q)},
                               {"azimuth", state.cut.azimuth},
                               {"half_width", state.cut.halfWidth}};
    table["selection"] = selectionTable(state);
    QVariantList frozen;
    for (const FrozenCurve& curve : state.frozen) frozen << particleTable(curve.particle, {{"name", curve.name}});
    if (!frozen.isEmpty()) table["frozen"] = frozen;
    QVariantList fits;
    for (const FittedParticle& fit : state.fits)
        fits << particleTable(fit.particle, {{"title", fit.title}, {"report", fit.report}});
    if (!fits.isEmpty()) table["fits"] = fits;
    if (state.data) table["data"] = dataTable(*state.data, state.data->source().valueCount() <= mostEmbeddedValues);
    return table;
}

ScatteringState stateFrom(const Table& table, const JobControl& control) {
    ScatteringState state;
    state.particle = readParticle(table);
    if (table.has("data")) state.setData(dataFrom(table.table("data"), control));
    if (table.has("figure")) state.subject = readChoice<Subject>(table, "figure", kSubjects);
    const Table variables = table.table("variables");
    for (const QString& name : variables.values().keys()) {
        const Table entry = variables.table(name);
        state.variables[name] = {readRange(entry, "slider", {-kLargestSliderEnd, kLargestSliderEnd}),
                                 readRange(entry, "bounds"), entry.flag("free")};
    }
    readMap(table.table("map"), state);
    readCurveAndCut(table.table("curve"), table.table("cut"), state);
    readSelection(table.table("selection"), state);
    for (const Table& frozen : readTables(table, "frozen", kMostFrozenCurves)) {
        state.frozen.push_back({frozen.text("name"), readParticle(frozen)});
    }
    for (const Table& fit : readTables(table, "fits", 2)) {
        state.fits.push_back({readParticle(fit), fit.text("title"), fit.text("report")});
    }
    return state;
}

}  // namespace farfield

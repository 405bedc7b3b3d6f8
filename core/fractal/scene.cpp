#include "core/fractal/scene.h"

#include <QColor>
#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "core/fractal/formula/formula_text.h"
#include "core/fractal/supersampling.h"

namespace farfield {
namespace {

const QStringList kBlendNames = {"perceptual", "cosine"};

template <class Enumeration>
Enumeration readChoice(const Table& table, const QString& key, const QStringList& names) {
    const qsizetype index = names.indexOf(table.text(key, names.first()));
    if (index < 0) throw InputError(QString("%1 must be one of %2").arg(table.pathOf(key), names.join(", ")));
    return Enumeration(index);
}

double readNumber(const Table& table, const QString& key, double otherwise, double least, double most) {
    const double value = table.number(key, otherwise);
    if (value < least || value > most)
        throw InputError(QString("%1 must be from %2 to %3").arg(table.pathOf(key)).arg(least).arg(most));
    return value;
}

QRgb parseColour(const QString& text) {
    const QColor colour = QColor::fromString(text);
    if (!colour.isValid()) throw InputError(QString("'%1' is not a colour such as #ff8000").arg(text.left(20)));
    return colour.rgb();
}

Palette readPalette(const Table& table) {
    std::vector<QRgb> colours;
    const QStringList names = table.text("colours").simplified().split(' ', Qt::SkipEmptyParts);
    if (names.isEmpty() || std::size_t(names.size()) > Palette::kMostStops) {
        throw InputError(
            QString("%1 must hold from 1 to %2 colours").arg(table.pathOf("colours")).arg(Palette::kMostStops));
    }
    for (const QString& name : names) colours.push_back(parseColour(name));
    Palette palette =
        Palette::evenlySpaced(table.text("name"), colours, readChoice<Palette::Blend>(table, "blend", kBlendNames));
    if (!table.has("positions")) return palette;
    const std::vector<double> positions = table.numbers("positions");
    if (positions.size() != colours.size() || !std::ranges::is_sorted(positions) || positions.front() < 0 ||
        positions.back() > 1) {
        throw InputError(table.pathOf("positions") + " must rise from 0 to 1, with one for each colour");
    }
    for (std::size_t index = 0; index < positions.size(); ++index) palette.stops[index].position = positions[index];
    return palette;
}

QVariantMap paletteValues(const Palette& palette) {
    QStringList colours;
    QVariantList positions;
    bool isEven = true;
    for (const Palette::Stop& stop : palette.stops) {
        isEven = isEven && stop.position == double(colours.size()) / double(palette.stops.size());
        colours << QColor(stop.colour).name();
        positions << stop.position;
    }
    QVariantMap values{
        {"name", palette.name}, {"colours", colours.join(' ')}, {"blend", kBlendNames[int(palette.blend)]}};
    if (!isEven) values["positions"] = positions;
    return values;
}

Colouring readColouring(const Table& table) {
    Colouring colouring;
    if (table.has("palette")) colouring.palette = readPalette(table.table("palette"));
    colouring.method = readChoice<ColourMethod>(table, "method", kColourMethodNames);
    colouring.density = readNumber(table, "density", colouring.density, kLeastDensity, kMostDensity);
    colouring.offset = table.number("offset", colouring.offset);
    colouring.relief = readNumber(table, "relief", colouring.relief, 0, 1);
    colouring.lightAngle = readNumber(table, "light_angle", colouring.lightAngle, -360, 360);
    if (table.has("interior")) colouring.interior = parseColour(table.text("interior"));
    return colouring;
}

QVariantMap colouringValues(const Colouring& colouring) {
    return {{"palette", paletteValues(colouring.palette)},
            {"method", kColourMethodNames[int(colouring.method)]},
            {"density", colouring.density},
            {"offset", colouring.offset},
            {"relief", colouring.relief},
            {"light_angle", colouring.lightAngle},
            {"interior", QColor(colouring.interior).name()}};
}

}  // namespace

Viewport homeView(const Formula& formula) {
    const std::optional<NamedStep> named = formula.steps.size() == 1 ? identify(formula.steps.front()) : std::nullopt;
    const bool isQuadratic = !formula.julia && formula.highestDegree() == 2;
    const bool isUpsideDown = isQuadratic && named && named->family->mirrored;
    Viewport view = formula.isMandelbrot()
                        ? Viewport::parse("-0.75", "0", "1.6")
                        : Viewport::parse(isQuadratic ? "-0.5" : "0", isUpsideDown ? "-0.5" : "0", "1.25");
    view.mirrored = isUpsideDown;
    view.formula = formula;
    return view;
}

Scene Scene::fromTable(const Table& table) {
    Scene scene;
    scene.view = Viewport::parse(table.text("re"), table.text("im"), table.text("zoom"));
    scene.view.rotation = std::remainder(table.number("rotation"), 360);
    scene.view.mirrored = table.flag("mirrored");
    scene.view.stretch = {table.number("stretch"), table.number("stretch_angle")};
    if (table.has("formula")) scene.view.formula.steps = parseSteps(table.text("formula"));
    if (table.has("julia")) scene.view.formula.julia = JuliaConstant::parse(table.text("julia"));
    scene.view.validate();
    if (table.has("iterations")) scene.limit = checkedLimit(table.number("iterations"));
    scene.engine = readChoice<Engine>(table, "engine", kEngineNames);
    scene.precision = readChoice<Precision>(table, "precision", kPrecisionNames);
    scene.colouring = readColouring(table.table("colour"));
    const Table picture = table.table("picture");
    scene.size =
        checkedSize(picture.integer("width", scene.size.width()), picture.integer("height", scene.size.height()));
    scene.samples = int(readNumber(picture, "samples", scene.samples, 1, kMostSamples));
    return scene;
}

Table Scene::toTable() const {
    QVariantMap values{
        {"re", coordinateText(view.centre.re, view)},
        {"im", coordinateText(view.centre.im, view)},
        {"zoom", zoomText(view.zoom)},
        {"rotation", view.rotation},
        {"mirrored", view.mirrored},
        {"engine", kEngineNames[int(engine)]},
        {"precision", kPrecisionNames[int(precision)]},
        {"colour", colouringValues(colouring)},
        {"picture", QVariantMap{{"width", size.width()}, {"height", size.height()}, {"samples", samples}}}};
    if (limit) values["iterations"] = qlonglong(*limit);
    if (view.stretch != Stretch()) {
        values["stretch"] = view.stretch.octaves;
        values["stretch_angle"] = view.stretch.angle;
    }
    if (view.formula.steps != Formula().steps) values["formula"] = opcodeText(view.formula.steps);
    if (view.formula.julia) values["julia"] = view.formula.julia->text();
    if (!view.isPlainMandelbrot()) values[Document::kNeededVersionKey] = 2;
    return values;
}

RenderRequest Scene::request() const {
    return {.view = view,
            .size = size,
            .limit = limit,
            .engine = engine,
            .precision = precision,
            .wantDistance = colouring.needsDistance()};
}

Viewport relocated(const Viewport& view, const QString& re, const QString& im, const QString& zoom) {
    const Viewport place = Viewport::parse(re, im, zoom);
    Viewport result = view;
    result.centre = place.centre;
    result.zoom = place.zoom;
    return result;
}

QString coordinateText(const BigReal& coordinate, const Viewport& view) {
    // BigReal::parse adds 16 guard bits, which are no digits of the user's.
    return coordinate.toString(
        std::lround(double(std::max(coordinate.bits(), view.coordinateBits()) - 16) * std::log10(2.0)));
}

QString zoomText(const BigReal& zoom) {
    return zoom.toString(18);
}

std::int64_t checkedLimit(double iterations) {
    if (!(iterations >= 1 && iterations <= double(kMostIterations)) || iterations != std::floor(iterations)) {
        throw InputError(
            QString("the iteration limit must be a whole number from 1 to %1").arg(double(kMostIterations)));
    }
    return std::int64_t(iterations);
}

QSize checkedSize(std::int64_t width, std::int64_t height) {
    if (std::min(width, height) < 1 || std::max(width, height) > kMostPictureSide) {
        throw InputError(QString("a picture's width and height must be from 1 to %1").arg(kMostPictureSide));
    }
    return {int(width), int(height)};
}

}  // namespace farfield

#include "core/fractal/fraktaler_format.h"

#include <QRegularExpression>
#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "core/fractal/supersampling.h"

namespace farfield {
namespace {

/// Empty for z^2 + c.
QString describeStep(const Table& step) {
    if (step.has("opcodes")) {
        const QString opcodes = step.text("opcodes").simplified();
        return opcodes == "sqr add" ? QString() : '"' + opcodes.left(60) + '"';
    }
    QStringList changes;
    for (const char* key : {"abs_x", "abs_y", "neg_x", "neg_y"}) {
        if (step.flag(key)) changes << key;
    }
    if (changes == QStringList{"abs_x", "abs_y"}) changes = {"Burning Ship"};
    if (step.number("power", 2) != 2) changes << QString("power %1").arg(step.number("power"));
    return changes.join(", ");
}

void requireMandelbrot(const Table& root) {
    const std::vector<Table> steps = root.tables("formula");
    for (const Table& step : steps) {
        const QString other = describeStep(step);
        if (other.isEmpty()) continue;
        throw InputError(QString("its formula is %1%2; Farfield draws only the Mandelbrot set of power 2")
                             .arg(steps.size() > 1 ? "a hybrid with " : "Mandelbrot altered by ", other));
    }
}

}  // namespace

bool looksLikeFraktaler(const QString& text) {
    static const QRegularExpression key(
        R"(^[ \t]*(program[ \t]*=[ \t]*["']fraktaler|\[?(location|bailout|transform)[ \t]*[.\]=]|\[\[formula\]\]))",
        QRegularExpression::MultilineOption);
    return text.contains(key);
}

Import parseFraktaler(const QString& text, const Scene& base) {
    const Table root = Table::parse(text);
    requireMandelbrot(root);
    const Table location = root.table("location");
    const Table transform = root.table("transform");
    const Table image = root.table("image");

    Import import{base};
    Scene& scene = import.scene;
    scene.view = Viewport::parse(location.text("real", "0"), location.text("imag", "0"), location.text("zoom", "1"));
    // It reflects after rotating, and a Viewport before.
    scene.view.mirrored = transform.flag("reflect");
    scene.view.rotation = std::remainder(transform.number("rotate") * (scene.view.mirrored ? -1 : 1), 360) + 0.0;
    scene.limit = checkedLimit(root.table("bailout").number("iterations", 1024));
    scene.size = checkedSize(image.integer("width", 1024), image.integer("height", 576));
    scene.samples = int(std::clamp<std::int64_t>(image.integer("subframes", 1), base.samples, kMostSamples));

    if (transform.number("stretch_amount") != 0) import.omissions << "stretch";
    if (transform.flag("exponential_map")) import.omissions << "exponential map";
    if (root.table("colour").has("shader")) import.omissions << "colour shader";
    return import;
}

QString toFraktaler(const Scene& scene) {
    const Viewport& view = scene.view;
    QVariantMap bailout;
    // Each has its own default of 1024.
    for (const char* key :
         {"iterations", "maximum_reference_iterations", "maximum_perturb_iterations", "maximum_bla_steps"}) {
        bailout[key] = qlonglong(scene.limit.value_or(0));
    }
    const QVariantMap location{{"real", coordinateText(view.centre.re, view)},
                               {"imag", coordinateText(view.centre.im, view)},
                               {"zoom", zoomText(view.zoom)}};
    const QVariantMap transform{{"rotate", (view.mirrored ? -view.rotation : view.rotation) + 0.0},
                                {"reflect", view.mirrored}};
    const QVariantMap image{
        {"width", scene.size.width()}, {"height", scene.size.height()}, {"subframes", scene.samples}};
    return Table({{"program", "fraktaler-3"},
                  {"location", location},
                  {"bailout", bailout},
                  {"transform", transform},
                  {"image", image}})
        .toToml();
}

}  // namespace farfield

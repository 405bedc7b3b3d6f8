#include "tests/support/sampled_views.h"

#include <QFile>
#include <algorithm>
#include <bit>

#include "core/fractal/formula/formula_text.h"

namespace farfield::test {
namespace {

QList<QStringList> rowsOf(const QString& name, QChar separator) {
    QFile file(FARFIELD_SOURCE_DIR "/tests/data/" + name);
    if (!file.open(QIODevice::ReadOnly)) qFatal("cannot read %s", qPrintable(file.fileName()));
    QList<QStringList> rows;
    for (file.readLine(); !file.atEnd();) rows.append(QString(file.readLine()).trimmed().split(separator));
    return rows;
}

SampledView readView(const QString& folder, const QStringList& row) {
    SampledView view{
        row[0],
        {.view = Viewport::parse(row[1], row[2], row[3]), .size = {640, 360}, .limit = row[4].toLongLong()},
        {}};
    Viewport& viewport = view.request.view;
    if (!row.value(5).isEmpty()) viewport.formula.steps = parseSteps(row[5]);
    if (!row.value(6).isEmpty()) viewport.formula.julia = JuliaConstant::parse(row[6]);
    if (const QStringList parts = row.value(7).split(','); parts.size() == 4)
        viewport.setTransform({parts[0].toDouble(), parts[1].toDouble(), parts[2].toDouble(), parts[3].toDouble()});
    for (const QStringList& sample : rowsOf(folder + view.name + ".csv", ',')) {
        // Such an orbit is chaotic, and may end either way.
        if (sample[3].isEmpty() && !sample.value(4).isEmpty() && sample[4].toDouble() < kGrazingDistance) continue;
        std::optional<ExactEscape> exact;
        if (!sample[3].isEmpty())
            exact = {sample[2].toLongLong(), sample[2].toDouble() - sample[3].toDouble(), sample[4].toDouble()};
        view.samples.emplace_back(QPoint(sample[0].toInt(), sample[1].toInt()), exact);
    }
    return view;
}

std::vector<SampledView> readViews(const QString& folder) {
    std::vector<SampledView> views;
    for (const QStringList& row : rowsOf(folder + "views.tsv", '\t')) views.push_back(readView(folder, row));
    return views;
}

}  // namespace

Field SampledView::everythingButTheSamples() const {
    Field field{request.size, *request.limit, {}, {}};
    const auto escapes =
        std::make_shared<Escape[]>(field.pixelCount(), std::bit_cast<Escape>(std::uint64_t(WORD_INTERIOR)));
    for (const auto& [pixel, exact] : samples) escapes[std::ptrdiff_t(field.indexOf(pixel.x(), pixel.y()))] = {};
    field.escapes = escapes;
    field.distances = std::make_shared<DistanceEstimate[]>(field.pixelCount());
    return field;
}

const std::vector<SampledView>& sampledViews() {
    static const std::vector<SampledView> views = readViews("views/");
    return views;
}

const std::vector<SampledView>& sampledFormulaViews() {
    static const std::vector<SampledView> views = readViews("formulas/");
    return views;
}

const SampledView& sampledView(const QString& name) {
    for (const std::vector<SampledView>* views : {&sampledViews(), &sampledFormulaViews()}) {
        const auto found = std::ranges::find(*views, name, &SampledView::name);
        if (found != views->end()) return *found;
    }
    qFatal("no view is called %s", qPrintable(name));
}

}  // namespace farfield::test

#include "tests/support/sampled_views.h"

#include <QFile>
#include <algorithm>
#include <bit>

namespace farfield::test {
namespace {

QList<QStringList> rowsOf(const QString& name, QChar separator) {
    QFile file(FARFIELD_SOURCE_DIR "/tests/data/views/" + name);
    if (!file.open(QIODevice::ReadOnly)) qFatal("cannot read %s", qPrintable(file.fileName()));
    QList<QStringList> rows;
    for (file.readLine(); !file.atEnd();) rows.append(QString(file.readLine()).trimmed().split(separator));
    return rows;
}

SampledView readView(const QStringList& row) {
    SampledView view{
        row[0],
        {.view = Viewport::parse(row[1], row[2], row[3]), .size = {640, 360}, .limit = row[4].toLongLong()},
        {}};
    for (const QStringList& sample : rowsOf(view.name + ".csv", ',')) {
        std::optional<ExactEscape> exact;
        if (!sample[3].isEmpty())
            exact = {sample[2].toLongLong(), sample[2].toDouble() - sample[3].toDouble(), sample[4].toDouble()};
        view.samples.emplace_back(QPoint(sample[0].toInt(), sample[1].toInt()), exact);
    }
    return view;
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
    static const std::vector<SampledView> views = [] {
        std::vector<SampledView> read;
        for (const QStringList& row : rowsOf("views.tsv", '\t')) read.push_back(readView(row));
        return read;
    }();
    return views;
}

const SampledView& sampledView(const QString& name) {
    const auto found = std::ranges::find(sampledViews(), name, &SampledView::name);
    if (found == sampledViews().end()) qFatal("no view is called %s", qPrintable(name));
    return *found;
}

}  // namespace farfield::test

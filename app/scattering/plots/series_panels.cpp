#include <algorithm>

#include "app/scattering/plots/fit_panels.h"
#include "core/scattering/workbench/series_table.h"

namespace farfield::scattering {
namespace {

/// With a margin, and a width even if all values are the same.
Range roomFor(const QList<double>& values) {
    if (values.isEmpty()) return {0, 1};
    const auto [low, high] = std::ranges::minmax(values);
    const double margin = high > low ? 0.06 * (high - low) : low == 0 ? 1 : 0.05 * std::abs(low);
    return {low - margin, high + margin};
}

Panel panelOf(const SeriesTable& table, const QString& name, const Look& look) {
    const qsizetype column = table.names.indexOf(name);
    Series sound{Series::Style::Points, look.measured, "Fitted"}, poor{Series::Style::Points, look.model, "Poor fit"};
    QList<double> xs, ys, failed;
    for (const SeriesTable::Row& row : table.rows) {
        if (std::isnan(row.variable)) continue;
        xs << row.variable;
        if (!row.fit.minimum) {
            failed << row.variable;
            continue;
        }
        const FitMinimum& minimum = *row.fit.minimum;
        const Estimate estimate = column < 0 ? Estimate{minimum.reducedChi2} : minimum.estimates[column];
        Series& series = minimum.quality == FitQuality::Poor ? poor : sound;
        // What the data do not determine gets a bar that leaves the plot.
        const double bar = std::min(estimate.uncertainty, 1e3 * std::abs(estimate.value));
        series.x << row.variable;
        series.y << estimate.value;
        series.below << bar;
        series.above << bar;
        ys << estimate.value - (estimate.determined ? bar : 0) << estimate.value + (estimate.determined ? bar : 0);
    }
    const QString unit = table.units.value(column);
    Panel panel{.rect = {},
                .x = {table.variableName, roomFor(xs)},
                .y = {column < 0 ? "Reduced χ²" : name + (unit.isEmpty() ? "" : " (" + unit + ')'), roomFor(ys)},
                .hasGrid = true,
                .series = {sound, poor}};
    panel.x.countsThings = std::ranges::all_of(xs, [](double x) { return x == std::round(x); });
    std::erase_if(panel.series, [](const Series& series) { return series.x.isEmpty(); });
    const double reach = (panel.x.range.high - panel.x.range.low) / std::max(3.0 * double(xs.size()), 100.0);
    for (const double x : failed) panel.shaded.push_back({x - reach, x + reach});
    return panel;
}

}  // namespace

std::vector<Panel> seriesPanels(const SeriesTable& table, const QStringList& names, QSize size, const Look& look) {
    const int line = look.line();
    const QRect room = QRect({}, size) - QMargins(7 * line, line, line * 3 / 2, line * 9 / 4);
    std::vector<Panel> panels;
    for (const QString& name : names) {
        const int height = room.height() / int(names.size()), top = room.top() + int(panels.size()) * height;
        Panel& panel = panels.emplace_back(panelOf(table, name, look));
        panel.rect = {room.left(), top, room.width(), height - line / 2};
        if (panels.size() > 1) std::ranges::for_each(panel.series, [](Series& series) { series.name.clear(); });
        if (std::ssize(panels) == names.size()) continue;
        panel.x.label.clear();
        panel.x.marks = Axis::Marks::Ticks;
    }
    return panels;
}

QSize seriesFigureSize(const QStringList& names) {
    return {600, std::max(400, 60 + 180 * int(names.size()))};
}

}  // namespace farfield::scattering

#include <algorithm>
#include <cmath>

#include "app/scattering/plots/scene_panels.h"
#include "core/scattering/workbench/loaded_data.h"
#include "core/scattering/workbench/scene.h"

namespace farfield {
namespace {

constexpr Range kNothing{HUGE_VAL, -HUGE_VAL};
constexpr qsizetype kMostErrorBars = 3000;
constexpr double kMostDecades = 14;

bool isEmpty(Range range) {
    return !(range.low <= range.high);
}
Range united(Range a, Range b) {
    return {std::min(a.low, b.low), std::max(a.high, b.high)};
}

Range extentOf(const Series& series, Range x) {
    Range extent = kNothing;
    for (qsizetype i = 0; i < series.x.size(); ++i) {
        if (x.contains(series.x[i]) && std::isfinite(series.y[i])) extent = united(extent, {series.y[i], series.y[i]});
    }
    return extent;
}

/// Out to round numbers, so that the axis stands still while a slider moves the curve a little.
Range rounded(Range range, bool logarithmic) {
    if (isEmpty(range)) return {logarithmic ? 0.1 : 0, 1};
    if (logarithmic) {
        const double high = std::log10(range.high) + 0.02;
        const double low = std::max(std::log10(range.low) - 0.02, high - kMostDecades);
        const double step = high - low > 4 ? 1 : high - low > 1 ? 0.5 : 0.1;
        return {std::pow(10, step * std::floor(low / step)), std::pow(10, step * std::ceil(high / step))};
    }
    const double span = std::max({range.high - range.low, 1e-6 * std::abs(range.high), 1e-200});
    const double step = std::pow(10, std::floor(std::log10(span))) / 2;
    return {step * std::floor(range.low / step), step * std::ceil((range.high + span / 50) / step)};
}

/// The first that has no points in it, so that the legend stays where it is while a curve moves a little.
Qt::Alignment emptiestCorner(const Panel& panel) {
    constexpr qsizetype kSamples = 300;
    const auto pointsIn = [&](Qt::Alignment corner) {
        const Range across = corner.testFlag(Qt::AlignLeft) ? Range{0, 0.45} : Range{0.55, 1};
        const Range upwards = corner.testFlag(Qt::AlignBottom) ? Range{0, 0.2} : Range{0.8, 1};
        int count = 0;
        for (const Series& series : panel.series) {
            for (qsizetype i = 0; i < series.x.size(); i += 1 + series.x.size() / kSamples)
                count += across.contains(panel.x.fractionAt(series.x[i])) &&
                                 upwards.contains(panel.y.fractionAt(series.y[i]))
                             ? 1
                             : 0;
        }
        return count;
    };
    return std::ranges::min(std::array{Qt::AlignBottom | Qt::AlignLeft, Qt::AlignTop | Qt::AlignRight,
                                       Qt::AlignTop | Qt::AlignLeft, Qt::AlignBottom | Qt::AlignRight},
                            {}, pointsIn);
}

/// Turns a scene's curves into series in the coordinates of one view.
class CurveLayout {
public:
    CurveLayout(const ScatteringScene& scene, const Curves& curves, const ScatteringState& state, const Look& look)
        : m_scene(scene),
          m_curves(curves),
          m_state(state),
          m_look(look),
          m_isAzimuthal(scene.isMap() && scene.state.cut.kind == Cut::Kind::Annulus),
          m_view{m_isAzimuthal ? CurveView::LogLog : state.curve.view} {}

    Panel intensities() const {
        const Axis x = xAxis();
        std::vector<Series> series;
        Range data = kNothing;
        if (!m_curves.measured.empty()) {
            series = {measured(false), measured(true)};
            data = united(extentOf(series[0], x.range), extentOf(series[1], x.range));
        }
        Range models = kNothing;
        for (std::size_t i = 0; i < m_curves.frozen.size(); ++i) {
            series.push_back(
                line({Series::Style::Dashes, m_look.accent(i), m_scene.state.frozen[i].name}, m_curves.frozen[i]));
            models = united(models, extentOf(series.back(), x.range));
        }
        series.push_back(line({Series::Style::Line, m_look.model, "Model"}, m_curves.model));
        models = united(models, extentOf(series.back(), x.range));
        // The data hold the axis still, unless that would hide much of the model.
        const QList<double>& model = series.back().y;
        const auto inView = std::ranges::count_if(model, [&](double y) { return data.contains(y); });
        Range shown = 3 * inView >= 2 * model.size() && !isEmpty(data) ? data : united(data, models);
        if (m_view.view == CurveView::Kratky || m_view.view == CurveView::Porod) shown = united(shown, {0, 0});

        const QString unit = m_scene.comparison ? m_scene.state.data()->measurement().intensityUnit : "1/cm";
        Panel panel{.rect = {},
                    .x = x,
                    .y = {m_view.yLabel(unit), rounded(shown, m_view.isLogarithmic()), m_view.isLogarithmic()},
                    .title = m_scene.isMap()  ? m_scene.state.cut.description()
                             : m_look.isPrint ? ""
                                              : "Random orientation",
                    .hasGrid = true,
                    .series = std::move(series),
                    .shaded = excluded()};
        panel.legendPlace = emptiestCorner(panel);
        return panel;
    }

    Panel residuals() const {
        Series series{Series::Style::Points, m_look.measured};
        for (std::size_t i = 0; i < m_curves.x.size(); ++i) add(series, i, m_curves.residuals[i]);
        const Axis x = xAxis();
        const Range extent = united(extentOf(series, x.range), {-2.9, 2.9});
        const double largest = std::max(-extent.low, extent.high);
        const double decade = std::pow(10, std::floor(std::log10(largest)));
        const double reach = decade * std::ceil(largest / decade / 1.1);
        return {.rect = {},
                .x = x,
                .y = {"Δ / σ", {-1.15 * reach, 1.15 * reach}, false, Axis::Marks::Numbers, reach},
                .hasGrid = true,
                .series = {series},
                .shaded = excluded()};
    }

private:
    Axis xAxis() const {
        if (m_isAzimuthal) return {"Azimuth (°)", {0, 360}, false, Axis::Marks::Numbers, 90};
        Range q = m_state.curve.q;
        if (m_scene.isMap() && !m_curves.x.empty()) {
            const auto positive = std::ranges::upper_bound(m_curves.x, 0.0);
            q = {m_view.isLogarithmic() && positive != m_curves.x.end() ? *positive / 1.1 : 0,
                 m_curves.x.back() * 1.05};
        }
        if (q.high <= q.low) q = {q.low / 2, std::max(2 * q.high, 1e-6)};
        if (m_view.isLogarithmic() && q.low <= 0) q.low = q.high / 1000;
        return {m_view.xLabel(), {m_view.x(q.low), m_view.x(q.high)}, m_view.isLogarithmic()};
    }

    bool add(Series& series, std::size_t i, double y) const {
        const bool hasPlace = m_isAzimuthal || !m_view.isLogarithmic() || m_curves.x[i] > 0;
        if (!hasPlace || (std::isnan(y) && series.style == Series::Style::Points)) return false;
        series.x << m_view.x(m_curves.x[i]);
        series.y << y;
        return true;
    }

    Series line(Series series, const std::vector<double>& intensity) const {
        for (std::size_t i = 0; i < intensity.size(); ++i) add(series, i, m_view.y(m_curves.x[i], intensity[i]));
        return series;
    }

    Series measured(bool used) const {
        Series series{Series::Style::Points, used ? m_look.measured : QColor(140, 140, 140, 150),
                      used ? "Measured" : ""};
        for (std::size_t i = 0; i < m_curves.x.size(); ++i) {
            const auto yAt = [&](double offset) { return m_view.y(m_curves.x[i], m_curves.measured[i] + offset); };
            if (std::isnan(m_curves.residuals[i]) == used || !add(series, i, yAt(0)) || m_curves.error.empty())
                continue;
            // A bar that reaches below zero runs off a logarithmic axis.
            series.below << yAt(0) - yAt(-std::min(m_curves.error[i], std::isnan(yAt(-m_curves.error[i]))
                                                                          ? m_curves.measured[i] * (1 - 1e-6)
                                                                          : HUGE_VAL));
            series.above << yAt(m_curves.error[i]) - yAt(0);
        }
        if (series.x.size() > kMostErrorBars) series.below.clear();
        return series;
    }

    std::vector<Range> excluded() const {
        std::vector<Range> intervals;
        if (m_isAzimuthal || !m_scene.comparison) return intervals;
        if (const auto q = m_state.currentSet().selection.q) intervals = {{0, q->low}, {q->high, HUGE_VAL}};
        for (const Mask& mask : m_state.currentSet().selection.masks) {
            if (mask.shape == Mask::Shape::Band) intervals.push_back(mask.x);
        }
        for (Range& interval : intervals) interval = {m_view.x(interval.low), m_view.x(interval.high)};
        return intervals;
    }

    const ScatteringScene& m_scene;
    const Curves& m_curves;
    const ScatteringState& m_state;
    const Look& m_look;
    bool m_isAzimuthal;
    CurveTransform m_view;
};

}  // namespace

std::vector<Panel> curvePanels(const ScatteringScene& scene, const ScatteringState& state, QSize size,
                               const Look& look) {
    if (!scene.curves) return {};
    const CurveLayout layout(scene, *scene.curves, state, look);
    const int line = look.line();
    std::vector<Panel> panels{layout.intensities()};
    const bool hasLongNumbers =
        !panels[0].y.logarithmic && panels[0].y.range.high < 0.01 && state.curve.view != CurveView::Guinier;
    const QRect room =
        QRect({}, size) - QMargins(line * (hasLongNumbers ? 13 : 10) / 2,
                                   panels[0].title.isEmpty() ? line : line * 3 / 2, line * 3 / 2, line * 11 / 4);
    panels[0].rect = room;
    if (scene.curves->residuals.empty()) return panels;

    const int height = std::max(room.height() / 5, 5 * line / 2);
    panels.push_back(layout.residuals());
    panels[1].rect = room.adjusted(0, room.height() - height, 0, 0);
    panels[0].rect.setBottom(panels[1].rect.top() - line * 3 / 4);
    panels[0].x.marks = Axis::Marks::Ticks;
    panels[0].x.label.clear();
    return panels;
}

}  // namespace farfield

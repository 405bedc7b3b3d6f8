#include <algorithm>
#include <cmath>

#include "app/scattering/plots/axis_ranges.h"
#include "app/scattering/plots/legend.h"
#include "app/scattering/plots/scene_panels.h"
#include "core/scattering/fit/posterior.h"
#include "core/scattering/workbench/fitting.h"
#include "core/scattering/workbench/loaded_data.h"
#include "core/scattering/workbench/scene.h"

namespace farfield::scattering {
namespace {

using enum Series::Style;

constexpr qsizetype kMostErrorBars = 3000;
/// Of all threads together. Beyond that, neighbouring points are averaged.
constexpr std::size_t kMostThreadPointsOnScreen = 100'000;
constexpr std::size_t kMostThreadPointsInPrint = 300'000;
/// An offset that would pass this many decades in all is reduced.
constexpr double kMostOffsetDecades = 12;

/// Times a value, it stands for 0 on a logarithmic axis.
constexpr double kOffTheAxis = 1e-6;

/// One data set in the plot, or the model alone.
struct Layer {
    const Curves& curves;
    qsizetype place;
    int rank;  ///< Among the sets in the plot.
    double factor;
};

/// Turns a scene's curves into series in the coordinates of one view.
class CurveLayout {
public:
    CurveLayout(const ScatteringScene& scene, const Curves& curves, const ScatteringState& state, const Look& look)
        : m_scene(scene),
          m_curves(curves),
          m_state(state),
          m_look(look),
          m_isAzimuthal(scene.isMap() && scene.state.cut.kind == Cut::Kind::Annulus),
          m_view{m_isAzimuthal ? CurveView::LogLog : state.curve.view},
          m_places(scene.state.overlaidSets()),
          m_x(xAxis()) {
        const auto addLayer = [&](const Curves& of, qsizetype place) {
            const int rank = int(std::max<qsizetype>(m_places.indexOf(place), 0));
            m_layers.push_back({of, place, rank, factorOf(rank)});
        };
        const auto later = std::ranges::lower_bound(scene.others, scene.state.current, {}, &OverlaidSet::place);
        for (auto other = scene.others.begin(); other != later && !isCrowd(); ++other)
            addLayer(other->curves, other->place);
        addLayer(curves, scene.state.current);
        for (auto other = later; other != scene.others.end() && !isCrowd(); ++other)
            addLayer(other->curves, other->place);
    }

    bool isCrowd() const { return m_places.size() > kMostOverlaidSets; }

    Panel intensities() {
        std::vector<Series> series = isCrowd() ? threads() : std::vector<Series>();
        for (const bool used : {false, true}) {
            for (const Layer& layer : m_layers) {
                if (!layer.curves.measured.empty()) series.push_back(measured(layer, used));
            }
        }
        Range data = kNothing, models = kNothing;
        for (const Series& each : series) data = united(data, extentOf(each, m_x.range));
        const auto firstModel = std::ssize(series);
        for (const Layer& layer : m_layers) addModels(series, layer);
        qsizetype count = 0, inView = 0;
        for (auto model = series.begin() + firstModel; model != series.end(); ++model) {
            if (model->style == Band) continue;
            models = united(models, extentOf(*model, m_x.range));
            count += model->y.size();
            inView += std::ranges::count_if(std::as_const(model->y), [&](double y) { return data.contains(y); });
        }
        // On the screen, the data hold the bottom of the axis still, unless that would hide much of the model.
        Range shown = united(data, models);
        if (!m_look.isPrint && 3 * inView >= 2 * count && !isEmpty(data)) shown.low = data.low;
        if (m_view.view == CurveView::Kratky || m_view.view == CurveView::Porod) shown = united(shown, {0, 0});
        return {.rect = {},
                .x = m_x,
                .y = {orElse(m_state.figure.yLabel, m_view.yLabel(intensityUnit())),
                      rounded(shown, m_view.isLogarithmic()), m_view.isLogarithmic()},
                .title = orElse(m_state.figure.title, usualTitle()),
                .hasGrid = true,
                .series = std::move(series),
                .shaded = excluded(),
                .note = m_hidden > 0 ? counted(m_hidden, "point") + " ≤ 0 not shown" : QString()};
    }

    Panel residuals() const {
        std::vector<Series> series;
        Range extent{-2.9, 2.9};
        for (const Layer& layer : m_layers) {
            if (layer.curves.model.empty()) continue;
            Series& points =
                series.emplace_back(Series{.style = Points, .colour = colourOf(layer), .marker = markerOf(layer)});
            for (std::size_t i = 0; i < layer.curves.residuals.size(); ++i)
                add(points, layer.curves.x[i], layer.curves.residuals[i]);
            extent = united(extent, extentOf(points, m_x.range));
        }
        const double largest = std::max(-extent.low, extent.high);
        const double decade = std::pow(10, std::floor(std::log10(largest)));
        const double reach = decade * std::ceil(largest / decade / 1.1);
        return {.rect = {},
                .x = m_x,
                .y = {"Δ / σ", {-1.15 * reach, 1.15 * reach}, false, Axis::Marks::Numbers, reach},
                .hasGrid = true,
                .series = std::move(series),
                .shaded = excluded()};
    }

    /// In place of a legend for a crowd: the colours against the sets' places in the series.
    Panel colourBar() const {
        const std::vector<double> values = seriesValuesOf(m_scene.state.sets);
        const auto count = std::ssize(values);
        const double step = (values.back() - values.front()) / double(count - 1);
        bool isEven = step > 0;
        for (qsizetype place = 0; place < count; ++place)
            isEven = isEven && std::abs(values[place] - values.front() - step * double(place)) < step / 2;
        QImage image(1, int(count), QImage::Format_RGB32);
        for (int place = 0; place < count; ++place)
            image.setPixelColor(0, int(count) - 1 - place, m_look.ofSet(place, count));
        const Range range =
            isEven ? Range{values.front() - step / 2, values.back() + step / 2} : Range{0.5, double(count) + 0.5};
        const bool showsValues = isEven && (values.front() != 1 || step != 1);
        const bool areWhole = std::ranges::all_of(values, [](double value) { return value == std::round(value); });
        return {.rect = {},
                .x = {.label = {}, .marks = Axis::Marks::None},
                .y = {.label = showsValues ? "Series value" : "Data set",
                      .range = range,
                      .countsThings = !showsValues || areWhole},
                .numbersOnRight = true,
                .image = image};
    }

private:
    static QString orElse(const QString& typed, const QString& usual) { return typed.isEmpty() ? usual : typed; }

    QString usualTitle() const {
        if (m_scene.isMap() && m_places.size() <= 1) return m_scene.state.cut.description();
        return m_look.isPrint || m_scene.isMap() ? "" : "Random orientation";
    }

    /// None, unless all sets are known to be in one.
    QString intensityUnit() const {
        if (!m_scene.comparison) return "1/cm";
        const auto unitOf = [this](qsizetype place) {
            return m_scene.state.sets[place].data->measurement().intensityUnit;
        };
        const QString first = unitOf(m_places.first());
        return std::ranges::all_of(m_places, [&](qsizetype place) { return unitOf(place) == first; }) ? first
                                                                                                      : QString();
    }

    double factorOf(int rank) const {
        const double limit = kMostOffsetDecades / double(std::max<qsizetype>(m_places.size() - 1, 1));
        return std::pow(10, rank * std::clamp(std::log10(m_state.figure.offset), -limit, limit));
    }

    QColor colourOf(const Layer& layer) const {
        // In a long list of which few are shown, neighbours would have nearly the same colour.
        const qsizetype count = m_scene.state.sets.size();
        return isCrowd()                   ? m_look.text
               : count > kMostOverlaidSets ? m_look.ofSet(layer.rank, 1)
                                           : m_look.ofSet(layer.place, count);
    }
    int markerOf(const Layer& layer) const { return isCrowd() ? 0 : layer.rank; }

    Axis xAxis() const {
        if (m_isAzimuthal)
            return {orElse(m_state.figure.xLabel, "Azimuth (°)"), {0, 360}, false, Axis::Marks::Numbers, 90};
        Range q = m_state.curve.q;
        if (m_scene.isMap() && !m_curves.x.empty()) {
            const auto rangeOf = [this](const std::vector<double>& x) {
                const auto positive = std::ranges::upper_bound(x, 0.0);
                return positive == x.end() ? kNothing
                                           : Range{m_view.isLogarithmic() ? *positive / 1.1 : 0, x.back() * 1.05};
            };
            Range all = rangeOf(m_curves.x);
            for (const OverlaidSet& other : m_scene.others) all = united(all, rangeOf(other.curves.x));
            if (!isEmpty(all)) q = all;
        }
        if (q.high <= q.low) q = {q.low / 2, std::max(2 * q.high, 1e-6)};
        if (m_view.isLogarithmic() && q.low <= 0) q.low = q.high / 1000;
        return {orElse(m_state.figure.xLabel, m_view.xLabel()),
                {m_view.x(q.low), m_view.x(q.high)},
                m_view.isLogarithmic()};
    }

    bool add(Series& series, double x, double y) const {
        const bool hasPlace = m_isAzimuthal || !m_view.isLogarithmic() || x > 0;
        if (!hasPlace || (std::isnan(y) && series.style == Points)) return false;
        series.x << m_view.x(x);
        series.y << y;
        return true;
    }

    void addModels(std::vector<Series>& series, const Layer& layer) const {
        const Curves& curves = layer.curves;
        const auto addLine = [&](Series line, const std::vector<double>& intensity) {
            for (std::size_t i = 0; i < intensity.size(); ++i)
                add(line, curves.x[i], m_view.y(curves.x[i], layer.factor * intensity[i]));
            if (!intensity.empty()) series.push_back(std::move(line));
        };
        const std::vector<FrozenCurve> compared = m_scene.state.comparedCurves();
        for (std::size_t i = 0; i < curves.frozen.size(); ++i)
            addLine({Dashes, m_look.accent(i), compared[i].name}, curves.frozen[i]);
        const auto nameOnce = [&](Series::Style style, const char* name) {
            return std::ranges::count(series, style, &Series::style) == 0 ? name : "";
        };
        const QColor colour = m_layers.size() > 1 ? m_look.text : m_look.model;
        if (const CredibleBand* band = bandOf(m_state, layer.place); band && !band->q.empty()) {
            Series area{Band, colour, nameOnce(Band, "95% credible")};
            for (std::size_t i = 0; i < band->q.size(); ++i) {
                double low = m_view.y(band->q[i], layer.factor * band->low[i]);
                if (std::isnan(low)) low = m_view.y(band->q[i], layer.factor * band->high[i] * kOffTheAxis);
                if (add(area, band->q[i], low)) area.above << m_view.y(band->q[i], layer.factor * band->high[i]) - low;
            }
            series.push_back(std::move(area));
        }
        addLine({Line, colour, nameOnce(Line, "Model")}, curves.model);
    }

    QString nameOf(const Layer& layer) const {
        const DataSet& set = m_scene.state.sets[layer.place];
        if (m_places.size() == 1) return orElse(set.label, "Measured");
        return set.name() + (layer.factor == 1 ? "" : " (×" + formatNumber(layer.factor, 3).replace("×", "·") + ')');
    }

    Series measured(const Layer& layer, bool used) {
        const Curves& curves = layer.curves;
        Series series{.style = Points,
                      .colour = used ? colourOf(layer) : QColor(165, 165, 165),
                      .name = used ? nameOf(layer) : "",
                      .marker = markerOf(layer)};
        for (std::size_t i = 0; i < curves.x.size(); ++i) {
            const auto yAt = [&](double offset) {
                return m_view.y(curves.x[i], layer.factor * (curves.measured[i] + offset));
            };
            if (std::isnan(curves.residuals[i]) == used) continue;
            const bool isShown = add(series, curves.x[i], yAt(0));
            m_hidden += !isShown && used && (curves.x[i] == 0 || m_x.range.contains(m_view.x(curves.x[i]))) ? 1 : 0;
            if (!isShown || curves.error.empty()) continue;
            // A bar that reaches below zero runs off a logarithmic axis.
            const double below =
                std::isnan(yAt(-curves.error[i])) ? curves.measured[i] * (1 - kOffTheAxis) : curves.error[i];
            series.below << yAt(0) - yAt(-below);
            series.above << yAt(curves.error[i]) - yAt(0);
        }
        if (series.x.size() > kMostErrorBars) series.below.clear();
        return series;
    }

    std::vector<Series> threads() {
        const QList<DataSet>& sets = m_scene.state.sets;
        const std::size_t most = std::max<std::size_t>(
            (m_look.isPrint ? kMostThreadPointsInPrint : kMostThreadPointsOnScreen) / m_places.size(), 20);
        std::vector<Series> series;
        for (int rank = 0; rank < m_places.size(); ++rank) {
            const DataSet& set = sets[m_places[rank]];
            if (m_places[rank] == m_scene.state.current || set.data->isMap()) continue;
            const std::vector<double>&q = set.data->measurement()[ColumnRole::Q], &intensity = set.data->intensity();
            const std::vector<std::uint8_t> used = set.usedPoints();
            const double factor = factorOf(rank);
            // Evenly spaced points crowd together at the top of a logarithmic axis, so the bins follow the axis.
            const double ratio = std::pow(m_x.range.high / m_x.range.low, 1 / double(most)),
                         width = (m_x.range.high - m_x.range.low) / double(most);
            Series& thread = series.emplace_back(Series{Thread, m_look.ofSet(m_places[rank], sets.size())});
            for (std::size_t first = 0, end = 0; first < q.size(); first = end) {
                const double edge = m_x.logarithmic ? q[first] * ratio : m_view.qAt(m_view.x(q[first]) + width);
                QPointF sum;
                int count = 0;
                for (end = first; end < q.size() && (end == first || q[end] < edge); ++end) {
                    if (used[end]) sum += QPointF(q[end], intensity[end]), ++count;
                }
                const double y = count > 0 ? m_view.y(sum.x() / count, factor * sum.y() / count) : NAN;
                m_hidden += std::isnan(y) ? count : 0;
                add(thread, count > 0 ? sum.x() / count : q[first], y);
            }
        }
        return series;
    }

    std::vector<Range> excluded() const {
        std::vector<Range> intervals;
        if (m_isAzimuthal || !m_scene.comparison || (m_look.isPrint && m_places.size() > 1)) return intervals;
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
    QList<qsizetype> m_places;
    Axis m_x;
    std::vector<Layer> m_layers;
    std::size_t m_hidden = 0;  ///< Points in use that the axes have no place for.
};

}  // namespace

std::vector<Panel> curvePanels(const ScatteringScene& scene, const ScatteringState& state, QSize size,
                               const Look& look) {
    if (!scene.curves) return {};
    CurveLayout layout(scene, *scene.curves, state, look);
    const int line = look.line();
    std::vector<Panel> panels{layout.intensities()};
    const Axis& y = panels[0].y;
    const bool hasLongNumbers =
        !y.logarithmic && state.curve.view != CurveView::Guinier && !Range{0.01, 1e4}.contains(y.range.high);
    const bool hasHeading = !panels[0].title.isEmpty() || !panels[0].note.isEmpty();
    const QRect room =
        QRect({}, size) - QMargins(line * (hasLongNumbers ? 13 : 10) / 2, hasHeading ? line * 3 / 2 : line,
                                   layout.isCrowd() ? line * 6 : line * 3 / 2, line * 11 / 4);
    panels[0].rect = room;
    if (!scene.curves->residuals.empty() && (state.figure.showsResiduals || !look.isPrint)) {
        const int height = std::max(room.height() / 5, 5 * line / 2);
        panels.push_back(layout.residuals());
        panels[1].rect = room.adjusted(0, room.height() - height, 0, 0);
        panels[0].rect.setBottom(panels[1].rect.top() - line * 3 / 4);
        panels[0].x.marks = Axis::Marks::Ticks;
        panels[0].x.label.clear();
    }
    makeRoomForLegend(panels[0], look);
    if (!layout.isCrowd()) return panels;
    panels.push_back(layout.colourBar());
    panels.back().rect = {room.right() + line * 3 / 4, room.top(), line * 3 / 4, panels[0].rect.height()};
    return panels;
}

}  // namespace farfield::scattering

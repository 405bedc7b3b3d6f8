#include "app/scattering/plots/panel_painter.h"

#include <qcustomplot.h>

namespace farfield {
namespace {

constexpr int kTickLength = 4;

template <class Ticker>
class Labelled : public Ticker {
protected:
    QString getTickLabel(double tick, const QLocale&, QChar, int) override { return formatNumber(tick, 8); }
};

/// Under two decades, QCustomPlot's own would space its numbers linearly and crowd them at the top.
class LogTicker final : public Labelled<QCPAxisTickerLog> {
protected:
    QList<double> createTickVector(double step, const QCPRange& range) override {
        const double ratio = range.upper / range.lower;
        if (ratio > 100 || ratio < 3) return QCPAxisTickerLog::createTickVector(step, range);
        return multiples(range, ratio < 8                       ? QList{1, 2, 3, 5, 7}
                                : tickCount() < 4 && ratio > 20 ? QList{1, 3}
                                                                : QList{1, 2, 5});
    }

    QList<double> createSubTickVector(int count, const QList<double>& ticks) override {
        const QCPRange range(ticks.value(0), ticks.value(ticks.size() - 1));
        if (!(range.lower > 0 && range.upper < 1e5 * range.lower))
            return QCPAxisTickerLog::createSubTickVector(count, ticks);
        return multiples(range, {1, 2, 3, 4, 5, 6, 7, 8, 9});
    }

private:
    static QList<double> multiples(const QCPRange& range, const QList<int>& leads) {
        QList<double> ticks;
        for (int decade = qFloor(std::log10(range.lower)); decade <= qCeil(std::log10(range.upper)); ++decade) {
            for (const int lead : leads) ticks << lead * std::pow(10.0, decade);
        }
        return ticks;
    }
};

QSharedPointer<QCPAxisTicker> tickerFor(const Axis& axis, int roomForNumbers) {
    QSharedPointer<QCPAxisTicker> ticker;
    if (axis.logarithmic) {
        ticker.reset(new LogTicker);
    } else if (axis.step > 0) {
        auto* fixed = new Labelled<QCPAxisTickerFixed>;
        fixed->setTickStep(axis.step);
        ticker.reset(fixed);
    } else {
        ticker.reset(new Labelled<QCPAxisTicker>);
    }
    ticker->setTickCount(
        std::clamp(roomForNumbers, 2, axis.logarithmic && axis.range.high > 3 * axis.range.low ? 12 : 6));
    return ticker;
}

void setUpAxis(QCPAxis& target, const Axis& axis, bool isLabelled, int roomForNumbers, const Panel& panel,
               const Look& look) {
    QColor ink = look.text;
    if (!look.isPrint) ink.setAlpha(150);
    const QPen pen(ink, 1);
    const bool isOutside = !panel.image.isNull();
    const bool hasTicks = axis.marks != Axis::Marks::None && (isLabelled || (look.isPrint && !isOutside));
    target.setVisible(true);
    target.setScaleType(axis.logarithmic ? QCPAxis::stLogarithmic : QCPAxis::stLinear);
    target.setRange(axis.range.low, axis.range.high);
    target.setTicker(tickerFor(axis, roomForNumbers));
    target.setTicks(hasTicks);
    target.setTickLabels(isLabelled && axis.marks == Axis::Marks::Numbers);
    target.setLabel(isLabelled ? axis.label : QString());
    target.setTickLength(isOutside ? 0 : kTickLength + 1, isOutside ? kTickLength : 0);
    target.setSubTickLength(isOutside ? 0 : 2, isOutside ? 2 : 0);
    target.setTickLabelPadding(target.orientation() == Qt::Horizontal && !isOutside ? 6 : 3);
    target.setLabelPadding(3);
    target.setBasePen(pen);
    target.setTickPen(pen);
    target.setSubTickPen(pen);
    target.setTickLabelColor(look.text);
    target.setLabelColor(look.text);
    target.setTickLabelFont(look.font);
    target.setLabelFont(look.font);
    target.grid()->setVisible(isLabelled && panel.hasGrid);
    target.grid()->setPen(look.isPrint ? QPen(Qt::NoPen) : QPen(look.faint, 1));
    target.grid()->setZeroLinePen(QPen(QColor(128, 128, 128, 160), 1));
}

QCPGraph* addSeries(QCustomPlot& plot, const QCPAxisRect& rect, const Series& series, const Look& look) {
    using enum Series::Style;
    QCPGraph* graph = plot.addGraph(rect.axis(QCPAxis::atBottom), rect.axis(QCPAxis::atLeft));
    graph->setData(series.x, series.y, std::ranges::is_sorted(series.x));
    graph->setName(series.name);
    graph->setPen(QPen(series.colour, series.style == Line ? 1.8 : 1,
                       series.style == Dashes ? Qt::DashLine : Qt::SolidLine, Qt::FlatCap, Qt::BevelJoin));
    graph->setLineStyle(series.style == Points  ? QCPGraph::lsNone
                        : series.style == Stems ? QCPGraph::lsImpulse
                                                : QCPGraph::lsLine);
    QColor pale = series.colour;
    pale.setAlpha(series.colour.alpha() * 2 / 5);
    if (series.style == Area || series.style == Band) graph->setBrush(pale);
    if (series.style == Band) {
        QList<double> top(series.y.size());
        std::ranges::transform(series.y, series.above, top.begin(), std::plus());
        graph->setChannelFillGraph(addSeries(plot, rect, {Line, Qt::transparent, {}, series.x, top}, look));
        graph->setPen(Qt::NoPen);
    }
    if (series.style == Points)
        graph->setScatterStyle({QCPScatterStyle::ssDisc, QPen(series.colour, 0), series.colour, 3});
    if (series.below.isEmpty()) return graph;
    auto* bars = new QCPErrorBars(graph->keyAxis(), graph->valueAxis());
    bars->setLayer("grid");
    bars->setDataPlottable(graph);
    bars->setData(series.below, series.above);
    bars->setPen(QPen(pale, look.isPrint ? 0.8 : 1));
    bars->setWhiskerWidth(0);
    bars->setSymbolGap(0);
    return graph;
}

void addLegend(QCPAxisRect& rect, const QList<QCPGraph*>& graphs, Qt::Alignment place, const Look& look) {
    auto* legend = new QCPLegend;
    rect.insetLayout()->addElement(legend, place);
    rect.insetLayout()->setMargins({6, 6, 6, 6});
    legend->setLayer("legend");
    QColor veil = look.background;
    veil.setAlpha(200);
    legend->setBrush(veil);
    legend->setBorderPen(Qt::NoPen);
    legend->setFont(look.font);
    legend->setTextColor(look.text);
    legend->setIconSize(20, look.line());
    legend->setRowSpacing(0);
    for (QCPGraph* graph : graphs) graph->addToLegend(legend);
}

std::unique_ptr<QCPAxisRect> build(QCustomPlot& plot, const Panel& panel, const Look& look) {
    auto rect = std::make_unique<QCPAxisRect>(&plot);
    rect->setAutoMargins(QCP::msNone);
    rect->setMargins({});
    rect->setOuterRect(panel.rect);
    const int across = panel.rect.width() / (5 * look.line());
    const int upwards = panel.rect.height() * 2 / (5 * look.line());
    setUpAxis(*rect->axis(QCPAxis::atBottom), panel.x, true, across, panel, look);
    setUpAxis(*rect->axis(QCPAxis::atTop), panel.x, false, across, panel, look);
    setUpAxis(*rect->axis(QCPAxis::atLeft), panel.y, !panel.numbersOnRight, upwards, panel, look);
    setUpAxis(*rect->axis(QCPAxis::atRight), panel.y, panel.numbersOnRight, upwards, panel, look);
    QList<QCPGraph*> named;
    for (const Series& series : panel.series) {
        QCPGraph* graph = addSeries(plot, *rect, series, look);
        if (!series.name.isEmpty()) named << graph;
    }
    if (named.size() > 1) addLegend(*rect, named, panel.legendPlace, look);
    for (const auto phase : {QCPAxisRect::upPreparation, QCPAxisRect::upMargins, QCPAxisRect::upLayout})
        rect->update(phase);
    return rect;
}

/// Pixels that are larger than the device's stay square; smaller ones are averaged.
void drawImage(QPainter& painter, const Panel& panel, const Look& look) {
    constexpr int kPrintPixels = 1400;
    const QRectF target = panel.imageArea.isNull() ? QRectF(panel.rect)
                                                   : QRectF(panel.toPixel(panel.imageArea.bottomLeft()),
                                                            panel.toPixel(panel.imageArea.topRight()));
    QImage image = panel.image;
    if (look.isPrint) {
        // A PDF viewer would blur a small image.
        const int factor = kPrintPixels / 2 / std::max(image.width(), image.height()) + 1;
        image = image.width() > 2 * kPrintPixels ? image.scaledToWidth(2 * kPrintPixels, Qt::SmoothTransformation)
                                                 : image.scaled(image.size() * factor);
    }
    painter.setRenderHint(QPainter::SmoothPixmapTransform,
                          target.width() * painter.device()->devicePixelRatio() < 2 * panel.image.width());
    painter.setRenderHint(QPainter::LosslessImageRendering);
    painter.drawImage(target, image);
}

void drawBackdrop(QPainter& painter, const Panel& panel, const Look& look) {
    painter.setFont(look.font);
    painter.setPen(look.text);
    painter.drawText(QRect(panel.rect.left(), panel.rect.top() - look.line() - 3, panel.rect.width(), look.line()),
                     Qt::AlignCenter, painter.fontMetrics().elidedText(panel.title, Qt::ElideLeft, panel.rect.width()));
    painter.save();
    painter.setClipRect(panel.rect);
    for (const Range& interval : panel.shaded) {
        const auto pixelAt = [&](double x) {
            return panel.toPixel({std::clamp(x, panel.x.range.low, panel.x.range.high), panel.y.range.low}).x();
        };
        painter.fillRect(QRectF(QPointF(pixelAt(interval.low), panel.rect.top()),
                                QPointF(pixelAt(interval.high), panel.rect.bottom() + 1)),
                         look.faint);
    }
    if (!panel.image.isNull()) drawImage(painter, panel, look);
    if (!panel.outline.isEmpty()) {
        const QPointF origin = panel.toPixel({0, 0});
        const QPointF unit = panel.toPixel({1, 1}) - origin;
        const QPainterPath outline = QTransform(unit.x(), 0, 0, unit.y(), origin.x(), origin.y()).map(panel.outline);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.strokePath(outline.translated(1, 1), QPen(QColor(0, 0, 0, 130), 1));
        painter.strokePath(outline, QPen(Qt::white, 1));
    }
    painter.restore();
}

}  // namespace

PanelPainter::PanelPainter() : m_plot(std::make_unique<QCustomPlot>()) {
    m_plot->plotLayout()->clear();
    m_plot->setAutoAddPlottableToLegend(false);
    m_plot->setBackground(Qt::NoBrush);
}

PanelPainter::~PanelPainter() = default;

void PanelPainter::paint(QPaintDevice& device, QSize size, const std::vector<Panel>& panels, const Look& look) {
    QCPPainter painter(&device);
    painter.setMode(QCPPainter::pmVectorized, look.isPrint);
    painter.setMode(QCPPainter::pmNonCosmetic, look.isPrint);
    painter.fillRect(QRect({}, size), look.background);
    std::vector<std::unique_ptr<QCPAxisRect>> rects;
    for (const Panel& panel : panels) {
        drawBackdrop(painter, panel, look);
        rects.push_back(build(*m_plot, panel, look));
    }
    m_plot->toPainter(&painter, size.width(), size.height());
    m_plot->clearPlottables();
}

}  // namespace farfield

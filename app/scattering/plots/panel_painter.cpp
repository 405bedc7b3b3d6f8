#include "app/scattering/plots/panel_painter.h"

#include <qcustomplot.h>

#include <cmath>

#include "app/scattering/plots/legend.h"
#include "app/scattering/plots/plot_text.h"
#include "app/scattering/plots/series_painter.h"

namespace farfield::scattering {
namespace {

constexpr int kTickLength = 4;
constexpr int kLabelPadding = 3;

template <class Ticker>
class Labelled : public Ticker {
public:
    explicit Labelled(Axis axis) : m_axis(std::move(axis)) {}

protected:
    QList<QString> createLabelVector(const QList<double>& ticks, const QLocale&, QChar, int) override {
        return formatTicks(ticks, m_axis);
    }

    Axis m_axis;
};

/// On a short axis QCustomPlot's own may leave a single number, which gives no scale.
class LinearTicker final : public Labelled<QCPAxisTicker> {
public:
    using Labelled::Labelled;

protected:
    double getTickStep(const QCPRange& range) override {
        const double step = QCPAxisTicker::getTickStep(range);
        const bool hasTwo = std::floor(range.upper / step) > std::ceil(range.lower / step);
        const double chosen = hasTwo ? step : cleanMantissa(step / 2);
        return m_axis.countsThings ? std::max(1.0, std::floor(chosen)) : chosen;
    }
};

/// Under two decades, QCustomPlot's own would space its numbers linearly and crowd them at the top.
class LogTicker final : public Labelled<QCPAxisTickerLog> {
public:
    using Labelled::Labelled;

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
        ticker.reset(new LogTicker(axis));
    } else if (axis.step > 0) {
        auto* fixed = new Labelled<QCPAxisTickerFixed>(axis);
        fixed->setTickStep(axis.step);
        ticker.reset(fixed);
    } else if (roomForNumbers >= 2 || axis.countsThings) {
        ticker.reset(new LinearTicker(axis));
    } else {
        ticker.reset(new Labelled<QCPAxisTicker>(axis));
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
    target.setTickLength(isOutside ? 0 : kTickLength + 1, isOutside ? kTickLength : 0);
    target.setSubTickLength(isOutside ? 0 : 2, isOutside ? 2 : 0);
    target.setTickLabelPadding(target.orientation() == Qt::Horizontal && !isOutside ? 6 : 3);
    target.setBasePen(pen);
    target.setTickPen(pen);
    target.setSubTickPen(pen);
    target.setTickLabelColor(look.text);
    target.setTickLabelFont(look.font);
    target.grid()->setVisible(isLabelled && panel.hasGrid);
    target.grid()->setPen(look.isPrint ? QPen(Qt::NoPen) : QPen(look.faint, 1));
    target.grid()->setZeroLinePen(QPen(QColor(128, 128, 128, 160), 1));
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
    const QTransform toImage =
        QTransform::fromTranslate(-target.left(), -target.top()) *
        QTransform::fromScale(panel.image.width() / target.width(), panel.image.height() / target.height());
    const QRectF seen = target & QRectF(panel.rect);
    if (seen.isEmpty()) return;
    QRectF source = toImage.mapRect(seen);
    QImage image = panel.image;
    if (look.isPrint) {
        // A PDF viewer would blur a small image.
        const int factor = kPrintPixels / 2 / std::max(image.width(), image.height()) + 1;
        image = image.width() > 2 * kPrintPixels ? image.scaledToWidth(2 * kPrintPixels, Qt::SmoothTransformation)
                                                 : image.scaled(image.size() * factor);
        source = QTransform::fromScale(double(image.width()) / panel.image.width(),
                                       double(image.height()) / panel.image.height())
                     .mapRect(source);
        image = image.copy(source.toRect());
        source = image.rect();
    }
    painter.setRenderHint(QPainter::SmoothPixmapTransform,
                          target.width() * painter.device()->devicePixelRatio() < 2 * panel.image.width());
    painter.setRenderHint(QPainter::LosslessImageRendering);
    painter.drawImage(seen, image, source);
}

void drawBackdrop(QPainter& painter, const Panel& panel, const Look& look) {
    painter.save();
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
        for (const QPolygonF& loop : outline.toSubpathPolygons()) {
            for (const QPolygonF& part : clippedLine(loop, panel.rect)) {
                painter.setPen(QPen(QColor(0, 0, 0, 130), 1));
                painter.drawPolyline(part.translated(1, 1));
                painter.setPen(QPen(Qt::white, 1));
                painter.drawPolyline(part);
            }
        }
    }
    painter.restore();
}

void drawLimits(QPainter& painter, const Panel& panel, const Look& look) {
    for (const double limit : panel.limits) {
        const double share = panel.x.fractionAt(limit);
        if (!Range{0, 1}.contains(share)) continue;
        const double x = panel.rect.left() + share * panel.rect.width();
        painter.setPen(QPen(look.model, 1, Qt::DashLine));
        painter.drawLine(QLineF(x, panel.rect.top(), x, panel.rect.bottom()));
        if (look.isPrint) continue;
        painter.setPen(look.model);
        painter.setBrush(look.background);
        painter.drawRoundedRect(QRectF(x - 3.5, panel.rect.top() + 8, 7, look.line()), 3, 3);
    }
}

void drawTexts(QPainter& painter, const Panel& panel, const QCPAxisRect& axes, const Look& look) {
    const QRectF rect = panel.rect;
    const double half = look.line() / 2.0;
    const auto reachOf = [&](QCPAxis::AxisType side) {
        const QCPAxis& axis = *axes.axis(side);
        double numbers = side == QCPAxis::atBottom ? look.line() : 0;
        for (const QString& number : side == QCPAxis::atBottom ? QStringList() : axis.tickVectorLabels())
            numbers = std::max(numbers, widthOfText(number, look.font));
        // A label on its side has its descenders towards the numbers.
        const int padding = side == QCPAxis::atBottom ? kLabelPadding : 2 * kLabelPadding;
        return axis.tickLengthOut() + (axis.tickLabels() ? axis.tickLabelPadding() + numbers : 0) + padding + half;
    };
    QFont small = look.font;
    small.setPixelSize(QFontInfo(look.font).pixelSize() * 4 / 5);
    const bool hasNote = !panel.note.isEmpty();
    const QString note = textWithin(panel.note, small, rect.width() * (panel.title.isEmpty() ? 1 : 0.6));
    painter.setPen(look.text);
    painter.setFont(small);
    drawPlotText(painter, {rect.right(), rect.top() - half - 1}, 1, note);
    painter.setFont(look.font);
    drawPlotText(painter,
                 {hasNote ? rect.left() : rect.center().x(),
                  rect.top() - half - kLabelPadding - (panel.title.contains("_{") ? 2 : 0)},
                 hasNote ? 0 : 0.5,
                 textWithin(panel.title, look.font, rect.width() - (hasNote ? widthOfText(note, small) + half : 0)));
    drawPlotText(painter, {rect.center().x(), rect.bottom() + reachOf(QCPAxis::atBottom)}, 0.5, panel.x.label);
    painter.save();
    painter.translate(
        panel.numbersOnRight ? rect.right() + reachOf(QCPAxis::atRight) : rect.left() - reachOf(QCPAxis::atLeft),
        rect.center().y());
    painter.rotate(-90);
    drawPlotText(painter, {}, 0.5, panel.y.label);
    painter.restore();
}

}  // namespace

PanelPainter::PanelPainter() : m_plot(std::make_unique<QCustomPlot>()) {
    m_plot->plotLayout()->clear();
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
        painter.save();
        drawThreads(painter, panel, look);
        for (const Series& series : panel.series) {
            if (series.style != Series::Style::Thread) drawSeries(painter, panel, series, look);
        }
        painter.restore();
        rects.push_back(build(*m_plot, panel, look));
    }
    m_plot->toPainter(&painter, size.width(), size.height());
    painter.setAntialiasing(true);
    for (std::size_t index = 0; index < panels.size(); ++index) {
        drawLimits(painter, panels[index], look);
        drawTexts(painter, panels[index], *rects[index], look);
        Legend(panels[index], look).draw(painter);
    }
}

void PanelPainter::drawThreads(QPainter& painter, const Panel& panel, const Look& look) {
    const auto isThread = [](const Series& series) { return series.style == Series::Style::Thread; };
    const auto draw = [&](QPainter& target) {
        for (const Series& series : panel.series) {
            if (isThread(series)) drawSeries(target, panel, series, look);
        }
    };
    if (look.isPrint || std::ranges::none_of(panel.series, isThread)) return draw(painter);
    const double ratio = painter.device()->devicePixelRatio();
    std::size_t hash = qHashMulti(0, panel.rect, ratio, panel.x.range.low, panel.x.range.high, panel.y.range.low,
                                  panel.y.range.high, panel.y.logarithmic);
    for (const Series& series : panel.series) {
        if (!isThread(series)) continue;
        for (const QList<double>* values : {&series.x, &series.y})
            hash = qHashBits(values->constData(), values->size() * sizeof(double), hash + series.colour.rgba());
    }
    if (std::exchange(m_threadsHash, hash) != hash) {
        m_threads = QImage(panel.rect.size() * ratio, QImage::Format_ARGB32_Premultiplied);
        if (m_threads.isNull()) return;
        m_threads.setDevicePixelRatio(ratio);
        m_threads.fill(Qt::transparent);
        QPainter target(&m_threads);
        target.translate(-panel.rect.topLeft());
        draw(target);
    }
    painter.drawImage(panel.rect.topLeft(), m_threads);
}

}  // namespace farfield::scattering

#pragma once

#include <QColor>
#include <QFont>
#include <QImage>
#include <QPainterPath>
#include <vector>

#include "core/scattering/models/model.h"

class QPalette;

namespace farfield::scattering {

/// The colours and type of plots.
struct Look {
    QColor background;
    QColor text;
    QColor faint;  ///< Grid lines.
    QColor model;
    QColor measured;
    QFont font;
    bool isPrint = false;

    static Look forScreen(const QPalette& palette, const QFont& font);
    /// A figure that is as narrow as a journal's column has smaller type.
    static Look forPrint(QSize size = {});

    /// The height of a line of text, in which margins are measured.
    int line() const;
    /// For the further curves and distributions.
    QColor accent(std::size_t index) const;
    /// For the data set at this place in a list of `count`. A long list runs through a gradient.
    QColor ofSet(qsizetype place, qsizetype count) const;
};

struct Axis {
    enum class Marks { Numbers, Ticks, None };

    QString label;
    Range range{0, 1};
    bool logarithmic = false;
    Marks marks = Marks::Numbers;
    double step = 0;            ///< Between numbers; 0 chooses one.
    bool countsThings = false;  ///< Then a chosen step is a whole number.

    /// 0 at the low end and 1 at the high end.
    double fractionAt(double value) const;
    double valueAt(double fraction) const;
};

struct Series {
    enum class Style {
        Line,
        Dashes,
        Points,
        Area,
        Stems,
        Band,
        Thread
    };  ///< A thread is one thin line among hundreds.

    Style style = Style::Line;
    QColor colour;
    QString name = {};  ///< For the legend, which a panel has if several series are named.
    QList<double> x = {};
    QList<double> y = {};      ///< NaN leaves a gap.
    QList<double> below = {};  ///< The lengths of the error bars. A band reaches from y up by `above`.
    QList<double> above = {};
    int marker = 0;  ///< Points of different numbers have different shapes.
};

/// One pair of axes with what is drawn in it, as a plain value: the same for the screen and for files. In its texts,
/// R_{g} is a subscript and q^{4} a superscript.
struct Panel {
    QRect rect;  ///< Within the axes. Numbers and labels lie around it.
    Axis x = {};
    Axis y = {};
    QString title = {};
    bool hasGrid = false;
    bool numbersOnRight = false;
    std::vector<Series> series = {};
    QImage image = {};
    QRectF imageArea = {};            ///< In the axes' units; all of the panel if null.
    QPainterPath outline = {};        ///< Over the image, in the axes' units.
    std::vector<Range> shaded = {};   ///< Intervals of x.
    std::vector<double> limits = {};  ///< Values of x that are marked by a line, to be dragged.
    QString note = {};                ///< Small, above the right corner.

    QPointF toPixel(QPointF value) const;
    QPointF toValue(QPointF pixel) const;
};

/// The numbers of one axis, all in one style.
QStringList formatTicks(const QList<double>& ticks, const Axis& axis);

/// Such as 0.025 or 2.5×10⁻⁷.
QString formatNumber(double value, int digits = 4);

}  // namespace farfield::scattering

#include "app/scattering/plots/panel.h"

#include <QFontMetrics>
#include <QPalette>
#include <algorithm>
#include <array>
#include <cmath>

#include "core/scattering/display/colour_map.h"

namespace farfield::scattering {
namespace {

QString powerOfTen(int exponent) {
    QString text = "10";
    for (const QChar digit : QString::number(exponent)) text += digit == '-' ? u'⁻' : u"⁰¹²³⁴⁵⁶⁷⁸⁹"[digit.digitValue()];
    return text;
}

int exponentOf(double value) {
    return int(std::floor(std::log10(std::abs(value)) + 1e-9));
}

bool isWhole(double value) {
    return std::abs(value - std::round(value)) < 1e-4;
}

}  // namespace

Look Look::forScreen(const QPalette& palette, const QFont& font) {
    const QColor background = palette.color(QPalette::Active, QPalette::Base);
    const QColor text = palette.color(QPalette::Active, QPalette::Text);
    const bool isDark = background.lightness() < text.lightness();
    QColor faint = text;
    faint.setAlpha(28);
    return {background, text, faint, QColor(isDark ? 0xff9e57 : 0xd9480f), QColor(isDark ? 0x74b4f2 : 0x1f5fa8), font};
}

Look Look::forPrint(QSize size) {
    QPalette paper;
    paper.setColor(QPalette::Base, Qt::white);
    paper.setColor(QPalette::Text, Qt::black);
    QFont font("DejaVu Sans");
    font.setStyleHint(QFont::SansSerif);
    constexpr int kWidestColumn = 450;
    font.setPixelSize(size.isValid() && size.width() <= kWidestColumn ? 11 : 14);
    Look look = forScreen(paper, font);
    look.isPrint = true;
    return look;
}

int Look::line() const {
    return QFontMetrics(font).height();
}

QColor Look::accent(std::size_t index) const {
    constexpr std::array<QRgb, 6> kAccents{0x2a9d8f, 0x9a6fd6, 0xc29a12, 0xd6609a, 0x5c9e3a, 0x7c8b9a};
    return kAccents[index % kAccents.size()];
}

QColor Look::ofSet(qsizetype place, qsizetype count) const {
    // Okabe and Ito's colours come first, since colour-blind readers can tell them apart.
    constexpr std::array<QRgb, 11> kColours{0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x8a63c9,
                                            0x8c6d31, 0x7a9a01, 0xc0304a, 0x17a2a8, 0x6b7b8c};
    if (count <= std::ssize(kColours) + 1) return place == 0 ? measured : QColor(kColours[place - 1]);
    const ColourTable& gradient = colourTable(ColourMap::Viridis);
    return gradient[std::size_t(double(gradient.size()) * (0.15 + 0.75 * double(place) / double(count - 1)))];
}

double Axis::fractionAt(double value) const {
    return logarithmic ? std::log(value / range.low) / std::log(range.high / range.low)
                       : (value - range.low) / (range.high - range.low);
}

double Axis::valueAt(double fraction) const {
    return logarithmic ? range.low * std::pow(range.high / range.low, fraction)
                       : std::lerp(range.low, range.high, fraction);
}

QPointF Panel::toPixel(QPointF value) const {
    return {rect.left() + x.fractionAt(value.x()) * rect.width(),
            rect.top() + (1 - y.fractionAt(value.y())) * rect.height()};
}

QPointF Panel::toValue(QPointF pixel) const {
    return {x.valueAt((pixel.x() - rect.left()) / rect.width()),
            y.valueAt(1 - (pixel.y() - rect.top()) / rect.height())};
}

QStringList formatTicks(const QList<double>& ticks, const Axis& axis) {
    constexpr int kMostDecimals = 12;
    QList<double> shown = ticks;
    shown.removeIf([&](double tick) { return tick == 0 || !Range{-1e-6, 1 + 1e-6}.contains(axis.fractionAt(tick)); });
    const auto isPlain = [&](double tick) {
        return Range{axis.logarithmic ? -3.0 : -4.0, 4}.contains(exponentOf(tick));
    };
    const auto mantissaOf = [](double tick) { return tick / std::pow(10, exponentOf(tick)); };
    const bool arePowers = axis.logarithmic && shown.size() > 1 && std::ranges::all_of(shown, [&](double tick) {
                               return isWhole(mantissaOf(tick)) && mantissaOf(tick) < 1.5;
                           });
    const bool arePlain = !arePowers && std::ranges::all_of(shown, isPlain);
    const int exponent =
        arePlain || shown.isEmpty() ? 0 : std::max(exponentOf(shown.first()), exponentOf(shown.last()));
    const double unit = std::pow(10, exponent);
    // Ticks that lie close together are all nearly whole, and must still differ.
    const double spacing = shown.size() > 1 ? shown[1] - shown[0] : unit;
    int decimals = 0;
    while (decimals < kMostDecimals && !std::ranges::all_of(shown, [&](double tick) {
               const double toDigits = std::pow(10, decimals) / unit;
               return isWhole(tick * toDigits) && std::min(std::abs(tick), std::abs(spacing)) * toDigits > 0.5;
           }))
        ++decimals;

    QStringList labels;
    for (const double tick : ticks) {
        if (tick == 0 || (axis.logarithmic && arePlain)) {
            labels << formatNumber(tick, 8);
        } else if (axis.logarithmic) {
            labels << (arePowers ? "" : formatNumber(mantissaOf(tick), 8) + "×") + powerOfTen(exponentOf(tick));
        } else {
            labels << QString::number(tick / unit, 'f', decimals).replace('-', u'−') +
                          (arePlain ? "" : "×" + powerOfTen(exponent));
        }
    }
    return labels;
}

QString formatNumber(double value, int digits) {
    const double size = std::abs(value);
    if (size == 0 || !std::isfinite(value) || (size >= 0.9995e-3 && size < 99999.5)) {
        return QString::number(QString::number(value + 0.0, 'g', digits).toDouble(), 'g', 12).replace('-', u'−');
    }
    const QString text = QString::number(value, 'e', digits - 1);
    const QString mantissa = QString::number(text.section('e', 0, 0).toDouble(), 'g', digits).replace('-', u'−');
    return (mantissa == "1" ? "" : mantissa + "×") + powerOfTen(text.section('e', 1).toInt());
}

}  // namespace farfield::scattering

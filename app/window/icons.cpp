#include "app/window/icons.h"

#include <QApplication>
#include <QIconEngine>
#include <QPainter>
#include <QPalette>
#include <QSvgRenderer>

namespace farfield {
namespace {

/// SVG paths in a square of 20, in the order of Symbol.
constexpr const char* kOutlines[] = {
    "M2.5 15.5v-11h5l2 2h6v3M2.5 15.5l3-6h13l-3 6z",
    "M10 3v9M6.5 8.5l3.5 3.5l3.5-3.5M3.5 13v3.5h13v-3.5",
    "M7 4l-3.5 3.5l3.5 3.5M3.5 7.5h8.5a4.2 4.2 0 0 1 0 8.4h-4",
    "M13 4l3.5 3.5l-3.5 3.5M16.5 7.5h-8.5a4.2 4.2 0 0 0 0 8.4h4",
    "M2.5 10l7.5-7l7.5 7M4.5 8.5v8h4v-4.5h3v4.5h4v-8",
    ("M16 10C20 6 15 3 11.5 4.2C8.5 5.2 7.2 8 7.2 10C7.2 12 8.5 14.8 11.5 15.8C15 17 20 14 16 10zM7.2 10a2.1 2.1 0 0 "
     "0-4.2 0a2.1 2.1 0 0 0 4.2 0M3 10h-2"),
    "M5.5 3h9v14l-4.5-4l-4.5 4z",
    "M5.5 2v12.5h12.5M2 5.5h12.5v12.5",
    "M2.5 4h15v12h-15zM2.5 13.5l4.5-4.5l4 4l2.5-2l4 3.5M13 7.3h0.4",
    "M2.5 5h10.5v10h-10.5zM13 8.5l4.5-2.5v8l-4.5-2.5",
    "M2.5 4h15v12h-15zM12.5 4v12",
    "M10 4v12M4 10h12",
    "M3.5 5.5h13M7.5 5.5v-2.5h5v2.5M5 5.5l1 11.5h8l1-11.5",
    "M5 12.5l5-5l5 5",
    "M5 7.5l5 5l5-5",
    "M3 7h14l-3.5-3.5M17 13h-14l3.5 3.5",
    "M3.5 3.5h13v13h-13zM6.8 7h0.4M9.8 10h0.4M12.8 13h0.4M12.8 7h0.4M6.8 13h0.4",
};
static_assert(std::size(kOutlines) == int(Symbol::Dice) + 1);

class OutlineEngine : public QIconEngine {
public:
    explicit OutlineEngine(Symbol symbol) : m_symbol(symbol) {}

    QIconEngine* clone() const override { return new OutlineEngine(m_symbol); }

    void paint(QPainter* painter, const QRect& area, QIcon::Mode mode, QIcon::State /*state*/) override {
        const QColor colour = QApplication::palette().color(
            mode == QIcon::Disabled ? QPalette::Disabled : QPalette::Active, QPalette::ButtonText);
        const QString picture = QString(
                                    "<svg viewBox='0 0 20 20'><path d='%1' fill='none' stroke='%2' stroke-width='1.4' "
                                    "stroke-linecap='round' stroke-linejoin='round'/></svg>")
                                    .arg(kOutlines[int(m_symbol)], colour.name());
        QSvgRenderer(picture.toUtf8()).render(painter, area);
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
        QPixmap result(size);
        result.fill(Qt::transparent);
        QPainter painter(&result);
        paint(&painter, result.rect(), mode, state);
        return result;
    }

private:
    Symbol m_symbol;
};

}  // namespace

QIcon iconOf(Symbol symbol) {
    return QIcon(new OutlineEngine(symbol));
}

}  // namespace farfield

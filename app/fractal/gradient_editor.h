#pragma once

#include <QWidget>

#include "core/fractal/palette.h"

namespace farfield {

/// One turn of the palette, a pixel high.
QImage paletteStrip(const Palette& palette, int width);

/// A palette with a handle for each stop.
class GradientEditor : public QWidget {
    Q_OBJECT

public:
    GradientEditor();

    void showPalette(const Palette& palette);

signals:
    void edited(const farfield::Palette& palette);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    QRectF bar() const;
    double positionAt(double x) const;
    std::optional<int> stopAt(double x) const;
    void moveSelected(double position);
    void addStop(double position);
    void removeSelected();
    void chooseColour(const Palette& ifCancelled);
    void publish();

    Palette m_palette;
    int m_selected = 0;
    bool m_isDragging = false;
};

}  // namespace farfield

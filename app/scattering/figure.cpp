#include "app/scattering/figure.h"

#include <QBuffer>
#include <QPdfWriter>

#include "app/scattering/live_scene.h"
#include "app/scattering/plots/panel_painter.h"
#include "app/scattering/plots/scene_panels.h"
#include "core/input_file.h"
#include "core/output_file.h"
#include "core/png_file.h"
#include "core/scattering/workbench/state_table.h"

namespace farfield {
namespace {

/// Figures are laid out in hundredths of an inch.
constexpr int kUnitsPerInch = 100;
constexpr int kPixelsPerUnit = 3;

QByteArray drawPdf(const std::vector<Panel>& panels, QSize size, const Look& look) {
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    QPdfWriter writer(&buffer);
    writer.setCreator("Farfield");
    writer.setResolution(kUnitsPerInch);
    writer.setPageSize(QPageSize(QSizeF(size) / kUnitsPerInch, QPageSize::Inch, {}, QPageSize::ExactMatch));
    writer.setPageMargins({});
    PanelPainter().paint(writer, size, panels, look);
    return buffer.data();
}

QImage drawImage(const std::vector<Panel>& panels, QSize size, const Look& look) {
    constexpr double kInchesPerMetre = 39.37;
    QImage image(size * kPixelsPerUnit, QImage::Format_RGB32);
    image.setDevicePixelRatio(kPixelsPerUnit);
    PanelPainter().paint(image, size, panels, look);
    image.setDotsPerMeterX(qRound(kUnitsPerInch * kPixelsPerUnit * kInchesPerMetre));
    image.setDotsPerMeterY(image.dotsPerMeterX());
    return image;
}

}  // namespace

bool isFigureFile(const QString& path) {
    return hasExtension(path, {"png", "pdf"});
}

std::function<void()> drawFigure(const QString& path, const Frame& frame) {
    const ScatteringState& state = frame.scene.state;
    const Look look = Look::forPrint();
    const bool isMap = state.subject == Subject::Map;
    const QSize size = !isMap ? QSize(600, 460) : frame.picture.images.size() == 1 ? QSize(600, 490) : QSize(1160, 400);
    const std::vector<Panel> panels =
        isMap ? mapPanels(frame, state, size, look) : curvePanels(frame.scene, state, size, look);
    return drawFigure(path, panels, size, state);
}

std::function<void()> drawFigure(const QString& path, const std::vector<Panel>& panels, QSize size,
                                 const ScatteringState& state) {
    const Look look = Look::forPrint();
    if (hasExtension(path, {"pdf"})) {
        return [path, bytes = drawPdf(panels, size, look)] {
            writeWholeFile(path, [&](QIODevice& file) { file.write(bytes); });
        };
    }
    return [path, state, image = drawImage(panels, size, look)] {
        writePng(path, image, Document{"scattering", toTable(state)}.toToml());
    };
}

}  // namespace farfield

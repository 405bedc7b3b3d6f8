#include "app/fractal/colour_panel.h"

#include <QColorDialog>
#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QPushButton>
#include <QSlider>
#include <QToolButton>
#include <cmath>

#include "app/fractal/form_parts.h"
#include "app/fractal/gradient_editor.h"
#include "app/fractal/scene_model.h"

namespace farfield {
namespace {

constexpr QSize kSwatch(72, 14);

QString percent(double share) {
    return QString("%1%").arg(std::lround(100 * share));
}

}  // namespace

ColourPanel::ColourPanel(SceneModel& model, QAction* cycle)
    : m_model(model),
      m_palettes(new QComboBox),
      m_gradient(new GradientEditor),
      m_method(new QComboBox),
      m_interior(new QPushButton) {
    QFormLayout& form = *createPanelForm(this);
    addHeading(form, tr("Palette"));
    m_palettes->setObjectName("palette");
    m_palettes->setIconSize(kSwatch);
    m_palettes->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    for (const Palette& palette : builtInPalettes()) {
        m_palettes->addItem(QPixmap::fromImage(paletteStrip(palette, kSwatch.width()).scaled(kSwatch)), palette.name);
    }
    m_palettes->setAccessibleName(tr("Palette"));
    setFocusProxy(m_palettes);
    form.addRow(m_palettes);
    form.addRow(m_gradient);
    m_interior->setIconSize(kSwatch);
    form.addRow(tr("Interior"), m_interior);

    addHeading(form, tr("Mapping"));
    m_method->setObjectName("colouring");
    m_method->addItems({tr("Automatic"), tr("Smooth count"), tr("Square root"), tr("Logarithm"), tr("Histogram"),
                        tr("Distance"), tr("Kalles Fraktaler")});
    form.addRow(tr("Method"), m_method);
    addSlider(form, tr("Density"), &Colouring::density, {0x1p-12, 0x1p6, true},
              [](double value) { return QString::number(value, 'g', 2); });
    addSlider(form, tr("Offset"), &Colouring::offset, {0, 1}, percent);
    auto* cycleButton = new QToolButton;
    cycleButton->setDefaultAction(cycle);
    cycleButton->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    form.addRow(QString(), cycleButton);

    addHeading(form, tr("Light"));
    addSlider(form, tr("Relief"), &Colouring::relief, {0, 1}, percent);
    addSlider(form, tr("Direction"), &Colouring::lightAngle, {0, 360},
              [](double degrees) { return QString("%1°").arg(std::lround(degrees)); });

    connect(m_palettes, &QComboBox::activated, this, [this](int index) {
        m_model.edit([&](Scene& scene) { scene.colouring.palette = builtInPalettes()[index]; });
    });
    connect(m_gradient, &GradientEditor::edited, this, [this](const Palette& palette) {
        m_model.edit([&](Scene& scene) { scene.colouring.palette = palette; }, "gradient", Pace::Continuous);
    });
    connect(m_method, &QComboBox::activated, this,
            [this](int index) { m_model.edit([&](Scene& scene) { scene.colouring.setMethod(ColourMethod(index)); }); });
    connect(m_interior, &QPushButton::clicked, this, &ColourPanel::chooseInterior);
    connect(&model, &SceneModel::changed, this, &ColourPanel::refresh);
}

void ColourPanel::addSlider(QFormLayout& form, const QString& label, double Colouring::*setting, Range range,
                            const std::function<QString(double)>& describe) {
    constexpr int kSteps = 360;
    auto* slider = new QSlider(Qt::Horizontal);
    slider->setObjectName(label);
    slider->setAccessibleName(label);
    slider->setRange(0, kSteps);
    slider->setSingleStep(2);
    slider->setPageStep(20);
    auto* reading = new QLabel;
    reading->setFixedWidth(fontMetrics().horizontalAdvance("0.00024"));
    reading->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    auto* row = new QHBoxLayout;
    row->addWidget(slider, 1);
    row->addWidget(reading);
    form.addRow(label, row);

    const auto scale = [range](double value) { return range.isLogarithmic ? std::log2(value) : value; };
    const double least = scale(range.least);
    const double span = scale(range.most) - least;
    connect(slider, &QSlider::valueChanged, this, [=, this](int step) {
        const double value = least + span * step / kSteps;
        m_model.edit([&](Scene& scene) { scene.colouring.*setting = range.isLogarithmic ? std::exp2(value) : value; },
                     label, Pace::Continuous);
    });
    m_sliderRefreshers.emplace_back([=](const Colouring& colouring) {
        const QSignalBlocker blocker(slider);
        slider->setValue(int(std::lround(std::clamp((scale(colouring.*setting) - least) / span, 0.0, 1.0) * kSteps)));
        reading->setText(describe(colouring.*setting));
    });
}

void ColourPanel::chooseInterior() {
    const QColor colour = QColorDialog::getColor(m_model.scene().colouring.interior, this, tr("Interior"));
    if (colour.isValid()) m_model.edit([&](Scene& scene) { scene.colouring.interior = colour.rgb(); });
}

void ColourPanel::refresh() {
    if (!isVisible()) return;
    const Colouring& colouring = m_model.scene().colouring;
    const auto builtIn = std::ranges::find(builtInPalettes(), colouring.palette);
    m_palettes->setPlaceholderText(colouring.palette.name);
    m_palettes->setCurrentIndex(builtIn == builtInPalettes().end() ? -1 : int(builtIn - builtInPalettes().begin()));
    m_gradient->showPalette(colouring.palette);
    m_method->setCurrentIndex(int(colouring.method));
    QPixmap swatch(kSwatch);
    swatch.fill(colouring.interior);
    m_interior->setIcon(swatch);
    for (const auto& refreshSlider : m_sliderRefreshers) refreshSlider(colouring);
}

void ColourPanel::showEvent(QShowEvent* /*event*/) {
    refresh();
}

}  // namespace farfield

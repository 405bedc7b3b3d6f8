#include "app/fractal/overlays.h"

#include <QGridLayout>
#include <QLabel>
#include <QPainter>

#include "app/fractal/fractal_canvas.h"
#include "core/fractal/julia_preview.h"

namespace farfield {

MouseHint::MouseHint(FractalCanvas& canvas, SceneModel& model) : QFrame(&canvas), m_model(model) {
    setAttribute(Qt::WA_TransparentForMouseEvents);
    setObjectName("hint");
    setStyleSheet("#hint { background: rgba(12, 14, 22, 200); border-radius: 8px } QLabel { color: #f0f2f6 }");
    const std::pair<QString, QString> hints[] = {
        {tr("Scroll"), tr("zoom")},
        {tr("Drag"), tr("pan")},
        {tr("Hold a button"), tr("fly in or out")},
        {tr("Shift-drag"), tr("zoom to a box")},
        {tr("Ctrl-drag"), tr("rotate")},
        {tr("M, then click"), tr("find a minibrot")},
    };
    auto* layout = new QGridLayout(this);
    layout->setContentsMargins(14, 8, 14, 8);
    layout->setHorizontalSpacing(18);
    layout->setVerticalSpacing(0);
    for (int column = 0; const auto& [input, effect] : hints) {
        layout->addWidget(new QLabel("<b>" + input + "</b>"), 0, column, Qt::AlignHCenter);
        layout->addWidget(new QLabel(effect), 1, column++, Qt::AlignHCenter);
    }
    hide();
}

void MouseHint::toggle() {
    disconnect(m_dismissal);
    setVisible(isHidden());
    if (isHidden()) return;
    m_dismissal = connect(&m_model, &SceneModel::changed, this, [this, shownAt = m_model.scene().view] {
        if (m_model.scene().view != shownAt) toggle();
    });
}

JuliaInset::JuliaInset(FractalCanvas& canvas, SceneModel& model) : QWidget(&canvas), m_canvas(canvas) {
    setAttribute(Qt::WA_TransparentForMouseEvents);
    setFixedSize(320, 240);
    hide();
    connect(&canvas, &FractalCanvas::pointerMoved, this, &JuliaInset::refresh);
    connect(&model, &SceneModel::changed, this, &JuliaInset::refresh);
    connect(&m_worker, &Worker::finished, this, [this] {
        if (m_isStale) refresh();
    });
}

void JuliaInset::refresh() {
    // Overtaking would show nothing for as long as the pointer moves.
    m_isStale = m_worker.isBusy();
    if (m_isStale || !isVisible()) return;
    const Scene scene = m_canvas.framedScene();
    const BigComplex point = scene.view.pointAt(m_canvas.pointer().value_or(m_canvas.pixelCentre()), scene.size);
    const std::complex c(point.re.toDouble(), point.im.toDouble());
    m_worker.submit([this, c, size = size() * devicePixelRatio(), colouring = scene.colouring](
                        const JobControl& control, const Worker::Deliver& deliver) {
        deliver([this, image = juliaPreview(c, size, colouring, control)] {
            m_image = image;
            update();
        });
    });
}

void JuliaInset::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.drawImage(rect(), m_image);
    painter.setPen(QColor(255, 255, 255, 190));
    painter.drawRect(rect().adjusted(0, 0, -1, -1));
}

void JuliaInset::showEvent(QShowEvent* /*event*/) {
    refresh();
}

}  // namespace farfield

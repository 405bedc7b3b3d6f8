#include "app/fractal/export_dialogs.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QPageSize>
#include <QPushButton>
#include <QSpinBox>
#include <cmath>

#include "core/fractal/navigation.h"
#include "core/fractal/zoom_path.h"

namespace farfield {
namespace {

constexpr int kPrintDotsPerInch = 300;

/// A narrower picture steps back, so that it loses nothing at the sides.
Scene reframed(Scene scene, QSize size) {
    const double widthNeeded = double(scene.size.width()) * size.height() / scene.size.height();
    const double rounding = 1 + widthNeeded / size.height();
    if (widthNeeded > size.width() + rounding) {
        scene.view = zoomedAbout(scene.view, QRectF(QPointF(), size).center(), size.width() / widthNeeded, size);
    }
    scene.size = size;
    return scene;
}

/// Paper lies on its long side.
QComboBox* createSizePresets(QSize window) {
    auto* presets = new QComboBox;
    presets->setObjectName("Size");
    presets->setPlaceholderText(QObject::tr("Custom"));
    presets->addItem(QObject::tr("As the window"), window);
    presets->addItem(QObject::tr("Full HD screen"), QSize(1920, 1080));
    presets->addItem(QObject::tr("4K screen"), QSize(3840, 2160));
    for (const auto paper : {QPageSize::A4, QPageSize::A3, QPageSize::A2, QPageSize::A1, QPageSize::A0}) {
        presets->addItem(QObject::tr("%1 poster").arg(QPageSize::name(paper)),
                         QPageSize::sizePixels(paper, kPrintDotsPerInch).transposed());
    }
    return presets;
}

class SettingsDialog : public QDialog {
public:
    SettingsDialog(QWidget* parent, const QString& title) : QDialog(parent), form(new QFormLayout(this)) {
        setWindowTitle(title);
        setMinimumWidth(360);
    }

    QSpinBox* addNumber(const QString& label, int value, int least, int most, const QString& suffix = {}) {
        auto* box = new QSpinBox;
        box->setObjectName(QString(label).remove('&'));
        box->setRange(least, most);
        box->setValue(value);
        box->setSuffix(suffix);
        form->addRow(label, box);
        return box;
    }

    QSpinBox* addSamples(int value) {
        QSpinBox* box = addNumber(tr("&Samples"), value, 1, kMostSamples);
        box->setToolTip(tr("For each detailed pixel. More are smoother and take longer."));
        return box;
    }

    QLabel* addNote() {
        auto* note = new QLabel;
        note->setForegroundRole(QPalette::PlaceholderText);
        form->addRow(QString(), note);
        return note;
    }

    bool ask() {
        auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
        buttons->button(QDialogButtonBox::Ok)->setText(tr("Export…"));
        connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
        connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
        form->addRow(buttons);
        return exec() == Accepted;
    }

    QFormLayout* form;
};

}  // namespace

std::optional<Scene> askPictureSettings(QWidget* parent, const Scene& framed) {
    SettingsDialog dialog(parent, QObject::tr("Export Picture"));
    QComboBox* presets = createSizePresets(framed.size);
    dialog.form->addRow(QObject::tr("Si&ze"), presets);
    QSpinBox* width = dialog.addNumber(QObject::tr("&Width"), framed.size.width(), 1, kMostPictureSide, " px");
    QSpinBox* height = dialog.addNumber(QObject::tr("&Height"), framed.size.height(), 1, kMostPictureSide, " px");
    auto* keepShape = new QCheckBox(QObject::tr("&Keep the window's shape"));
    keepShape->setChecked(true);
    dialog.form->addRow(QString(), keepShape);
    QLabel* note = dialog.addNote();
    QSpinBox* samples = dialog.addSamples(std::max(framed.samples, Scene().samples));

    const auto follow = [=](const QSpinBox* changed, QSpinBox* other, double ratio) {
        const QSignalBlocker blocker(other);
        if (keepShape->isChecked()) other->setValue(int(std::lround(changed->value() * ratio)));
        const auto centimetres = [](const QSpinBox* side) {
            return std::lround(side->value() * 2.54 / kPrintDotsPerInch);
        };
        note->setText(QObject::tr("%1 × %2 cm at %3 dpi")
                          .arg(centimetres(width))
                          .arg(centimetres(height))
                          .arg(kPrintDotsPerInch));
        presets->setCurrentIndex(presets->findData(QSize(width->value(), height->value())));
    };
    const double aspect = double(framed.size.width()) / framed.size.height();
    const auto followWidth = [=] { follow(width, height, 1 / aspect); };
    QObject::connect(width, &QSpinBox::valueChanged, &dialog, followWidth);
    QObject::connect(keepShape, &QCheckBox::toggled, &dialog, followWidth);
    QObject::connect(height, &QSpinBox::valueChanged, &dialog, [=] { follow(height, width, aspect); });
    QObject::connect(presets, &QComboBox::activated, &dialog, [=](int index) {
        keepShape->setChecked(index == 0);
        width->setValue(presets->itemData(index).toSize().width());
        height->setValue(presets->itemData(index).toSize().height());
    });
    followWidth();
    if (!dialog.ask()) return {};

    Scene scene = reframed(framed, {width->value(), height->value()});
    scene.samples = samples->value();
    return scene;
}

std::optional<VideoExport> askVideoSettings(QWidget* parent, const Scene& framed) {
    SettingsDialog dialog(parent, QObject::tr("Export Zoom Video"));
    auto* sizes = new QComboBox;
    for (const QSize size : {QSize(1280, 720), QSize(1920, 1080), QSize(2560, 1440), QSize(3840, 2160),
                             QSize(1080, 1920), QSize(1080, 1080)}) {
        sizes->addItem(QString("%1 × %2").arg(size.width()).arg(size.height()), size);
    }
    sizes->setCurrentIndex(1);
    dialog.form->addRow(QObject::tr("Si&ze"), sizes);
    QSpinBox* seconds = dialog.addNumber(QObject::tr("&Length"), int(ZoomPath::defaultSeconds(framed.view)), 1,
                                         int(kMostVideoSeconds), " s");
    QLabel* note = dialog.addNote();
    QSpinBox* rate =
        dialog.addNumber(QObject::tr("&Frame rate"), VideoExport().framesPerSecond, 1, kMostFramesPerSecond, " fps");
    QSpinBox* samples = dialog.addSamples(Scene().samples);

    const auto describeSpeed = [&] {
        note->setText(QObject::tr("%1 doublings of the zoom a second")
                          .arg(std::max(framed.view.zoom.log2(), 0.0) / seconds->value(), 0, 'f', 1));
    };
    QObject::connect(seconds, &QSpinBox::valueChanged, &dialog, describeSpeed);
    describeSpeed();
    if (!dialog.ask()) return {};

    VideoExport job{reframed(framed, sizes->currentData().toSize()), double(seconds->value()), rate->value(), {}};
    job.scene.samples = samples->value();
    return job;
}

}  // namespace farfield

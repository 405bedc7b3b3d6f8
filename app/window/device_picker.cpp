#include "app/window/device_picker.h"

#include <QActionGroup>
#include <QMenu>

namespace farfield {

DevicePicker::DevicePicker(QString choice) : m_choice(std::move(choice)), m_choices(new QActionGroup(this)) {
    setAutoRaise(true);
    setPopupMode(InstantPopup);
    setToolTip(tr("The device that computes. Click to choose another."));
    setText(tr("Device"));
    setMenu(new QMenu(tr("&Device"), this));
    addChoice("auto", tr("Automatic"));
    // Listing loads every driver, so it waits until somebody looks.
    connect(menu(), &QMenu::aboutToShow, this, &DevicePicker::findDevices, Qt::SingleShotConnection);
}

void DevicePicker::showWorkingDevice(const QString& name) {
    setText(fontMetrics().elidedText(name, Qt::ElideRight, 260).replace('&', "&&") + ' ');
}

void DevicePicker::addChoice(const QString& choice, const QString& name) {
    QAction* action =
        menu()->addAction(QString(name).replace('&', "&&"), this, [this, choice] { emit chosen(choice); });
    action->setCheckable(true);
    action->setChecked(choice == m_choice);
    m_choices->addAction(action);
}

void DevicePicker::findDevices() {
    QAction* waiting = menu()->addAction(tr("Looking for devices…"));
    waiting->setEnabled(false);
    m_finder.submit([this, waiting](const JobControl&, const Worker::Deliver& deliver) {
        deliver([this, waiting, devices = listDevices()] {
            delete waiting;
            for (const DeviceEntry& device : devices) addChoice(device.choice, device.name);
            // The menu has grown, perhaps past the screen's edge.
            if (menu()->isVisible()) menu()->popup(menu()->pos());
        });
    });
}

}  // namespace farfield

#include "app/window/launch.h"

#include <QApplication>
#include <QCommandLineParser>
#include <QIcon>
#include <QStandardPaths>
#include <clocale>

#include "app/cli/command.h"
#include "app/cli/interruption.h"
#include "app/window/main_window.h"
#include "core/error.h"

namespace farfield {
namespace {

/// Without one, Qt aborts with a page of advice on plug-ins.
bool hasDisplay() {
#if defined(Q_OS_UNIX) && !defined(Q_OS_DARWIN)
    return !(qEnvironmentVariableIsEmpty("DISPLAY") && qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") &&
             qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM"));
#else
    return true;
#endif
}

}  // namespace

int launchWindow(int& argc, char* argv[]) {
    if (!hasDisplay()) {
        printMessage("there is no display for the window; farfield --help lists what works without one");
        return 1;
    }
    const Interruption interruption;
    const QApplication application(argc, argv);
    // Qt has just applied the user's locale, which strtod and MPFR would follow.
    std::setlocale(LC_NUMERIC, "C");
    QApplication::setApplicationDisplayName("Farfield");
    QApplication::setDesktopFileName("farfield");
    QApplication::setWindowIcon(QIcon(":/resources/farfield.png"));

    QCommandLineParser parser;
    parser.addOption({"device", {}, "DEVICE", "auto"});
    try {
        if (!parser.parse(QApplication::arguments())) throw InputError(parser.errorText() + " See farfield --help");
        MainWindow window(QStandardPaths::writableLocation(QStandardPaths::AppDataLocation), parser.value("device"));
        window.open(parser.positionalArguments());
        window.show();
        const std::stop_callback quitOnSignal(interruption.token(), [] {
            // Unlike quit(), this also ends open dialogs.
            QMetaObject::invokeMethod(
                qApp, [] { QApplication::exit(); }, Qt::QueuedConnection);
        });
        QApplication::exec();
        window.finishSaving();
        endProcessSoon();
        return 0;
    } catch (const InputError& error) {
        printMessage(error.message());
        return 2;
    }
}

}  // namespace farfield

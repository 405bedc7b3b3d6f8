#include <QCoreApplication>

#include "app/cli/subcommands.h"
#include "app/window/launch.h"

int main(int argc, char* argv[]) {
    QCoreApplication::setApplicationName("farfield");
    QCoreApplication::setApplicationVersion(FARFIELD_VERSION);
    QStringList arguments;
    for (int index = 1; index < argc; ++index) arguments << QString::fromLocal8Bit(argv[index]);
    return farfield::asksForWindow(arguments) ? farfield::launchWindow(argc, argv) : farfield::runSubcommand(arguments);
}

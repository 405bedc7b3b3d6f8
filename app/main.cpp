#include <QCoreApplication>
#include <QFileInfo>

#include "app/cli/subcommands.h"
#include "app/window/launch.h"
#include "core/scattering/data/hdf5_process.h"

int main(int argc, char* argv[]) {
    QCoreApplication::setApplicationName("farfield");
    QCoreApplication::setApplicationVersion(FARFIELD_VERSION);
    QStringList arguments;
    for (int index = 1; index < argc; ++index) arguments << QString::fromLocal8Bit(argv[index]);
    if (arguments.value(0) == farfield::kServeHdf5Argument) return farfield::serveHdf5(arguments.value(1));
    const QString self = QString::fromLocal8Bit(argv[0]);
    farfield::setHdf5ReadingProgram(self.contains('/') ? QFileInfo(self).absoluteFilePath() : self);
    return farfield::asksForWindow(arguments) ? farfield::launchWindow(argc, argv) : farfield::runSubcommand(arguments);
}

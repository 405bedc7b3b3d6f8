#pragma once

#include <QProcess>

namespace farfield::test {

struct Outcome {
    /// -1 if the program did not start, crashed or hung.
    int status;
    QByteArray output;
    QString errors;
};

/// Starts programs as a user would on a machine with no display.
struct Terminal {
    Terminal() {
        for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}) environment.remove(name);
    }

    void start(QProcess& process, const QString& arguments, const QString& program = FARFIELD_PROGRAM) const {
        process.setProcessEnvironment(environment);
        if (beforeExec) process.setChildProcessModifier(beforeExec);
        process.start(program, QProcess::splitCommand(arguments));
    }

    Outcome run(const QString& arguments, const QString& program = FARFIELD_PROGRAM) const {
        QProcess process;
        start(process, arguments, program);
        process.waitForFinished(120'000);
        const bool hasExited = process.error() == QProcess::UnknownError;
        return {hasExited ? process.exitCode() : -1, process.readAllStandardOutput(), process.readAllStandardError()};
    }

    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    std::function<void()> beforeExec;
};

}  // namespace farfield::test

// The whole process in hard conditions: a full disk, signals, a foreign locale.

#include <QDirIterator>
#include <QTemporaryDir>
#include <QTest>

#include "tests/support/files.h"
#include "tests/support/full_disk.h"
#include "tests/support/program.h"

using namespace farfield::test;

namespace {

const QString kSamples = FARFIELD_SOURCE_DIR "/tests/samples/";
const QString kSmallVideo = "video --device cpu --re 0 --im 1 --zoom 1e8 --size 96x64 --fps 10 --seconds 8 ";

QStringList filesUnder(const QString& folder) {
    QStringList names;
    for (QDirIterator files(folder, QDir::Files | QDir::Hidden, QDirIterator::Subdirectories); files.hasNext();)
        names << files.next();
    return names;
}

/// Returns whether the signal ended it.
bool interrupt(QProcess& process, int signal) {
    return process.state() == QProcess::Running && kill(pid_t(process.processId()), signal) == 0 &&
           process.waitForFinished(5000) && process.exitStatus() == QProcess::CrashExit && process.exitCode() == signal;
}

}  // namespace

class TestProgram : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;
    Terminal m_terminal;

    void useGermanLocale() {
        if (!QFile::exists("de_DE.UTF-8"))
            QCOMPARE(m_terminal.run("-i de_DE -f UTF-8 ./de_DE.UTF-8", "localedef").status, 0);
        m_terminal.environment.insert("LOCPATH", m_folder.path());
        m_terminal.environment.insert("LC_ALL", "de_DE.UTF-8");
        QCOMPARE(m_terminal.run("decimal_point", "locale").output, ",\n");
    }

private slots:
    void initTestCase() {
        QVERIFY(QDir::setCurrent(m_folder.path()));
        // A shell that starts the suite in the background makes its children ignore these.
        for (const int signal : {SIGINT, SIGHUP}) std::signal(signal, SIG_DFL);
        QCOMPARE(m_terminal.run("scatter radius_polar=60 radius_equatorial=25 --curve 0.01:0.3:200 -o data.csv").status,
                 0);
        QCOMPARE(m_terminal.run("scatter radius_polar=900 --size 200 --qmax 0.5 -o map.csv").status, 0);
    }

    void init() {
        m_terminal = {};
        QVERIFY(QDir("out").removeRecursively() && QDir().mkdir("out"));
    }

    void aFullDiskSparesTheOldFile_data() {
        QTest::addColumn<QString>("arguments");
        QTest::addColumn<QString>("extension");
        const auto add = [](const QString& arguments, const QStringList& extensions) {
            for (const QString& extension : extensions)
                QTest::addRow("%s %s", qPrintable(arguments.section(' ', 0, 0)), qPrintable(extension))
                    << arguments << extension;
        };
        add("render --device cpu --size 300x200", {"png", "csv", "jpg", "exr"});
        add("convert \"" + kSamples + "fractal-format-1.toml\"", {"toml", "kfr", "f3.toml"});
        add("scatter --device cpu --size 64", {"csv", "png", "pdf", "dat", "toml"});
        add("fit --device cpu data.csv radius_polar=60 radius_equatorial=25 --free scale", {"json"});
        add(kSmallVideo, {"mp4"});
    }

    void aFullDiskSparesTheOldFile() {
        QFETCH(QString, arguments);
        QFETCH(QString, extension);
        const QString path = "out/kept." + extension;
        arguments += " -o " + path;
        QCOMPARE(m_terminal.run(arguments).status, 0);
        const qint64 size = QFileInfo(path).size();
        writeFile(path, "precious");
        // Full early on, and full for the last bytes only.
        for (const qint64 room : {size / 8, size - 20}) {
            m_terminal.beforeExec = [room] { limitFileSize(room); };
            const Outcome outcome = m_terminal.run(arguments);
            QVERIFY2(outcome.status == 1 && outcome.errors.contains("too large"), qPrintable(outcome.errors));
            QCOMPARE(contents(path), "precious");
            QCOMPARE(QDir("out").entryList(QDir::Files), QStringList{"kept." + extension});
        }
        // A video resumes from the parts that were finished, so none of them may be cut short.
        m_terminal.beforeExec = {};
        QCOMPARE(m_terminal.run(arguments).status, 0);
        QCOMPARE(QFileInfo(path).size(), size);
    }

    void anInputIsNeverOverwritten_data() {
        QTest::addColumn<QString>("arguments");
        for (const char* arguments :
             {"convert out/in.csv -o out/in.csv", "convert out/in.csv -o out/link.csv",
              "convert out/link.csv -o out/../out/in.csv", "scatter --q out/in.csv -o out/other.csv -o out/link.csv",
              "fit out/in.csv --free scale -o out/in.csv", "render --palette out/in.csv -o out/in.csv",
              "video out/in.csv -o out/link.mp4"})
            QTest::newRow(arguments) << arguments;
    }
    void anInputIsNeverOverwritten() {
        QFETCH(QString, arguments);
        QVERIFY(QFile::copy("data.csv", "out/in.csv") && QFile::link("in.csv", "out/link.csv") &&
                QFile::link("in.csv", "out/link.mp4"));
        const Outcome outcome = m_terminal.run(arguments);
        QVERIFY2(outcome.status == 2 && outcome.errors.contains("would overwrite the input"),
                 qPrintable(outcome.errors));
        QCOMPARE(contents("out/in.csv"), contents("data.csv"));
    }

    void ctrlCEndsAnyJobAndLeavesNothing_data() {
        QTest::addColumn<QString>("arguments");
        QTest::newRow("poster") << "render --device cpu --size 60000x60000 -o out/a.png -o out/a.csv";
        QTest::newRow("orbit") << "render --device cpu --re=-2 --im 0 --zoom 1e200000 -o out/a.png";
        QTest::newRow("video") << "video --device cpu --zoom 1e3 --size 3840x2160 --seconds 600 -o out/a.mp4";
        QTest::newRow("map")
            << "scatter --device cpu theta_pd=10 theta_pd_n=35 phi_pd=10 phi_pd_n=35 radius_equatorial_pd=0.1 "
               "radius_equatorial_pd_n=35 --size 4096 --qmax 5 -o out/a.csv";
        QTest::newRow("fit") << "fit --device cpu map.csv theta_pd=5 phi_pd=5 radius_polar_pd=0.1 "
                                "--free radius_polar,radius_equatorial,theta,phi,theta_pd,phi_pd -o out/a.json";
        QTest::newRow("kernel build") << "render --device opencl --re=-2 --im 0 --zoom 1e400 -o out/a.png";
        QTest::newRow("kernel build for a video") << "video --device opencl --iterations 500 -o out/a.mp4";
    }

    void ctrlCEndsAnyJobAndLeavesNothing() {
        QFETCH(QString, arguments);
        const QTemporaryDir coldCache;
        m_terminal.environment.insert("XDG_CACHE_HOME", coldCache.path());
        QProcess process;
        m_terminal.start(process, arguments);
        QVERIFY2(!process.waitForFinished(600), process.readAllStandardError());
        QVERIFY(interrupt(process, SIGINT));
        QCOMPARE(filesUnder("out"), QStringList());
    }

    void aCallThatNeverReturnsDoesNotKeepTheProcess() {
        // Opening a pipe that has no writer blocks, as a hung driver or network disk does.
        QCOMPARE(m_terminal.run("pipe.kfr", "mkfifo").status, 0);
        m_terminal.environment.insert("QT_QPA_PLATFORM", "offscreen");
        m_terminal.environment.insert("XDG_DATA_HOME", m_folder.filePath("out"));
        for (const char* arguments : {"render pipe.kfr -o a.png", "pipe.kfr --device cpu"}) {
            QProcess process;
            m_terminal.start(process, arguments);
            QVERIFY2(!process.waitForFinished(600), process.readAllStandardError());
            if (!QByteArray(arguments).startsWith("render")) QTRY_VERIFY(!filesUnder("out").isEmpty());
            QVERIFY(interrupt(process, SIGHUP));
        }
        QVERIFY(QFile::exists("out/farfield/window-session.toml"));
    }

    void subcommandsGiveTheSameInGerman() {
        const QStringList calls = {
            "render --re=-1.25 --im 0.03125 --zoom 12.5 --relief 0.25 --size 64x48 -o %1/ä.png -o %1/ä.csv",
            "convert %1/ä.png -o %1/ä.kfr -o %1/ä.f3.toml",
            "video %1/ä.kfr --size 64x48 --seconds 0.5 -o %1/it's-ä.mp4",
            "scatter radius_polar=60.5 --curve 0.01:0.3:50 -o %1/Å.png -o %1/Å.csv -o %1/Å.txt",
            "fit %1/Å.csv radius_polar=55.5 --free radius_polar --one-shape -o %1/χ.png -o %1/χ.json -o %1/χ.toml"};
        const QString folder = "out/Größe-測定";
        const auto runAll = [&] {
            QMap<QString, QByteArray> files;
            QDir().mkdir(folder);
            for (const QString& call : calls) {
                const Outcome outcome = m_terminal.run(call.arg(folder));
                if (outcome.status != 0) qWarning() << outcome.errors;
            }
            for (const QString& path : filesUnder(folder)) files[path] = contents(path);
            QDir(folder).removeRecursively();
            return files;
        };
        m_terminal.environment.insert("LC_ALL", "C");
        const auto plain = runAll();
        QCOMPARE(plain.size(), 11);
        useGermanLocale();
        const auto german = runAll();
        for (const QString& path : plain.keys()) QVERIFY2(german[path] == plain[path], qPrintable(path));
    }

    void theWindowKeepsItsDigitsInGermanAndThroughAKill() {
        useGermanLocale();
        m_terminal.environment.insert("QT_QPA_PLATFORM", "offscreen");
        m_terminal.environment.insert("XDG_DATA_HOME", m_folder.filePath("out/Größe"));
        const QString session = "out/Größe/farfield/fractal-session.toml";
        const auto openUntil = [&](const QByteArray& re, int signal) {
            writeFile("Tal-der-Seepferdchen-ß.kfr", "Re: " + re + "\nIm: 0.125\nZoom: 2.5E3\n");
            QProcess process;
            m_terminal.start(process, "Tal-der-Seepferdchen-ß.kfr --device cpu");
            return QTest::qWaitFor([&] { return contents(session).contains('"' + re + '"'); }, 20'000) &&
                   interrupt(process, signal);
        };
        QVERIFY(openUntil("-0.74364388703715870475219", SIGKILL));
        QVERIFY(openUntil("-1.25", SIGINT));
        QVERIFY(contents(session).contains("-0.74364388703715870475219"));
        QCOMPARE(QDir("out/Größe/farfield").entryList(QDir::Files),
                 QStringList({"fractal-session.toml", "window-session.toml"}));
    }

    void theManualPageHasEveryOption() {
        const QString call = R"("-DPROGRAM=%1" -DPAGE=out/page -P "%2/cmake/ManualPage.cmake")";
        QCOMPARE(m_terminal.run(call.arg(FARFIELD_PROGRAM, FARFIELD_SOURCE_DIR), "cmake").status, 0);
        qsizetype options = 0;
        for (const QString& line : QString(m_terminal.run("--help").output).split('\n')) {
            const bool namesSubcommand = line.startsWith("  ") && !line.startsWith("   ");
            if (namesSubcommand)
                options += m_terminal.run(line.section(' ', 2, 2) + " --help").output.count("\n  -") - 1;
        }
        QVERIFY(options > 60);
        QCOMPARE(contents("out/page").count(".TP\n.B \\-"), options);
    }
};

QTEST_GUILESS_MAIN(TestProgram)
#include "tst_program.moc"

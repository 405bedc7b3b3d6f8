// The window as a whole: what it keeps, what it asks, and what it says.

#include <QListWidget>
#include <QScopeGuard>
#include <QSpinBox>
#include <QTemporaryDir>
#include <QTextBrowser>
#include <QToolButton>

#include "app/scattering/scattering_workspace.h"
#include "app/window/recent_files_menu.h"
#include "core/scattering/workbench/loaded_data.h"
#include "tests/app/dialog_answers.h"
#include "tests/app/fractal/explorer.h"
#include "tests/support/files.h"
#include "tests/support/full_disk.h"

using namespace farfield;
using namespace farfield::fractal;
using namespace farfield::scattering;
using namespace farfield::test;

namespace {

const QString kSamples = FARFIELD_SOURCE_DIR "/tests/samples/";
constexpr QSize kSmall(240, 160);

StateStore& scatteringOf(MainWindow& window) {
    return static_cast<ScatteringWorkspace&>(window.showWorkspace("scattering")).store();
}

QString zoomOf(const Explorer& user) {
    return zoomText(user.view().zoom);
}

void makeHuge(QDialog& dialog) {
    dialog.findChild<QSpinBox*>("Width")->setValue(60'000);
}

}  // namespace

class TestWindow : public QObject {
    Q_OBJECT

    QTemporaryDir m_root;
    QString m_folder;

    QStringList files() const { return QDir(m_folder).entryList(QDir::AllEntries | QDir::NoDotAndDotDot); }

private slots:
    void init() {
        m_folder = m_root.filePath(QString("Größe ") + QTest::currentTestFunction());
        QVERIFY(QDir().mkpath(m_folder));
    }

    void theFirstFormatsSessionAndBookmarkComeBack() {
        std::filesystem::copy(QDir(kSamples + "session-format-1").filesystemPath(), QDir(m_folder).filesystemPath(),
                              std::filesystem::copy_options::recursive);
        {
            const MainWindow window(m_folder, "cpu");
            QCOMPARE(window.windowTitle(), "Scattering");
        }
        Explorer user(kSmall, m_folder);
        QCOMPARE(zoomOf(user), "1.6");
        user.workspace.undo();
        QCOMPARE(zoomOf(user), "3e20");
        user.choose("Bookmarks");
        auto* list = user.window.findChild<QListWidget*>("bookmarks");
        QTRY_COMPARE(list->count(), 1);
        QTest::keyClick(list, Qt::Key_Return);
        QCOMPARE(zoomOf(user), "3.2");

        StateStore& store = scatteringOf(user.window);
        QCOMPARE(store.state().particle.at("scale").value, 0.25);
        QCOMPARE(store.state().data()->measurement().size(), 8U);
        store.undo();
        QCOMPARE(store.state().particle.at("scale").value, 1.0);
        QCOMPARE(user.window.bannerMessage(), "");
    }

    void theFirstFormatsPicturesOpen() {
        Explorer user(kSmall);
        user.window.open(kSamples + "fractal-format-1.png");
        QTRY_COMPARE(zoomOf(user), "3e20");
        QCOMPARE(user.scene().toTable().text("re"), "-0.743643887037158704752191506114774");
        QVERIFY(user.scene().limit == 20'000 && user.scene().colouring.palette.name == "Ember");
        user.window.open(kSamples + "scattering-format-1.png");
        QTRY_COMPARE(user.window.windowTitle(), "Scattering");
        const ScatteringState& state = scatteringOf(user.window).state();
        QVERIFY(state.particle.at("radius_polar").value == 55 && state.data()->measurement().size() == 8);
    }

    void twoCopiesKeepASessionEachAndShareBookmarks() {
        {
            Explorer first(kSmall, m_folder);
            first.press(Qt::Key_PageUp);
            first.press(Qt::Key_B);
            first.window.finishSaving();
            Explorer second(kSmall, m_folder);
            QCOMPARE(zoomOf(second), "3.2");
            second.press(Qt::Key_PageUp, Qt::ShiftModifier);
            second.press(Qt::Key_B);
            second.window.finishSaving();
            // File times tick coarsely.
            QTest::qWait(50);
            first.wheel({100, 80}, 1);
        }
        Explorer latest(kSmall, m_folder);
        QCOMPARE(zoomOf(latest), "6.4");
        Explorer other(kSmall, m_folder);
        QCOMPARE(zoomOf(other), "3200");
        other.choose("Bookmarks");
        QTRY_COMPARE(other.window.findChild<QListWidget*>("bookmarks")->count(), 2);
    }

    void aDamagedOrNewerSessionIsSetAside_data() {
        QTest::addColumn<QString>("key");
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<QString>("cause");
        for (const QString key : {"window", "fractal", "scattering"}) {
            QByteArray whole = contents(kSamples + "session-format-1/" + key + "-session.toml");
            QTest::addRow("%s, cut", qPrintable(key)) << key << whole.left(30) << "TOML";
            QTest::addRow("%s, newer", qPrintable(key))
                << key << whole.replace("format = 1", "format = 99") << "newer Farfield";
        }
    }

    void aDamagedOrNewerSessionIsSetAside() {
        QFETCH(QString, key);
        QFETCH(QByteArray, text);
        QFETCH(QString, cause);
        const QTemporaryDir folder;
        writeFile(folder.filePath(key + "-session.toml"), text);
        {
            MainWindow window(folder.path(), "cpu");
            if (key == "scattering") window.showWorkspace(key);
            QVERIFY2(window.bannerMessage().contains(cause), qPrintable(window.bannerMessage()));
        }
        const QFileInfoList aside = QDir(folder.path()).entryInfoList({key + "-session.toml.*"});
        QCOMPARE(aside.size(), 1);
        QCOMPARE(contents(aside.first().filePath()), text);
    }

    void aFullDiskIsSaidAndTheSessionIsSavedLater() {
        const auto freeDisk = qScopeGuard([] { limitFileSize(); });
        Explorer(kSmall, m_folder).press(Qt::Key_PageUp);
        const QByteArray before = contents(m_folder + "/fractal-session.toml");
        {
            limitFileSize(0);
            Explorer user(kSmall, m_folder);
            const QString restored = zoomOf(user);
            const auto messageAfter = [&](const std::function<void()>& action) {
                user.window.showNotice({});
                action();
                user.window.finishSaving();
                return user.settle() ? user.window.bannerMessage() : QString();
            };
            const QString session = messageAfter([&] { user.press(Qt::Key_PageUp); });
            const QString bookmark = messageAfter([&] { user.press(Qt::Key_B); });
            const DialogAnswers answers(m_folder + "/saved");
            const QString saved = messageAfter([&] { user.choose("Save As"); });
            // The suite's own output may be a file.
            limitFileSize();
            QCOMPARE(restored, "3.2");
            QVERIFY2(session.contains("session is not being saved"), qPrintable(session));
            QVERIFY2(bookmark.startsWith("Cannot write") && saved.startsWith("Cannot write"),
                     qPrintable(bookmark + saved));
            QCOMPARE(contents(m_folder + "/fractal-session.toml"), before);
            QCOMPARE(files(), QStringList({"bookmarks", "fractal-session.toml", "window-session.toml"}));
            QVERIFY(QDir(m_folder + "/bookmarks").isEmpty());
        }
        QCOMPARE(zoomOf(Explorer(kSmall, m_folder)), "6.4");
    }

    void nothingIsOverwrittenUnasked_data() {
        QTest::addColumn<QString>("workspace");
        QTest::addColumn<QString>("item");
        QTest::addColumn<QString>("extension");
        QTest::newRow("workspace") << "fractal"
                                   << "Save As"
                                   << ".toml";
        QTest::newRow("picture") << "fractal"
                                 << "Export Picture"
                                 << ".png";
        QTest::newRow("video") << "fractal"
                               << "Export Zoom Video"
                               << ".mp4";
        QTest::newRow("location") << "fractal"
                                  << "Export Location"
                                  << ".kfr";
        QTest::newRow("counts") << "fractal"
                                << "Export Iteration Counts"
                                << ".csv";
        QTest::newRow("figure") << "scattering"
                                << "Export Map"
                                << ".png";
    }

    void nothingIsOverwrittenUnasked() {
        QFETCH(QString, workspace);
        QFETCH(QString, item);
        QFETCH(QString, extension);
        Explorer user(kSmall);
        user.window.showWorkspace(workspace);
        const QString path = writeFile(m_folder + "/kept" + extension, "precious");
        for (const QString& typed : {path, path.chopped(extension.size())}) {
            const DialogAnswers answers(typed);
            user.choose(item);
            QCOMPARE(answers.questions, 1);
        }
        QTRY_VERIFY(!user.window.hasBackgroundJobs());
        QCOMPARE(contents(path), "precious");
    }

    void quittingEndsAPosterButFinishesASave() {
        {
            Explorer user(kSmall);
            const DialogAnswers answers(m_folder + "/work", makeHuge);
            user.choose("Export Picture");
            user.choose("Save As");
        }
        QCOMPARE(files(), QStringList{"work.toml"});
    }

    void recentFilesAndTheThemeComeBack() {
        const auto isDark = [] { return QApplication::palette().window().color().lightnessF() < 0.5; };
        {
            Explorer user(kSmall, m_folder);
            QVERIFY(isDark());
            user.choose("Light");
            user.window.open(kSamples + "fractal-format-1.toml");
            QVERIFY(user.settle());
            user.choose("Whole Set");
        }
        Explorer user(kSmall, m_folder);
        QVERIFY(!isDark());
        user.window.findChild<RecentFilesMenu*>()->actions().first()->trigger();
        QTRY_COMPARE(zoomOf(user), "3e20");
    }

    void aMissingFileIsNoRecentOne() {
        Explorer user(kSmall);
        const QString found = QFileInfo(kSamples + "fractal-format-1.toml").absoluteFilePath();
        user.window.open({kSamples + "missing.toml", found, kSamples + "missing.kfr"});
        QVERIFY(user.settle());
        QCOMPARE(user.window.findChild<RecentFilesMenu*>()->paths(), QStringList{found});
    }

    void eachWorkspaceHasItsPageOfTheManual() {
        Explorer user(kSmall);
        for (const WorkspaceType& type : workspaceTypes()) {
            user.window.showWorkspace(type.key);
            user.choose("Manual");
            const auto* manual = user.window.findChild<QTextBrowser*>();
            QVERIFY(manual->source().fileName() == type.key + ".md" && manual->toPlainText().contains("workspace"));
        }
    }

    void otherProgramsFilesAreRefusedByName() {
        Explorer user(kSmall);
        user.window.open(test::writeFile(m_folder + "/old.PAR", "Spiral { reset=2004 type=mandel }"));
        QTRY_VERIFY(user.window.bannerMessage().contains("Fractint"));
    }

    void quittingAsksWhileAnExportRuns() {
        Explorer user(kSmall);
        const DialogAnswers answers(m_folder + "/poster.png", makeHuge);
        user.choose("Export Picture");
        QVERIFY(!user.window.close() && user.window.hasBackgroundJobs());
        user.choose("Cancel Running");
        QVERIFY(user.window.close());
        QCOMPARE(answers.questions, 1);
    }

    void aRunningExportHoldsItsNameUntilCancelled() {
        Explorer user(kSmall);
        const DialogAnswers answers(m_folder + "/poster.png", makeHuge);
        user.choose("Export Picture");
        user.choose("Export Picture");
        QCOMPARE(answers.questions, 1);
        user.window.findChild<QToolButton*>("cancelJob")->click();
        QVERIFY(user.settle());
        QCOMPARE(files(), QStringList());
    }

    void cancellingDoesNotWaitForTheJob() {
        Explorer user(kSmall);
        std::atomic<bool> hasStarted = false, mayEnd = false;
        const auto cancel = user.window.runInBackground("Stuck", [&](const JobControl&, const Worker::Deliver&) {
            hasStarted = true;
            mayEnd.wait(false);
        });
        QTRY_VERIFY(hasStarted);
        QVERIFY(cancel() && user.settle());
        QTest::qWait(20);
        mayEnd = true;
        mayEnd.notify_one();
        QTRY_VERIFY(!user.window.findChild<QToolButton*>("cancelJob"));
    }

    void theBannerCoversOnlyThePictureAndGoesWithIt() {
        Explorer user;
        for (const char* key : {"scattering", "fractal"}) {
            user.window.showError("left behind");
            const QWidget& picture = *user.window.showWorkspace(key).picture();
            QCOMPARE(user.window.bannerMessage(), "");
            QApplication::processEvents();
            user.window.showError(QString("a long story ").repeated(12));
            const QWidget& banner = *user.window.findChild<QWidget*>("banner");
            QVERIFY(picture.rect().contains(QRect(picture.mapFromGlobal(banner.mapToGlobal(QPoint())), banner.size())));
        }
        user.press(Qt::Key_Escape);
        QCOMPARE(user.window.bannerMessage(), "");
    }

    void numbersCanBeTypedInGerman() {
        QLocale::setDefault(QLocale::German);
        const auto restore = qScopeGuard([] { QLocale::setDefault(QLocale::system()); });
        Explorer user(kSmall);
        user.type("re", "-1,25");
        user.type("zoom", "2.5e3");
        user.type("iterations", "12.000");
        QVERIFY(user.view().centre.re.toDouble() == -1.25 && zoomOf(user) == "2500" && user.scene().limit == 12'000);
    }
};

QTEST_MAIN(TestWindow)
#include "tst_window.moc"

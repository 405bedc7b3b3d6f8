#include <QClipboard>
#include <QComboBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QListWidget>
#include <QMessageBox>
#include <QMimeData>
#include <QPushButton>
#include <QRandomGenerator>
#include <QSlider>
#include <QSpinBox>
#include <QTemporaryDir>

#include "core/fractal/scene_files.h"
#include "core/input_file.h"
#include "gpu/fractal/picture_renderer.h"
#include "tests/app/fractal/explorer.h"

using namespace farfield;

namespace {

/// Answers the modal dialogs that appear while it lives.
class DialogAnswers {
public:
    explicit DialogAnswers(const QString& path, int width = 0) {
        QObject::connect(&m_timer, &QTimer::timeout, &m_timer, [=, this] {
            auto* dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget());
            if (auto* question = qobject_cast<QMessageBox*>(dialog)) {
                ++questions;
                question->button(QMessageBox::No)->click();
            } else if (qobject_cast<QFileDialog*>(dialog)) {
                dialog->findChild<QLineEdit*>("fileNameEdit")->setText(path);
                questions == 0 ? dialog->accept() : dialog->reject();
            } else if (dialog) {
                if (width > 0) dialog->findChild<QSpinBox*>("Width")->setValue(width);
                dialog->accept();
            }
        });
        m_timer.start(10);
    }

    int questions = 0;

private:
    QTimer m_timer;
};

double distance(QPointF a, QPointF b) {
    return QLineF(a, b).length();
}

/// Of pixels that differ visibly. Chaotic ones may, between two right renderings.
double shareDiffering(const QImage& a, const QImage& b) {
    int differing = 0;
    for (int y = 0; y < a.height(); ++y) {
        for (int x = 0; x < a.width(); ++x) differing += std::abs(qGray(a.pixel(x, y)) - qGray(b.pixel(x, y))) > 3;
    }
    return a.size() == b.size() ? double(differing) / (a.width() * a.height()) : 1;
}

}  // namespace

class TestFractalWindow : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;

    QString write(const QString& name, const QByteArray& bytes) const {
        QFile file(m_folder.filePath(name));
        file.open(QIODevice::WriteOnly);
        file.write(bytes);
        return file.fileName();
    }

private slots:
    void initTestCase() { QApplication::setAttribute(Qt::AA_DontUseNativeDialogs); }

    void wheelDragAndExport() {
        Explorer user;
        const QSize size = user.canvas.pixelSize();
        const QPointF pointer(240.5, 170.5);
        const BigComplex point = user.view().pointAt(pointer, size);
        for (int step = 0; step < 3; ++step) user.wheel(pointer, 1);
        QCOMPARE(zoomText(user.view().zoom), "12.8");
        QVERIFY(distance(user.view().positionOf(point, size), pointer) < 1e-9);
        user.drag({100, 100}, {141, 77});
        QVERIFY(distance(user.view().positionOf(point, size), pointer + QPointF(41, -23)) < 1e-9);
        QVERIFY(user.rest());

        const QString png = m_folder.filePath("view.png");
        const QString csv = m_folder.filePath("view.csv");
        for (const auto& [item, path] : {std::pair{"Export Picture", png}, {"Export Iteration Counts", csv}}) {
            const DialogAnswers answers(path);
            user.choose(item);
            QVERIFY(user.settle());
        }
        QVERIFY(shareDiffering(QImage(png), user.canvas.grab().toImage()) < 0.01);
        QCOMPARE(importFile(png, {}).scene.toToml(), user.canvas.framedScene().toToml());

        const QStringList lines = readTextOrPictureComment(csv).split('\n');
        QCOMPARE(lines.size(), size.width() * size.height() + 2);
        QCOMPARE(lines.first(), "x,y,iterations,smooth");
        int escaped = 0;
        for (int index = 0; index < size.width() * size.height(); index += 997) {
            const QStringList cells = lines[index + 1].split(',');
            const BigComplex c = user.view().pointAt({cells[0].toInt() + 0.5, cells[1].toInt() + 0.5}, size);
            std::complex<long double> z;
            int count = 0;
            for (; count < 60 && std::abs(z) <= 256; ++count)
                z = z * z + std::complex<long double>(c.re.toDouble(), c.im.toDouble());
            if (count == 60) continue;
            QCOMPARE(cells[2].toInt(), count);
            QVERIFY(std::abs(cells[3].toDouble() - (count - std::log2(std::log(std::abs(z))))) < 0.01);
            ++escaped;
        }
        QVERIFY(escaped > 10);
    }

    void anAddedExtensionOverwritesNothingUnasked() {
        Explorer user;
        const QString path = write("kept.png", "precious");
        const DialogAnswers answers(m_folder.filePath("kept"));
        user.choose("Export Picture");
        QVERIFY(user.settle());
        QCOMPARE(answers.questions, 1);
        QCOMPARE(readTextOrPictureComment(path), "precious");
    }

    void aPosterKeepsTheFraming() {
        Explorer user;
        user.wheel({100, 200}, 1);
        const DialogAnswers answers(m_folder.filePath("poster.png"), 1440);
        user.choose("Export Picture");
        QVERIFY(user.settle());
        const Scene poster = importFile(m_folder.filePath("poster.png"), {}).scene;
        QCOMPARE(poster.size, QSize(1440, 1200));
        QVERIFY(distance(poster.view.positionOf(user.view().pointAt({}, {480, 400}), poster.size), {}) < 1e-6);
    }

    void boxRotationFlightAndKeys() {
        Explorer user;
        const QSize size = user.canvas.pixelSize();
        const BigComplex corner = user.view().pointAt({60, 50}, size);
        user.drag({60, 50}, {108, 90}, Qt::ShiftModifier);
        QVERIFY(distance(user.view().positionOf(corner, size), {}) < 1e-6);
        user.drag({340, 200}, {240, 300}, Qt::ControlModifier);
        QVERIFY(std::abs(user.view().rotation - 90) < 1e-9);

        user.press(Qt::Key_Home);
        user.press(Qt::Key_PageUp);
        QCOMPARE(zoomText(user.view().zoom), "3.2");
        user.press(Qt::Key_Right);
        QVERIFY(user.view().centre.re.toDouble() > -0.75);

        QNativeGestureEvent pinch(Qt::ZoomNativeGesture, QPointingDevice::primaryPointingDevice(), 2, {}, {}, {}, 0.25,
                                  {});
        QApplication::sendEvent(&user.canvas, &pinch);
        QCOMPARE(zoomText(user.view().zoom), "4");

        QTest::mousePress(&user.canvas, Qt::LeftButton, {}, {200, 100});
        QTRY_VERIFY(user.view().zoom.toDouble() > 5);
        QTest::mouseRelease(&user.canvas, Qt::LeftButton, {}, {200, 100});
        QVERIFY(user.rest());

        const std::int64_t limit = user.live.lastLimit();
        user.press(Qt::Key_Plus);
        QCOMPARE(user.scene().limit, 2 * limit);
        user.press(Qt::Key_A);
        QVERIFY(!user.scene().limit);
    }

    void undoCopyAndTypingKeepEveryDigit() {
        Explorer user;
        const QString re = "-1.9999999999" + QString("1234567891").repeated(40);
        for (const auto& [name, text] : {std::pair<QString, QString>{"re", re}, {"zoom", "1e400"}}) {
            auto* edit = user.window.findChild<QLineEdit*>(name);
            edit->selectAll();
            QTest::keyClicks(edit, text + '\r');
        }
        const Viewport typed = user.view();
        QCOMPARE(coordinateText(typed.centre.re, typed), re);
        user.press(Qt::Key_C, Qt::ControlModifier);
        user.press(Qt::Key_Home);
        user.press(Qt::Key_Z, Qt::ControlModifier);
        QVERIFY(user.view() == typed);
        user.press(Qt::Key_Y, Qt::ControlModifier);
        QVERIFY(user.view() == homeView());
        user.press(Qt::Key_V, Qt::ControlModifier);
        QVERIFY(user.view() == typed);
    }

    void recolouringComputesNothing() {
        Explorer user;
        QVERIFY(user.rest());
        QCOMPARE(user.live.frame().samples, user.scene().samples);
        const int computed = user.live.fieldsComputed();
        const QImage before = user.picture();
        user.press(Qt::Key_P);
        user.window.findChild<QSlider*>("Relief")->setValue(20);
        auto* method = user.window.findChild<QComboBox*>("colouring");
        emit method->activated(int(ColourMethod::Histogram));
        QVERIFY(user.rest());
        QVERIFY(shareDiffering(before, user.picture()) > 0.5);
        QCOMPARE(user.live.frame().samples, user.scene().samples);
        QCOMPARE(user.live.fieldsComputed(), computed);

        emit method->activated(int(ColourMethod::Distance));
        QVERIFY(user.settle());
        QVERIFY(user.live.frame().result.field.distances);
    }

    void tooDeepForTheEngineGetsAMessage() {
        Explorer user;
        emit user.window.findChild<QComboBox*>("engine")->activated(int(Engine::QuadDouble));
        QApplication::clipboard()->setText("-2 0 1e90");
        user.choose("Paste Location");
        QTRY_VERIFY(user.window.bannerMessage().contains("quad-double", Qt::CaseInsensitive));
        user.workspace.undo();
        QVERIFY(user.settle());
        QCOMPARE(user.window.bannerMessage(), "");
    }

    void droppedFilesOpenOrAreRefused() {
        Explorer user;
        QMimeData files;
        files.setUrls({QUrl::fromLocalFile(write("a.kfr", "Re: 0\nIm: 1\nZoom: 1E5\nIterations: 300\nRatio: 400")),
                       QUrl::fromLocalFile(write("b.map", "255 0 0\n0 0 255"))});
        QDragEnterEvent enter({50, 50}, Qt::CopyAction, &files, {}, {});
        QDropEvent drop({50, 50}, Qt::CopyAction, &files, {}, {});
        QApplication::sendEvent(&user.canvas, &enter);
        QApplication::sendEvent(&user.canvas, &drop);
        QVERIFY(user.settle());
        QVERIFY(user.scene().limit == 300 && user.view().mirrored && user.scene().colouring.palette.name == "b");
        QVERIFY(user.window.bannerMessage().contains("stretch"));

        const Scene before = user.scene();
        user.window.open(write("ship.kfr", "Re: 1\nFractalType: 1"));
        QVERIFY(user.settle());
        QVERIFY(user.window.bannerMessage().contains("Burning Ship") && user.scene() == before);
        user.wheel({200, 200}, 1);
        QVERIFY(!user.scene().limit);
    }

    void verifyingReportsAgreement() {
        Explorer user;
        QVERIFY(user.settle());
        user.choose("Verify This View");
        QVERIFY(user.settle());
        QVERIFY2(user.window.bannerMessage().contains("quad-double"), qPrintable(user.window.bannerMessage()));
    }

    void finderAndMouseReachBeyond1e300() {
        Explorer user({320, 200});
        auto* approach = user.window.findChild<QComboBox*>("approach");
        // The usual way down: go half way to a minibrot, turn aside, and find the next. The first click is on the
        // antenna.
        for (int searches = 0; approach->currentText() != "All the way" || searches == 0; ++searches) {
            QVERIFY(searches < 30);
            const bool isDeepEnough = user.view().zoom.log2() > 300 * std::log2(10.0);
            approach->setCurrentText(isDeepEnough ? "All the way" : "Half way");
            const QPoint aside(66, 100);
            user.wheel(aside, 2);
            user.press(Qt::Key_M);
            user.click(aside);
            QVERIFY(QTest::qWaitFor([&] { return !user.window.hasBackgroundJobs(); }, 60'000));
            QCOMPARE(user.window.bannerMessage(), "");
        }
        QVERIFY(user.view().zoom.log2() > 300 * std::log2(10.0) && user.settle());
        const Field& field = user.live.frame().result.field;
        QVERIFY(!field.at(160, 100).hasEscaped() && field.at(0, 0).hasEscaped());
        const auto inside = std::count_if(&field.escapes[0], &field.escapes[0] + field.pixelCount(),
                                          [](Escape each) { return !each.hasEscaped(); });
        // The whole set's area is 1.507, and the view is 4 / 0.6 of its units high.
        QVERIFY2(std::abs(double(inside) / (1.507 * 30 * 30) - 1) < 0.15, qPrintable(QString::number(inside)));
    }

    void sessionAndBookmarksSurviveAKill() {
        const QString folder = m_folder.filePath("data");
        Explorer first({320, 200}, folder);
        first.wheel({100, 80}, 3);
        first.press(Qt::Key_B);
        const QString marked = first.scene().toTable().text("re");
        first.press(Qt::Key_Left);
        QTRY_VERIFY(QFile::exists(folder + "/fractal-session.toml"));

        // The first copy never gets to close.
        Explorer second({320, 200}, folder);
        QCOMPARE(second.scene().toToml(), first.scene().toToml());
        second.workspace.undo();
        second.workspace.undo();
        QVERIFY(second.view() == homeView());
        second.choose("Bookmarks");
        auto* list = second.window.findChild<QListWidget*>("bookmarks");
        QTRY_COMPARE(list->count(), 1);
        QTest::mouseClick(list->viewport(), Qt::LeftButton, {}, list->visualItemRect(list->item(0)).center());
        QCOMPARE(second.scene().toTable().text("re"), marked);
    }

    void damagedSessionIsSetAside() {
        QDir(m_folder.path()).mkdir("damaged");
        write("damaged/fractal-session.toml", "program = \"farfield\"\nformat = ");
        const Explorer user({320, 200}, m_folder.filePath("damaged"));
        QTRY_VERIFY(user.window.bannerMessage().contains("could not be restored"));
        QCOMPARE(QDir(m_folder.filePath("damaged")).entryList({"fractal-session.toml.*"}).size(), 1);
        QVERIFY(user.settle());
    }

    void randomInputEndsInTheRightPicture() {
        Explorer user({240, 160});
        QRandomGenerator random(7);
        const auto somewhere = [&] { return QPoint(random.bounded(240), random.bounded(160)); };
        const std::function<void()> actions[] = {
            [&] { user.wheel(somewhere(), random.bounded(-1, 2)); },
            [&] { user.wheel(somewhere(), random.bounded(1.0) - 0.5); },
            [&] { user.drag(QPoint(120, 80), QPoint(110, 70) + somewhere() / 8); },
            [&] { user.canvas.setFixedSize(QSize(240, 160) + QSize(random.bounded(30), random.bounded(30))); },
            [&] {
                user.press(
                    std::array{Qt::Key_P, Qt::Key_J, Qt::Key_Escape, Qt::Key_F5, Qt::Key_Home}[random.bounded(5)]);
            },
            [&] { user.wheel(somewhere(), 1, Qt::ControlModifier); },
            [&] { random.bounded(2) ? user.workspace.undo() : user.workspace.redo(); },
            [&] { QTest::qWait(random.bounded(6)); },
        };
        const int count = std::max(qEnvironmentVariableIntValue("FARFIELD_RANDOM_ACTIONS"), 400);
        for (int step = 0; step < count; ++step) {
            actions[random.bounded(int(std::size(actions)))]();
            QApplication::processEvents();
        }
        user.drag({120, 80}, {130, 84});
        QVERIFY(user.rest());
        Scene scene = user.canvas.framedScene();
        scene.limit = user.live.lastLimit();
        QVERIFY(shareDiffering(user.picture(), PictureRenderer(user.window.context()).image(scene)) < 0.01);
    }
};

QTEST_MAIN(TestFractalWindow)
#include "tst_fractal_window.moc"

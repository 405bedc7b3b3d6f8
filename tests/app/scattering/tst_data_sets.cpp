#include <QAction>
#include <QComboBox>
#include <QJsonDocument>
#include <QJsonObject>
#include <QPlainTextEdit>
#include <QTemporaryDir>
#include <QTreeView>
#include <QXmlStreamReader>
#include <QtEndian>

#include "app/scattering/analysis_window.h"
#include "app/scattering/plots/analysis_panels.h"
#include "app/scattering/plots/legend.h"
#include "app/scattering/plots/scene_panels.h"
#include "app/scattering/plots/series_painter.h"
#include "core/png_file.h"
#include "core/scattering/workbench/analysis.h"
#include "core/scattering/workbench/state_table.h"
#include "tests/app/scattering/scattering_window.h"
#include "tests/support/files.h"
#include "tests/support/program.h"

using namespace farfield;
using namespace farfield::test;
using namespace farfield::scattering;
using enum ColumnRole;
using test::contents;
using test::ScatteringWindow;
using test::writeFile;

namespace {

/// A sphere's curve on a background of 0.01.
QByteArray curveText(double radius, double scale = 1) {
    QByteArray text = "q(1/A) I error\n";
    for (int i = 1; i <= 100; ++i) {
        const double q = 0.003 * i, x = q * radius;
        const double intensity = scale * std::pow(3 * (std::sin(x) - x * std::cos(x)) / (x * x * x), 2) + 0.01;
        text += QString("%1 %2 %3\n").arg(q).arg(intensity, 0, 'g', 12).arg(0.01 * intensity).toUtf8();
    }
    return text;
}

QString run(const QString& arguments) {
    const test::Outcome outcome = test::Terminal().run(arguments);
    return QString("%1 %2").arg(outcome.status).arg(outcome.errors).trimmed();
}

ScatteringState saved(const QString& path) {
    return stateFrom(Document::readState(path, "scattering"));
}

QStringList namesIn(const ScatteringState& state) {
    QStringList names;
    for (const DataSet& set : state.sets) names << set.name();
    return names;
}

void acceptDialog(ScatteringWindow& ui) {
    ui.workspace.findChildren<QDialog*>().last()->accept();
    ui.settle();
}

}  // namespace

class TestDataSets : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;

private slots:
    void initTestCase() {
        QVERIFY(QDir::setCurrent(m_folder.path()) && QDir().mkdir("run"));
        for (const int radius : {9, 30, 100}) writeFile(QString("run/r%1.dat").arg(radius), curveText(radius));
        writeFile("buffer.dat", curveText(1, 0));
    }

    void aFolderIsListedAndOverlaid() {
        ScatteringWindow ui;
        ui.open("run");
        QCOMPARE(namesIn(ui.state()), (QStringList{"r9", "r30", "r100"}));
        QCOMPARE(seriesValuesOf(ui.state().sets), (std::vector{9.0, 30.0, 100.0}));
        QList<DataSet> unrelated = ui.state().sets.first(2);
        unrelated[0].label = "SDS_D2O";
        unrelated[1].label = "P123";
        QCOMPARE(seriesValuesOf(unrelated), (std::vector{1.0, 2.0}));
        QTest::keyClick(&ui.find("Data set"), Qt::Key_Down);
        ui.type("Lowest q", "0.05");
        ui.settle();
        QVERIFY(!ui.state().sets[0].selection.q && ui.state().sets[1].selection.q);
        const auto isLine = [](const Series& series) { return series.style == Series::Style::Line; };
        QCOMPARE(std::ranges::count_if(ui.find<PlotWidget>("curve").panels().front().series, isLine), 3);

        ui.find<QAction>("Resolution…").trigger();
        ui.type("dq / q (%)", "10");
        ui.settle();
        QCOMPARE(ui.state().data()->measurement()[Dq].back(), 0.03);
        QVERIFY(ui.state().currentSet().selection.q && !ui.state().sets[0].data->measurement().hasResolution());
        ui.click("✕");
        QCOMPARE(namesIn(ui.state()), (QStringList{"r9", "r100"}));
    }

    void oneAnswerSettlesAllFilesInDoubt() {
        ScatteringWindow ui;
        ui.window.open(
            {writeFile("a.dat", "1 5\n3 4\n"), writeFile("b.dat", "1 5\n4 4\n"), writeFile("c.dat", "words\n")});
        ui.settle();
        QVERIFY(ui.state().sets.isEmpty() && ui.window.bannerMessage().contains("c.dat"));
        ui.find<QComboBox>("Unit of q").setCurrentText("1/nm");
        acceptDialog(ui);
        QCOMPARE(ui.state().sets.value(1).data->qRange().high, 0.4);
        QVERIFY(ui.find<QPlainTextEdit>("Data notes").isVisible());
    }

    void theNotesNameNoOptionOfTheCommandLine() {
        ScatteringWindow ui;
        ui.open(writeFile("bare.dat", "0.1 9 1\n0.2 5 1\n0.3 3 1\n"));
        const QString notes = ui.find<QPlainTextEdit>("Data notes").toPlainText();
        QVERIFY(notes.contains("choose the q unit") && !notes.contains("--q-unit"));
    }

    void aDifferenceIsAnalysedAndOutlastsARestartWithItsHistory() {
        {
            ScatteringWindow ui(m_folder.filePath("home"));
            ui.type("sld number", "2.5");
            ui.window.open({"run/r30.dat", "buffer.dat"});
            ui.settle();
            ui.find<QAction>("Subtract…").trigger();
            acceptDialog(ui);
            QCOMPARE(ui.state().currentSet().name(), "r30 − buffer");
            QCOMPARE(ui.state().overlaidSets(), QList<qsizetype>{2});

            ui.click("Analyse…");
            auto& window = *ui.workspace.findChild<AnalysisWindow*>();
            auto& plot = ui.find<PlotWidget>("analyses");
            QTRY_VERIFY(window.analysis() && !plot.panels().empty());
            QVERIFY(std::abs(window.analysis()->distances->dmax.value - 60) < 3);
            const Panel panel = plot.panels()[kDistancesPanel];
            const double middle = panel.y.valueAt(0.5);
            ScatteringWindow::drag(plot, panel.toPixel({60, middle}), panel.toPixel({80, middle}));
            QTRY_VERIFY(std::abs(window.analysis()->distances->r.back() - 80) < 1);
        }
        ScatteringWindow ui(m_folder.filePath("home"));
        QVERIFY(ui.state().currentSet().limits.dmax);
        QList<qsizetype> counts;
        for (; ui.workspace.canUndo(); ui.workspace.undo()) counts << ui.state().sets.size();
        QCOMPARE(counts, (QList<qsizetype>{3, 3, 2, 0}));
        QCOMPARE(ui.value("sld"), 4.0);
    }

    void fiveHundredCurvesComeBackWhole() {
        QByteArray text;
        for (int frame = 0; frame < 500; ++frame)
            text +=
                "frame " + QByteArray::number(frame) + '\n' + curveText(20 + 0.1 * frame).split('\n').mid(1).join('\n');
        ScatteringWindow ui;
        ui.open(writeFile("frames.dat", text));
        ui.workspace.store().edit([](ScatteringState& state) { state.sets[321].selection.q = {0.01, 0.1}; });
        Document{"scattering", ui.workspace.state()}.write("frames.toml");
        QVERIFY(QFile::remove("frames.dat"));
        ScatteringState back = saved("frames.toml");
        QCOMPARE(back.sets.size(), 500);
        QCOMPARE(back.sets[499].name(), "frame 499");
        for (qsizetype place = 0; place < back.sets.size(); ++place) {
            QCOMPARE(back.sets[place].data->intensity(), ui.state().sets[place].data->intensity());
            back.sets[place].data = ui.state().sets[place].data;
        }
        QVERIFY(back == ui.state());
    }

    void aMovedFileIsFoundBesideTheWorkspaceOrLeftOut() {
        QVERIFY(QDir().mkdir("moved"));
        ScatteringWindow ui;
        ui.window.open({writeFile("first.dat", curveText(20)), writeFile("second.dat", curveText(25))});
        ui.settle();
        Document{"scattering", toTable(ui.state(), 0)}.write("moved/work.toml");
        QVERIFY(QFile::remove("first.dat") && QFile::rename("second.dat", "moved/second.dat"));
        ui.open("moved/work.toml");
        QCOMPARE(namesIn(ui.state()), QStringList{"second"});
        QVERIFY(ui.window.bannerMessage().contains("first.dat"));
        QVERIFY(run("fit moved/work.toml --free scale -o fit.json").contains(QRegularExpression("^2 .*first.dat")));
    }

    void newDataInheritASavedRangeInEitherOrder() {
        QCOMPARE(run("scatter run/r9.dat --q-range 0.02:0.2 --device cpu -o old.toml"), "0");
        for (const QString files : {"old.toml run/r30.dat", "run/r30.dat old.toml"}) {
            QCOMPARE(run("scatter " + files + " --device cpu -o new.toml"), "0");
            const ScatteringState state = saved("new.toml");
            QCOMPARE(namesIn(state), QStringList{"r30"});
            QVERIFY(state.currentSet().selection.q == (Range{0.02, 0.2}));
        }
        QVERIFY(run("scatter old.toml new.toml -o x.csv").contains(QRegularExpression("^2 .*old.toml and new.toml")));
        QVERIFY(run("convert run -o x.csv").contains(QRegularExpression("^2 .*--merge")));
    }

    void theCommandLineSubtractsAndAnalyses() {
        QVERIFY(run("analyse run/r30.dat --subtract buffer.dat -o a.json -o a.png").startsWith("0 "));
        const QJsonDocument json = QJsonDocument::fromJson(contents("a.json"));
        QVERIFY(std::abs(json["guinier"]["rg"].toDouble() / (30 * std::sqrt(0.6)) - 1) < 0.03);
        QVERIFY(std::abs(json["pr"]["i0"].toDouble() - 1) < 0.003);
        QCOMPARE(saved("a.png").data()->measurement().title, "r30 − buffer");
        const QString printed = run("analyse run/r9.dat run/r30.dat --subtract buffer.dat");
        QVERIFY2(printed.startsWith("0 ") && printed.contains("r30: Guinier: Rg 23."), qPrintable(printed));
    }

    void theFirstFormatKeepsItsMeaningOfNoUnit() {
        writeFile("wide.dat", "1 5\n3 4\n");
        const ScatteringState state = stateFrom(Table::parse("data.file = 'wide.dat'\nselection.smeared = false"));
        QCOMPARE(state.data()->qRange().high, 3.0);
        QVERIFY(!state.currentSet().smeared);
    }

    void theSecondFormatOpens() {
        const ScatteringState state = saved(FARFIELD_SOURCE_DIR "/tests/samples/scattering-format-2.toml");
        QCOMPARE(namesIn(state), (QStringList{"cold", "warm"}));
        QCOMPARE(state.sets[1].data->intensity(), (std::vector{8.0, 3.0}));
        QCOMPARE(state.sets[1].data->measurement()[Dq], (std::vector{0.0125, 0.025}));
        QCOMPARE(state.figure.offset, 10.0);
    }

    void aFigureKeepsItsLegendOffTheDataAndShowsAllOfTheModel() {
        ScatteringWindow ui;
        QByteArray noise = "q I error\n0.001 -1 1\n0.0015 0 1\n";
        for (int i = 2; i < 600; ++i)
            noise += QString("%1 %2 0.1\n").arg(0.001 * i).arg(std::pow(10, 2 - i * 7 % 50 / 10.0)).toUtf8();
        ui.window.open({writeFile("noise.dat", noise), "run/r30.dat"});
        ui.settle();
        const QSize size(340, 300);
        const Look look = Look::forPrint(size);
        const Panel panel = curvePanels(ui.workspace.liveCurve().frame()->scene, ui.state(), size, look).front();
        const QRectF legend = Legend(panel, look).box();
        QVERIFY(QRectF(panel.rect).contains(legend));
        for (const Series& series : panel.series) {
            for (qsizetype i = 0; i < series.x.size(); ++i) {
                QVERIFY(!legend.contains(panel.toPixel({series.x[i], series.y[i]})));
                QVERIFY(panel.y.range.contains(series.y[i]));
            }
        }
        QCOMPARE(panel.note, "2 points ≤ 0 not shown");
        QCOMPARE(panel.y.label, "Intensity");
    }

    void anSvgHoldsItsTextsAsText() {
        QCOMPARE(run("scatter run --label <b>&R_{g} --inches 3.4x3 --device cpu -o figure.svg"), "0");
        QStringList texts;
        QXmlStreamReader xml(contents("figure.svg"));
        while (!xml.atEnd()) {
            if (xml.readNext() == QXmlStreamReader::StartElement && xml.name() == u"text")
                texts << xml.readElementText();
        }
        QVERIFY(!xml.hasError() && texts.contains("<b>&R") && texts.contains("g") && texts.contains("r100"));
    }

    void linesEndAtThePanelsEdge() {
        const auto parts =
            clippedLine(QList<QPointF>{{-5, 5}, {5, 5}, {5, 20}, {8, 20}, {8, 8}, {9, NAN}, {9, 9}}, {0, 0, 10, 10});
        QCOMPARE(parts,
                 (std::vector<QPolygonF>{QList<QPointF>{{0, 5}, {5, 5}, {5, 10}}, QList<QPointF>{{8, 10}, {8, 8}}}));
    }

    void anAxisHasOneStyleOfNumbers() {
        QCOMPARE(formatTicks({1e-4, 0.01, 1}, {{}, {1e-4, 1}, true}), (QStringList{"10⁻⁴", "10⁻²", "10⁰"}));
        QCOMPARE(formatTicks({0.02, 0.05, 0.1}, {{}, {0.02, 0.1}, true}), (QStringList{"0.02", "0.05", "0.1"}));
        QCOMPARE(formatTicks({-0.05, 0, 0.1}, {{}, {-1, 1}}), (QStringList{"−0.05", "0", "0.10"}));
        QCOMPARE(formatTicks({1, 1.0000002}, {{}, {1, 1.000001}}), (QStringList{"1.0000000", "1.0000002"}));
        QCOMPARE(formatTicks({5e-7, 1e-6}, {{}, {0, 1e-6}}), (QStringList{"0.5×10⁻⁶", "1.0×10⁻⁶"}));
    }

    void aLongCommentComesInChunksThatLibpngTakes() {
        const QString comment = QString("é😀").repeated(3'000'000);
        writePng("long.png", QImage(2, 2, QImage::Format_RGB32), comment);
        const QByteArray bytes = contents("long.png");
        for (qsizetype at = 8; at < bytes.size(); at += 12 + qFromBigEndian<quint32>(bytes.constData() + at))
            QVERIFY(qFromBigEndian<quint32>(bytes.constData() + at) < 8'000'000);
        QFile file("long.png");
        QVERIFY(file.open(QIODevice::ReadOnly) && readPngComment(file) == comment);
    }
};

QTEST_MAIN(TestDataSets)
#include "tst_data_sets.moc"

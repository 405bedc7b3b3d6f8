#include <QComboBox>
#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QLabel>
#include <QPlainTextEdit>
#include <QTableWidget>
#include <QTemporaryDir>
#include <numeric>

#include "app/scattering/controls/sharing_button.h"
#include "core/csv_writer.h"
#include "core/scattering/fit/posterior.h"
#include "core/scattering/workbench/fitting.h"
#include "core/scattering/workbench/series_table.h"
#include "core/scattering/workbench/sharing.h"
#include "core/scattering/workbench/state_table.h"
#include "tests/app/scattering/scattering_window.h"
#include "tests/support/files.h"
#include "tests/support/program.h"
#include "tests/support/scattering_reference.h"
#include "tests/support/simulated_fits.h"

using namespace farfield;
using namespace farfield::scattering;
using namespace farfield::test;

namespace {

const QString kRod = "ellipsoid scale=0.01 background=0.01 radius_polar=70 radius_equatorial=";
const QString kFrames = "series/T20.csv series/T30.csv series/T45.csv";

/// The exit status, then what the program says.
QString run(const QString& arguments) {
    const Outcome outcome = Terminal().run(arguments + " --device cpu");
    return QString("%1 %2").arg(outcome.status).arg(outcome.errors).trimmed();
}

QJsonObject fitted(const QString& arguments) {
    QFile::remove("fit.json");
    const QString said = run("fit " + arguments + " -o fit.json");
    if (!said.startsWith('0')) qWarning() << said;
    return QJsonDocument::fromJson(contents("fit.json")).object();
}

bool agrees(const QJsonObject& fit, const QString& name, double truth) {
    const QJsonValue estimate = fit["parameters"][name];
    return std::abs(estimate["value"].toDouble() - truth) < 3.5 * estimate["uncertainty"].toDouble();
}

void waitForReport(const ScatteringWindow& ui, const QString& part) {
    QTRY_VERIFY_WITH_TIMEOUT(ui.find<QPlainTextEdit>("Fit report").toPlainText().contains(part), 60'000);
}

}  // namespace

class TestJointFits : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;

private slots:
    void initTestCase() {
        QVERIFY(QDir::setCurrent(m_folder.path()) && QDir().mkdir("series"));
        std::mt19937 random(1);
        const auto points = std::make_shared<const CurvePoints>(CurvePoints::logSpaced(0.005, 0.25, 60));
        for (const int radius : {20, 30, 45}) {
            const FitData data = simulated(particleFrom(kRod + QString::number(radius)), points, 0.02, random);
            writeCsv(QString("series/T%1.csv").arg(radius), {"q", "intensity", "error"}, points->q.size(),
                     [&](std::size_t i, CsvRow& row) { row << points->q[i] << data.intensity[i] << data.error[i]; });
        }
        const Sampling grid = QGrid::square(24, 0.12);
        std::vector<std::size_t> all(pointCount(grid));
        std::iota(all.begin(), all.end(), 0);
        DetectorPoints pixels = *std::get<std::shared_ptr<const DetectorPoints>>(subsetOf(grid, all));
        pixels.dqParallel = pixels.dqPerpendicular = std::vector(all.size(), 0.008);
        const FitData map = simulated(particleFrom(kRod + "20 theta=90 phi=0"),
                                      std::make_shared<const DetectorPoints>(pixels), 0.02, random);
        writeCsv("map.csv", {"qx", "qy", "intensity", "error", "dq_parallel", "dq_perpendicular"}, all.size(),
                 [&](std::size_t i, CsvRow& row) {
                     row << pixels.qx[i] << pixels.qy[i] << map.intensity[i] << map.error[i] << 0.008 << 0.008;
                 });
    }

    void misleadingStartsEndInTheBestMinimum_data() {
        QTest::addColumn<QString>("start");
        QTest::addColumn<double>("chi2");
        QTest::newRow("sphere160_pd5")
            << "radius_polar_pd=0.05 radius_equatorial_pd=0.05 --free radius_polar,radius_equatorial" << 1.044;
        QTest::newRow("prolate260x220")
            << "radius_polar=265 radius_equatorial=301 --free radius_polar,radius_equatorial" << 0.766;
        QTest::newRow("saxs_micelle")
            << "--model core_shell_ellipsoid radius_equat_core=21.28 x_core=1.485 thick_shell=5.72 sld_shell=10.72 "
               "sld_core=7.5 sld_solvent=9.4 --free radius_equat_core,x_core,thick_shell,sld_shell"
            << 1.146;
    }

    void misleadingStartsEndInTheBestMinimum() {
        QFETCH(QString, start);
        QFETCH(double, chi2);
        const QString path =
            QString(FARFIELD_SOURCE_DIR "/tests/samples/hard-fits/%1.csv").arg(QTest::currentDataTag());
        const QJsonObject fit = fitted('"' + path + "\" " + start + ",scale,background");
        QVERIFY(std::abs(fit["reduced_chi2"].toDouble() - chi2) < 1e-3);
    }

    void setsShareSeparateAndTieTheirValues() {
        const QJsonObject each = fitted(kFrames +
                                        " M2.background=0.01 M1.background=0.01 M3.background=0.01 --free "
                                        "scale,radius_polar --each radius_equatorial");
        QVERIFY(agrees(each, "radius_polar", 70) && agrees(each, "M1.radius_equatorial", 20) &&
                agrees(each, "M3.radius_equatorial", 45));
        QCOMPARE(each["data"][2]["file"].toString(), "T45.csv");
        QCOMPARE(each["data"][2]["smearing"].toString(), "none");

        const QJsonObject tied = fitted(kFrames +
                                        " background=0.01 --free scale,radius_polar,radius_equatorial --constrain "
                                        "M2.radius_equatorial=1.5*M1.radius_equatorial --constrain "
                                        "M3.radius_equatorial=M2.radius_equatorial+15 -o tied.toml");
        QVERIFY(agrees(tied, "radius_equatorial", 20));
        QCOMPARE(tied["quality"].toString(), "good");
        QVERIFY(std::abs(fitted("tied.toml")["reduced_chi2"].toDouble() / tied["reduced_chi2"].toDouble() - 1) < 1e-5);
    }

    void cutsCarryTheirResolutionAndMixWithCurves() {
        const QString call =
            "map.csv series/T20.csv theta=90 phi=0 radius_polar=60 radius_equatorial=25 --cut sector --azimuth 0,90 "
            "--free scale,background,radius_polar,radius_equatorial";
        const QJsonObject smeared = fitted(call);
        QCOMPARE(smeared["data"].toArray().size(), 3);
        QVERIFY(agrees(smeared, "radius_polar", 70) && agrees(smeared, "radius_equatorial", 20));
        QVERIFY(smeared["reduced_chi2"].toDouble() < 1.4 &&
                fitted(call + " --no-smearing")["reduced_chi2"].toDouble() > 3);
    }

    void anAssumedUnitOfQIsSaid() {
        QFile file("bare.dat");
        QVERIFY(file.open(QIODevice::WriteOnly) && file.write("0.1 9 1\n0.5 5 1\n0.9 3 1\n1.3 2 1\n1.7 1 1\n") > 0);
        file.close();
        for (const QString command : {"analyse bare.dat bare.dat -o out.csv", "convert bare.dat -o out.csv"}) {
            QCOMPARE(Terminal().run(command).errors.count("taken as 1/Å"), 1);
            QCOMPARE(Terminal().run(command + " --q-unit 1/nm").errors.count("taken as 1/Å"), 0);
        }
    }

    void aSeriesMarksWhatFailsAndGoesOn() {
        writeFile("empty.csv", "no numbers\n");
        const QString said =
            run("fit series/T20.csv empty.csv series/T45.csv --batch --free "
                "radius_equatorial,radius_polar,scale,background -o table.csv -o table.pdf");
        QVERIFY2(said.startsWith('0') && said.contains("Not fitted: empty.csv: found no rows"), qPrintable(said));
        const QByteArrayList rows = contents("table.csv").split('\n');
        QVERIFY(rows[0].startsWith(
            "file,data_set,reduced_chi2,radius_equatorial,radius_equatorial_uncertainty,radius_polar,"));
        QCOMPARE(rows[2], "empty.csv,1,,,,,,,,,");
        QVERIFY(std::abs(rows[3].split(',')[3].toDouble() - 45) < 0.5);
    }

    void aFitWithoutOptionsIsSampled() {
        const QJsonObject fit = fitted("series/T30.csv --sample");
        QCOMPARE(fit["parameters"].toObject().keys(),
                 QStringList({"background", "radius_equatorial", "radius_polar", "scale"}));
        QVERIFY(fit["posterior"]["converged"].toBool());
        const QJsonValue radius = fit["parameters"]["radius_polar"];
        const double reach = (radius["interval_95"][1].toDouble() - radius["interval_95"][0].toDouble()) / 2;
        QVERIFY(std::abs(reach / radius["uncertainty"].toDouble() / 1.96 - 1) < 0.1);
    }

    void wrongCallsNameTheirFault_data() {
        QTest::addColumn<QString>("part");
        QTest::newRow("M4.sld=1") << "M4.sld names a data set that is not there";
        QTest::newRow("M2.radius_polar=-1") << "at least 0";
        QTest::newRow("--free scale --each scale") << "both --free and --each";
        QTest::newRow("--free sld --constrain sld=scale") << "both free and tied";
        QTest::newRow("--constrain sld=scale --constrain scale=sld") << "depend on itself";
        QTest::newRow("--constrain sld=2*scal") << "scale";
        QTest::newRow("--batch --free scale --constrain M2.sld=M1.sld") << "each set alone";
        QTest::newRow("--cut sector") << "needs a map";
    }

    void wrongCallsNameTheirFault() {
        QFETCH(QString, part);
        const QString said = run("fit " + kFrames + ' ' + QTest::currentDataTag() + " -o fit.json");
        QVERIFY2(said.startsWith('2') && said.contains(part), qPrintable(said));
    }

    void theWindowSwitchesSharingAtTheSlider() {
        ScatteringWindow ui;
        ui.open("series");
        QCOMPARE(ui.state().particle.at("radius_polar").dispersity.width, 0.0);
        ui.click("radius_equatorial sharing");
        ui.type("radius_equatorial number", "22");
        QCOMPARE(ui.state().sets[0].values.at("radius_equatorial"), 22.0);
        QCOMPARE(ui.state().sets[1].values.at("radius_equatorial"), 60.0);
        ui.click("Fit");
        waitForReport(ui, "M3.radius_equatorial");
        QVERIFY(std::abs(ui.state().sets[2].values.at("radius_equatorial") - 45) < 0.5);
        ui.settle();
        QVERIFY(ui.find<QLabel>("Agreement").text().endsWith("on 180 points, 3 sets"));
        const ScatteringState saved = stateFrom(Table::parse(Table(toTable(ui.state())).toToml()));
        QVERIFY(isAt(saved, saved.fits.at(0)));

        ui.workspace.store().edit([](ScatteringState& state) { state.chooseSet(2); });
        editTie(&ui.workspace, ui.workspace.store(), "sld");
        ui.find<QComboBox>("Tied in").setCurrentIndex(1);
        ui.type("Expression", "M2.radius_equatorial / 10");
        QCOMPARE(ui.state().sets[2].values.at("sld"), ui.state().sets[1].values.at("radius_equatorial") / 10);
        QVERIFY(!ui.find("sld slider").isEnabled());
        ui.workspace.store().edit([](ScatteringState& state) { state.removeSets({0}); });
        QCOMPARE(ui.state().settingsOf("M2.sld").tie, "M1.radius_equatorial / 10");
    }

    void aSuggestionIsTakenWithAClick() {
        ScatteringWindow ui;
        ui.open("series/T20.csv");
        ui.click("Suggest");
        const auto& summary = ui.find<QLabel>("Suggested models summary");
        QTRY_VERIFY_WITH_TIMEOUT(!summary.text().startsWith("Trying"), 120'000);
        auto& table = ui.find<QTableWidget>("Suggestions");
        QCOMPARE(table.item(0, 0)->text(), "ellipsoid");
        QVERIFY(summary.text().contains("ellipsoid") && !summary.text().contains("lorentz"));
        table.selectRow(0);
        QVERIFY(std::abs(ui.value("radius_polar") - 70) < 2);
        QCOMPARE(ui.state().freeNames(), QStringList({"scale", "background", "radius_polar", "radius_equatorial"}));
    }

    void theWindowFitsASeriesAndSamples() {
        ScatteringWindow ui;
        ui.open("series");
        ui.click("Series");
        QTRY_VERIFY_WITH_TIMEOUT(ui.workspace.findChild<QTableWidget*>("Series table"), 60'000);
        auto& table = ui.find<QTableWidget>("Series table");
        QCOMPARE(table.item(1, 1)->text(), "30");
        table.setCurrentCell(1, 0);
        QVERIFY(std::abs(ui.state().currentParticle().at("radius_equatorial").value - 30) < 0.5);

        const auto reopened = [&] { return stateFrom(Table::parse(Table(toTable(ui.state())).toToml())); };
        const auto series = reopened().series;
        QVERIFY(series && series->rows.size() == 3);
        QCOMPARE(series->names, ui.state().series->names);
        QCOMPARE(series->rows[1].variable, 30.0);
        QCOMPARE(series->rows[1].fit.minimum.value().values(), ui.state().series->rows[1].fit.minimum.value().values());
        table.window()->close();
        ui.click("Show results");
        QVERIFY(table.window()->isVisible());

        ui.click("Posterior");
        waitForReport(ui, "The chains have converged");
        const ScatteringState saved = reopened();
        const Posterior& sampled = *ui.state().fits[0].posterior;
        QVERIFY(!saved.series && saved.fits[0].posterior && bandOf(saved, 1));
        QVERIFY(*bandOf(saved, 1) == *bandOf(ui.state(), 1));
        QCOMPARE(saved.fits[0].posterior->names, sampled.names);
        QCOMPARE(saved.fits[0].posterior->samples[3].front(), sampled.samples[3].front());
        QVERIFY(saved.fits[0].posterior->marginals[3].interval95 == sampled.marginals[3].interval95);
        QCOMPARE(ui.find<QTableWidget>("Intervals").rowCount(), 12);
        QVERIFY(bandOf(ui.state(), 1));
        ui.type("sld number", "5");
        QVERIFY(!bandOf(ui.state(), 1));
    }
};

QTEST_MAIN(TestJointFits)
#include "tst_joint_fits.moc"

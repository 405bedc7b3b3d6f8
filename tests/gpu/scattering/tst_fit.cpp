#include <QTest>
#include <cmath>

#include "gpu/scattering/fitter.h"
#include "gpu/scattering/scattering_evaluator.h"
#include "tests/support/back_ends.h"
#include "tests/support/scattering_reference.h"

using namespace farfield;
using namespace farfield::test;

namespace {

const QString kDisc = "ellipsoid scale=0.002 background=0.004 radius_polar=12 radius_equatorial=45";
const QString kShapeAndLevels = "scale,background,radius_polar,radius_equatorial";

Sampling smearedCurve() {
    CurvePoints points = CurvePoints::logSpaced(0.005, 0.4, 150);
    for (const double q : points.q) points.dq.push_back(0.001 + 0.02 * q);
    return std::make_shared<const CurvePoints>(std::move(points));
}

/// Data from `truth`, with errors of 2% and so many times as much noise.
FitRequest simulate(const QString& truth, const QString& start, const QString& free, double noise = 1,
                    const Sampling& sampling = smearedCurve(), unsigned seed = 1) {
    FitRequest request{particleFrom(start), {}, sampling, {}};
    for (const QString& name : free.split(',')) request.free.push_back({Variable::named(request.start, name)});
    std::mt19937 random(seed);
    std::normal_distribution<double> normal;
    const ScatteringResult exact = ScatteringEvaluator(contextFor("cpu")).evaluate({particleFrom(truth), sampling});
    for (const double value : exact.intensity) {
        request.error.push_back(0.02 * value);
        request.intensity.push_back(value * (1 + 0.02 * noise * normal(random)));
    }
    return request;
}

FitResult fit(const FitRequest& request) {
    return fitModel(contextFor("cpu"), request);
}

void verifyRecovers(const FitRequest& request, const FitMinimum& minimum, const QString& truth) {
    QVERIFY(minimum.converged);
    QVERIFY(std::abs(minimum.reducedChi2 - 1) < 0.3);
    for (std::size_t i = 0; i < request.free.size(); ++i) {
        const Variable& variable = request.free[i].variable;
        const Estimate& estimate = minimum.estimates[i];
        const QString text =
            QString("%1 = %2 ± %3").arg(variable.name(request.start)).arg(estimate.value).arg(estimate.uncertainty);
        QVERIFY2(estimate.determined, qPrintable(text));
        QVERIFY2(std::abs(estimate.value - variable.get(particleFrom(truth))) < 3.5 * estimate.uncertainty,
                 qPrintable(text));
    }
}

}  // namespace

class TestFit : public QObject {
    Q_OBJECT

private slots:
    void anyStartFindsTheBestShape_data() {
        QTest::addColumn<QString>("device");
        QTest::addColumn<QString>("start");
        for (const QString& device : backEnds()) {
            QTest::addRow("%s, prolate", qPrintable(device)) << device << "radius_polar=60 radius_equatorial=25";
        }
        QTest::newRow("sphere") << "cpu"
                                << "radius_polar=30 radius_equatorial=30";
        QTest::newRow("far too large") << "cpu"
                                       << "radius_polar=20 radius_equatorial=400";
        QTest::newRow("zero") << "cpu"
                              << "radius_polar=0 radius_equatorial=3";
    }

    void anyStartFindsTheBestShape() {
        QFETCH(QString, device);
        QFETCH(QString, start);
        const FitRequest request = simulate(kDisc, "ellipsoid " + start, kShapeAndLevels);
        const FitResult result = fitModel(contextFor(device), request);
        verifyRecovers(request, result.best, kDisc);
        const FitMinimum other = result.otherShape.value_or(result.best);
        QCOMPARE(shapeClassOf(other.particle), "prolate");
        QVERIFY(other.reducedChi2 > result.best.reducedChi2);
    }

    void uncertaintiesMatchTheScatterOfRepeats() {
        constexpr int kRepeats = 40;
        double squares = 0;
        for (unsigned seed = 0; seed < kRepeats; ++seed) {
            FitRequest request = simulate(kDisc, kDisc, kShapeAndLevels, 1, smearedCurve(), seed);
            request.tryOtherShape = false;
            const Estimate polar = fit(request).best.estimates[2];
            squares += std::pow((polar.value - 12) / polar.uncertainty, 2);
        }
        QVERIFY2(std::abs(std::sqrt(squares / kRepeats) - 1) < 0.3, qPrintable(QString::number(squares)));
    }

    void widthsAndHardSpheresAreFitted() {
        const QString model = "core_shell_ellipsoid@hardsphere background=0.01 thick_shell=10 radius_equat_core=";
        const QString truth = model + "25 x_core=1.8 radius_equat_core_pd=0.12 volfraction=0.15";
        const FitRequest request =
            simulate(truth, model + "20 x_core=0.7", "radius_equat_core,x_core,radius_equat_core_pd,volfraction");
        verifyRecovers(request, fit(request).best, truth);
    }

    void aMapGivesAnglesAndTheirSpread() {
        const QString truth =
            "ellipsoid radius_polar=90 radius_equatorial=30 theta=90 phi=30 phi_pd=12 radius_equatorial_pd=0.1";
        const QString start = "ellipsoid radius_polar=70 radius_equatorial=35 theta=90 phi=45";
        const FitRequest request = simulate(
            truth, start, "radius_polar,radius_equatorial,radius_equatorial_pd,phi,phi_pd", 1, QGrid::square(24, 0.15));
        verifyRecovers(request, fit(request).best, truth);
    }

    void largeDataAreSearchedOnASampleAndFinishedOnAllPoints() {
        const Sampling many = std::make_shared<const CurvePoints>(CurvePoints::logSpaced(0.005, 0.4, 20'000));
        FitRequest request =
            simulate(kDisc, "ellipsoid radius_polar=60 radius_equatorial=25", kShapeAndLevels, 1, many);
        const FitResult result = fit(request);
        verifyRecovers(request, result.best, kDisc);
        QCOMPARE(shapeClassOf(result.otherShape.value_or(result.best).particle), "prolate");

        const auto chi2At = [&](double step) {
            Particle particle = result.best.particle;
            particle.at("radius_polar").value += step * result.best.estimates[2].uncertainty;
            const ScatteringResult model = ScatteringEvaluator(contextFor("cpu")).evaluate({particle, many});
            double sum = 0;
            for (std::size_t i = 0; i < request.error.size(); ++i)
                sum += std::pow((model.intensity[i] - request.intensity[i]) / request.error[i], 2);
            return sum;
        };
        QVERIFY(chi2At(0) < std::min(chi2At(-0.1), chi2At(0.1)));
    }

    void assumedErrorsAreScaledToTheScatter() {
        FitRequest request = simulate(kDisc, kDisc, kShapeAndLevels);
        const Estimate honest = fit(request).best.estimates[2];
        for (double& error : request.error) error *= 1000;
        request.errorsAreAssumed = true;
        const Estimate scaled = fit(request).best.estimates[2];
        QVERIFY(scaled.determined && std::abs(scaled.uncertainty / honest.uncertainty - 1) < 0.2);
    }

    void boundsHold() {
        FitRequest request = simulate(kDisc, "ellipsoid radius_polar=25 radius_equatorial=40", kShapeAndLevels);
        request.free[1].bounds = {0, 0.002};
        request.free[2].bounds = {20, 30};
        const FitMinimum bounded = fit(request).best;
        QCOMPARE(bounded.estimates[1].value, 0.002);
        QCOMPARE(bounded.estimates[2].value, 20.0);
        QVERIFY(bounded.estimates[1].atBound && bounded.estimates[2].atBound && !bounded.estimates[3].atBound);

        const FitMinimum fixed = fit(simulate(kDisc, "ellipsoid background=0.002 radius_polar=20 radius_equatorial=40",
                                              "scale,radius_equatorial"))
                                     .best;
        QVERIFY(std::abs(bounded.estimates[3].value - fixed.estimates[1].value) <
                0.05 * fixed.estimates[1].uncertainty);
    }

    void whatTheDataDoNotFixIsCalledUndetermined() {
        const FitMinimum redundant = fit(simulate(kDisc, kDisc, "scale,sld,theta,radius_polar")).best;
        for (const int i : {0, 1, 2}) QVERIFY(!redundant.estimates[i].determined);
        QVERIFY(redundant.estimates[3].determined);
        QCOMPARE(redundant.strongCorrelations().at(0).second, std::size_t(1));

        // Fringes sharper than a smeared sphere's, which no ellipsoid has.
        const Sampling sharp = std::make_shared<const CurvePoints>(CurvePoints::logSpaced(0.005, 0.4, 150));
        FitRequest request =
            simulate("ellipsoid radius_polar=20 radius_equatorial=20 background=5", kDisc, kShapeAndLevels, 0, sharp);
        request.sampling = smearedCurve();
        const FitMinimum sphere = fit(request).best;
        QCOMPARE(shapeClassOf(sphere.particle), "spherical");
        QVERIFY(!sphere.estimates[2].determined && !sphere.estimates[3].determined);
    }

    void progressImprovesAndStops() {
        const FitRequest request = simulate(kDisc, "ellipsoid radius_polar=60 radius_equatorial=25", kShapeAndLevels);
        std::stop_source stop;
        std::vector<double> seen;
        const auto onImproved = [&](const Particle&, double chi2) {
            seen.push_back(chi2);
            if (seen.size() == 3) stop.request_stop();
        };
        QVERIFY_THROWS_EXCEPTION(Cancelled, fitModel(contextFor("cpu"), request, {stop.get_token(), {}}, onImproved));
        QCOMPARE(seen.size(), std::size_t(3));
        QVERIFY(seen[0] > seen[1] && seen[1] > seen[2]);
    }

    void requestsThatCannotBeFittedAreRefused() {
        const auto refuses = [](const std::function<void(FitRequest&)>& spoil) {
            FitRequest request = simulate(kDisc, kDisc, kShapeAndLevels);
            spoil(request);
            QVERIFY_THROWS_EXCEPTION(InputError, fit(request));
        };
        refuses([](FitRequest& request) { request.free.clear(); });
        refuses([](FitRequest& request) { request.free.push_back(request.free[0]); });
        refuses([](FitRequest& request) { request.free[2].bounds = {-5, -1}; });
        refuses([](FitRequest& request) { request.error[7] = 0; });
        refuses([](FitRequest& request) { request.intensity[7] = NAN; });
    }
};

QTEST_GUILESS_MAIN(TestFit)
#include "tst_fit.moc"

#include <QTest>
#include <random>

#include "core/fractal/deep/view_survey.h"

using namespace farfield;

class TestMinibrotMap : public QObject {
    Q_OBJECT

private slots:
    void oneStepIsAWholePeriod_data() {
        QTest::addColumn<QString>("place");
        QTest::addColumn<int>("leastDegree");
        QTest::newRow("period 12") << "-1.99999911758720822895832870978340 0 4.75321e16" << 2;
        QTest::newRow("period 101") << "-1.768667862837488812627419470 0.001645580546820209430325900 3e11" << 2;
        QTest::newRow("a bulb") << "-1.401155189092050600523826787893861 0 1e11" << 8;
        QTest::newRow("across jumps")
            << "-1.66567318273289437585349197380961791003364582848203932985835333000649117085749036012 "
               "-0.00001216781573130929274923788749260997012898027138085943096139361620400647704486527 9.03217e75"
            << 2;
    }
    void oneStepIsAWholePeriod() {
        QFETCH(QString, place);
        QFETCH(int, leastDegree);
        const QStringList words = place.split(' ');
        const RenderRequest request{.view = Viewport::parse(words[0], words[1], words[2]), .size = {320, 180}};
        DeepReference reference;
        reference.place(request, 1e-9);
        const ViewSurvey survey = ViewSurvey::of(request, {-38, 1e-9, true}, reference, {});
        if (!survey.map) QFAIL("no map");
        const MinibrotMap& map = *survey.map;
        QCOMPARE_GE(map.degree(), leastDegree);

        const double pixel =
            std::sqrt(map.terms[0][1].norm()) * std::exp2(request.view.log2Pixel(request.size) - map.unitExponent);
        std::mt19937 random(1);
        const auto uniform = [&] { return std::uniform_real_distribution(-0.5, 0.5)(random); };
        for (int sample = 0; sample < 4; ++sample) {
            const BigComplex offset = request.view.offsetOf({320 * uniform(), 180 * uniform()}, request.size);
            const PlainComplex w = PlainComplex{uniform(), uniform()} * 1.6;
            BigComplex z = widened(ScaledComplex(w) / map.gain).withBits(320);
            const BigComplex c = reference.orbit().point().withBits(320) + offset;
            for (int step = 0; step < map.period; ++step) z = z * z + c;

            PlainComplex error = (rounded(z) * map.gain).inUnitsOf(0) * -1, square{1, 0};
            for (const auto& row : map.terms) {
                PlainComplex power = std::exchange(square, square * w * w);
                for (const PlainComplex term : row)
                    error = error + term * std::exchange(power, power * rounded(offset).inUnitsOf(map.unitExponent));
            }
            QCOMPARE_LT(std::sqrt(error.norm()), 0x1p-10 * pixel);
        }
    }
};

QTEST_GUILESS_MAIN(TestMinibrotMap)
#include "tst_minibrot_map.moc"

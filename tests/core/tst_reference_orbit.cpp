#include <QTest>

#include "core/fractal/deep/deep_reference.h"
#include "tests/support/sampled_views.h"

using namespace farfield;

namespace {

void update(DeepReference& reference, const RenderRequest& request) {
    reference.place(request, 1e-9);
    reference.makeTable(request.limit.value_or(kMostIterations), {});
}

}  // namespace

class TestReferenceOrbit : public QObject {
    Q_OBJECT

private slots:
    void limbsKeepAllTheirBits_data() {
        QTest::addColumn<int>("bits");
        QTest::addColumn<int>("cores");
        for (const int bits : {100, 235, 319, 320, 1000, 4000}) QTest::addRow("%d in vectors", bits) << bits << 0;
        for (const int bits : {100, 1000, 4000}) {
            for (const int cores : {2, 4, 6}) QTest::addRow("%d in integers, %d cores", bits, cores) << bits << cores;
        }
    }

    // Near c = i the orbit repels by a bit and a quarter each step, so it brings every digit to the top in turn. Limbs
    // of a third are all alike, the worst case for a column's sum.
    void limbsKeepAllTheirBits() {
        QFETCH(int, bits);
        QFETCH(int, cores);
        const BigReal third = BigReal(1, 2 * bits) / 3;
        for (const BigComplex& c : {BigComplex{third.timesPowerOfTwo(40 - bits), 1 - third.timesPowerOfTwo(41 - bits)},
                                    BigComplex{third - 2, third.timesPowerOfTwo(-bits / 4)}}) {
            auto limbs = cores == 0 ? makeVectorLimbs(c, bits) : makeIntegerLimbs(c, bits, cores);
            if (!limbs) QSKIP("this processor has no fused multiply-add");
            Crew crew;
            BigComplex exact = BigComplex{0, 0}.withBits(2 * bits);
            ScaledComplex slope;
            for (int step = 0; step < 4 * bits && exact.log2() < 1; ++step) {
                slope =
                    ScaledComplex({2 * exact.re.toDouble(), 2 * exact.im.toDouble()}) * slope + ScaledComplex({1, 0});
                exact = exact * exact + c;
                const double error = (widened(limbs->step(bits, crew)) - exact).log2();
                QCOMPARE_LE(error, std::max(-50.0, slope.log2() - bits + 6));
                if (step % 64 == 0) QCOMPARE_LE((limbs->value() - exact).log2(), slope.log2() - bits + 6);
            }
        }
    }

    void stopsAtThePeriodOfAMinibrotInView() {
        DeepReference reference;
        update(reference, test::sampledView("minibrot_beyond_doubles").request);
        const int period = reference.table()->lastPoint();
        QVERIFY(period < 1000);
        QVERIFY(reference.orbit().at(period).exponent < -500);
    }

    void isKeptWhileItServes() {
        RenderRequest request = test::sampledView("spiral_1e30").request;
        DeepReference reference;
        update(reference, request);
        const BigComplex point = reference.orbit().point();
        const auto table = reference.table();

        request.view.centre = request.view.pointAt({325, 180}, request.size);
        update(reference, request);
        QVERIFY(reference.table() == table);

        request.view.zoom = request.view.zoom * 100;
        update(reference, request);
        QVERIFY(reference.orbit().point() == point);

        request.view.zoom = request.view.zoom * 1e6;
        update(reference, request);
        QVERIFY(reference.orbit().point() == request.view.centre);
    }

    void resumesAfterACancellation() {
        const BigComplex c{BigReal::exp2(-19'000), 1};
        ReferenceOrbit interrupted(c, -20'000), straight(c, -20'000);
        std::stop_source stop;
        const JobControl stopAtFirstReport{stop.get_token(), [&](const char*, double) { stop.request_stop(); }};
        QVERIFY_THROWS_EXCEPTION(Cancelled, interrupted.lastPointFor({-19'990, -22, 300}, stopAtFirstReport));
        QVERIFY(interrupted.points().size() < 300);
        QCOMPARE(interrupted.lastPointFor({-19'990, -22, 300}, {}), straight.lastPointFor({-19'990, -22, 300}, {}));
        QCOMPARE(interrupted.points()[300].re, straight.points()[300].re);
    }
};

QTEST_GUILESS_MAIN(TestReferenceOrbit)
#include "tst_reference_orbit.moc"

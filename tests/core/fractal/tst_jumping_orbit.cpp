#include <QTest>

#include "core/fractal/finder/minibrot_finder.h"
#include "core/fractal/frame/exact_escape.h"
#include "core/fractal/orbit/reference_orbit.h"

using namespace farfield;
using namespace farfield::fractal;

namespace {

/// Its orbit has 371,268 iterations, most of them rounds of a minibrot of period 3850.
Viewport layers() {
    return Viewport::parse(
        "-1.7494335363231704826324303167095040340775191582027649999999999999999999999999999999999999",
        "0.0000000951300061685171801418798003094524406837695329999999999999999999999999999999999999", "4.8e47");
}

/// Pixels take 7e10 iterations, in minibrots within minibrots.
Viewport billions() {
    return Viewport::parse("-0.70862955989319937346224936117162744514799710717496754578225384291703967564178554652",
                           "0.25884376057819385176629169154774871529934857114860904092019196599856516399932844252",
                           "3e71");
}

double log2RelativeError(const ScaledComplex& value, const ScaledComplex& exact) {
    return (value / exact + ScaledComplex({-1, 0})).log2();
}

}  // namespace

class TestJumpingOrbit : public QObject {
    Q_OBJECT

private slots:
    void jumpsAgreeWithPlainMpfr_data() {
        QTest::addColumn<int>("bits");
        for (const int bits : {200, 260, 330}) QTest::addRow("%d bits", bits) << bits;
    }
    void jumpsAgreeWithPlainMpfr() {
        QFETCH(int, bits);
        const BigComplex c = layers().centre.withBits(bits + 64);
        JumpingOrbit orbit(c, bits, "");
        BigComplex exact = c;
        ScaledComplex slope({1, 0}), gain({1, 0});
        int jumps = 0;
        for (std::int64_t iteration = 1; iteration < 371'268;) {
            if (!orbit.advance(371'268, {}).jump && orbit.iteration() < 371'268) continue;
            for (++jumps; iteration < orbit.iteration(); ++iteration) {
                const ScaledComplex factor = twice(rounded(exact));
                slope = factor * slope + ScaledComplex({1, 0});
                gain = factor * gain;
                exact = exact * exact + c;
            }
            QCOMPARE_LE((orbit.value() - exact).log2(), std::max(slope.log2(), 0.0) - bits + 10);
            QCOMPARE_LE(log2RelativeError(orbit.slope(), slope), -30);
            QCOMPARE_LE(log2RelativeError(orbit.gain(), gain), -30);
        }
        QCOMPARE_GT(jumps, 20);
    }

    // Orbits of different precision make different series, and take different jumps.
    void billionsOfIterationsTakeFewMoves() {
        constexpr std::int64_t kLength = 60'000'000'000;
        const auto run = [](long bits) {
            JumpingOrbit orbit(billions().centre, bits, "");
            int moves = 0;
            for (; orbit.iteration() < kLength && moves < 5'000'000; ++moves) orbit.advance(kLength, {});
            return std::tuple(orbit.iteration(), orbit.value(), orbit.slope().log2());
        };
        const auto [length, value, log2Slope] = run(280);
        const auto [wideLength, wideValue, unused] = run(400);
        QCOMPARE(length, kLength);
        QCOMPARE(wideLength, kLength);
        QCOMPARE_LT(log2Slope, 240);
        QCOMPARE_LE((value - wideValue).log2(), log2Slope - 280 + 14);
    }

    // Its orbit is chaotic, and passes near 0 too few times to pay for a series.
    void stepsStayWhereJumpsGainNothing() {
        JumpingOrbit orbit({-1.9, 0}, 4000, "");
        while (orbit.iteration() < 4000) QVERIFY(!orbit.advance(4000, {}).jump);
    }

    // Steps are taken in batches, which must end at each low and report each approach.
    void noLowOrApproachIsPassedOver() {
        constexpr int kLength = 8000;
        JumpingOrbit batched(layers().centre, 200, ""), single(layers().centre, 200, "");
        int moves = 0;
        for (; batched.iteration() < kLength; ++moves) {
            const JumpingOrbit::Move move = batched.advance(kLength, {});
            auto approach = move.approaches.begin();
            for (int point = 0; point < std::ssize(move.passed); ++point) {
                single.advance(single.iteration() + 1, {});
                QVERIFY(!single.isAtLow());
                QCOMPARE(single.isAtApproach(), approach != move.approaches.end() && approach->point == point);
                if (single.isAtApproach()) QCOMPARE(approach++->distanceExponent, single.distanceExponent());
            }
            single.advance(single.iteration() + 1, {});
            QCOMPARE(batched.iteration(), single.iteration());
            QCOMPARE(batched.isAtLow(), single.isAtLow());
            QCOMPARE(batched.distanceExponent(), single.distanceExponent());
        }
        QCOMPARE_LT(moves, kLength / 20);
    }

    // Nearly every point of such an orbit is an approach.
    void aRepellingOrbitIsBatchedToo() {
        constexpr int kLength = 2000;
        JumpingOrbit orbit({0, 1}, 4000, "");
        int moves = 0, approaches = 0;
        for (; orbit.iteration() < kLength; ++moves) approaches += int(orbit.advance(kLength, {}).approaches.size());
        QCOMPARE_GT(approaches, kLength / 3);
        QCOMPARE_LT(moves, kLength / 20);
    }

    void anOrbitGrowsTheSameWhateverItsLimits() {
        ReferenceOrbit grown(layers().centre, -170), straight(layers().centre, -170);
        for (std::int64_t limit = 1000; limit < 400'000; limit += limit / 7) grown.lastPointFor({-160, -24, limit}, {});
        const int last = straight.lastPointFor({-160, -24, 400'000}, {});
        QCOMPARE(grown.lastPointFor({-160, -24, 400'000}, {}), last);
        QVERIFY(!straight.landings().empty());
        QCOMPARE(grown.at(last).mantissa.re, straight.at(last).mantissa.re);
    }

    void jumpsHoldForTheViewWhateverCameBefore() {
        ReferenceOrbit orbit(layers().centre, -170);
        for (const int radiusExponent : {-160, -70, -62, -78, -120}) {
            const ReferenceOrbit::Need need{radiusExponent, -24, 400'000};
            ReferenceOrbit fresh(layers().centre, -170);
            const int last = fresh.lastPointFor(need, {});
            QCOMPARE(orbit.lastPointFor(need, {}), last);
            QCOMPARE(orbit.at(last).mantissa.re, fresh.at(last).mantissa.re);
            for (const ReferenceOrbit::Landing& landing : orbit.landings())
                QCOMPARE_LE(landing.jump.offsetEffectExponent + radiusExponent, -24);
        }
    }

    void aNucleusLiesWellWithinItsMinibrot_data() {
        QTest::addColumn<QString>("re");
        QTest::addColumn<QString>("im");
        QTest::addColumn<QString>("zoom");
        for (const char* zoom : {"1e3", "1e20", "1e150", "1e500", "3e900"})
            QTest::addRow("i at %s", zoom) << "0"
                                           << "1" << zoom;
        QTest::newRow("layers") << layers().centre.re.toString(90) << layers().centre.im.toString(90) << "4.8e47";
    }
    void aNucleusLiesWellWithinItsMinibrot() {
        QFETCH(QString, re);
        QFETCH(QString, im);
        QFETCH(QString, zoom);
        const Minibrot found = findMinibrot(Viewport::parse(re, im, zoom), {1160, 440}, {1920, 1080}, 1'000'000);
        const BigComplex c = found.nucleus.withBits(found.nucleus.re.bits() + 64);
        BigComplex z = c;
        ScaledComplex slope({1, 0});
        for (std::int64_t iteration = 1; iteration < found.period; ++iteration) {
            slope = twice(rounded(z) * slope) + ScaledComplex({1, 0});
            z = z * z + c;
        }
        QCOMPARE_LE((rounded(z) / slope).log2(), found.size.log2() - 30);
    }

    void theFinderReachesPeriodsOfBillions() {
        const Minibrot found = findMinibrot(billions(), {320, 180}, {640, 360}, 300'000'000'000);
        QCOMPARE_GT(found.period, 70'000'000'000);
        JumpingOrbit orbit(found.nucleus, found.nucleus.re.bits() + 64, "");
        while (orbit.iteration() < found.period) orbit.advance(found.period, {});
        QCOMPARE_LE((orbit.z() / orbit.slope()).log2(), found.size.log2() - 30);
    }

    void aPixelByJumpsEscapesAsInMpfr() {
        const QPointF position(3.5, 7.5);
        const std::optional<ExactEscape> plain = iterateExactly(layers(), {64, 36}, position, 2'000'000).escape,
                                         jumped = iterateByJumps(layers(), {64, 36}, position, 2'000'000).escape;
        if (!plain || !jumped) QFAIL("it did not escape");
        QCOMPARE(jumped->iterations, plain->iterations);
        QCOMPARE_LT(std::abs(jumped->overshoot - plain->overshoot), 1e-6);
        QCOMPARE_LT(std::abs(jumped->distance / plain->distance - 1), 1e-6);
        QVERIFY(!iterateByJumps(layers(), {64, 36}, position, plain->iterations - 1).escape);
        QVERIFY(!iterateByJumps(layers(), {64, 36}, position, 2'000'000, [] { return false; }).finished);
    }
};

QTEST_GUILESS_MAIN(TestJumpingOrbit)
#include "tst_jumping_orbit.moc"

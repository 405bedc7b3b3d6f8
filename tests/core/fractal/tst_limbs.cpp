#include <hwy/targets.h>

#include <QTest>
#include <random>

#include "core/fractal/numbers/digits.h"
#include "core/fractal/numbers/thread_team.h"
#include "core/fractal/orbit/fixed_point_orbit.h"
#include "tests/support/long_numbers.h"

using namespace farfield;
using namespace farfield::fractal;
using namespace farfield::fractal::samples;

namespace {

std::vector<FourierSize> sizesUpTo(int digits) {
    std::vector<FourierSize> sizes;
    for (int blocks = FourierSize::kFewestBlocks; blocks <= FourierSize::kMostBlocks; ++blocks) {
        for (FourierSize size{blocks}; size.digits() <= digits; size.blockDigits *= 2) sizes.push_back(size);
    }
    return sizes;
}

/// By the code for batches.
ScaledComplex takeStep(FixedPointOrbit& orbit, int spareBits) {
    StepBatch::Record record;
    StepBatch batch({}, 0, {.mostSteps = 1}, record);
    orbit.takeSteps(spareBits, batch);
    return orbit.roundedValue();
}

}  // namespace

class TestLimbs : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() {
        QTest::addColumn<qint64>("disabled");
        QTest::newRow("best") << qint64(0);
        QTest::newRow("avx2") << qint64(HWY_AVX3);
        QTest::newRow("baseline") << qint64(HWY_AVX3 | HWY_AVX2 | HWY_NEON);
    }

    void init() {
        QFETCH_GLOBAL(qint64, disabled);
        hwy::DisableTargets(disabled);
    }

    void digitsAreExact() {
        std::mt19937_64 random(1);
        for (int round = 0; round < 300; ++round) {
            const int digitBits = 10 + int(random() % 38), count = 1 + int(random() % 20);
            std::vector<double> digits(count), again(count);
            BigReal sum(0, 2000);
            for (int k = 0; k < count; ++k) {
                const std::int64_t radix = std::int64_t(1) << digitBits;
                digits[k] = random() % 4 == 0 ? 0 : double(std::int64_t(random() % (4 * radix)) - 2 * radix);
                sum = sum + BigReal(digits[k]).timesPowerOfTwo(-digitBits * (k + 1L));
            }
            QVERIFY(joinDigits(digits, digitBits) == sum);
            splitIntoDigits(sum, digitBits, again);
            QVERIFY(joinDigits(again, digitBits) == sum);
            for (int k = 1; k < count; ++k) QCOMPARE_LE(std::abs(again[k]), std::ldexp(1, digitBits - 1));
        }
    }

    void orbitsKeepAllTheirBits_data() {
        QTest::addColumn<int>("bits");
        QTest::addColumn<int>("cores");
        for (const int bits : {100, 235, 319, 320, 1000, 5100, 6000}) QTest::addRow("%d", bits) << bits << 1;
        QTest::newRow("pipelined") << 12'000 << 2;
    }

    // Near c = i the orbit repels by a bit and a quarter each step, so it brings every digit to the top in turn, and
    // goes through all shorter limbs. Limbs of a third are all alike, the worst case for a column's sum.
    void orbitsKeepAllTheirBits() {
        QFETCH(int, bits);
        QFETCH(int, cores);
        const BigReal third = BigReal(1, 2 * bits) / 3;
        for (const BigComplex& c : {BigComplex{third.timesPowerOfTwo(40 - bits), 1 - third.timesPowerOfTwo(41 - bits)},
                                    BigComplex{third - 2, third.timesPowerOfTwo(-bits / 4)}}) {
            FixedPointOrbit orbit(c, bits, cores);
            BigComplex exact = BigComplex{0, 0}.withBits(2 * bits);
            ScaledComplex slope;
            for (int step = 1; step < 4 * bits && exact.log2() < 1; ++step) {
                slope = twice(rounded(exact) * slope) + ScaledComplex({1, 0});
                exact = exact * exact + c;
                const double allowed = slope.log2() - bits + std::log2(step) + 2;
                QCOMPARE_LE((widened(takeStep(orbit, slope.exponent)) - exact).log2(), std::max(-49.0, allowed));
                if (step % 64 == 0) QCOMPARE_LE((orbit.value() - exact).log2(), allowed);
            }
        }
    }

    // Limbs that are all the largest give the largest columns.
    void everyLengthOfSchoolbookProductIsRight() {
        std::mt19937_64 random(5);
        for (long bits = kMostVectorBits; bits > 0; bits -= kLimbBits) {
            const BigComplex c = randomPoint(bits, random);
            std::unique_ptr<Limbs> limbs = makeVectorLimbs(c, bits);
            if (!limbs) limbs = makeMpfrLimbs(c);
            const BigReal largest =
                joinDigits(std::vector(bits / kLimbBits + 2, std::ldexp(1, kLimbBits - 1) - 1), kLimbBits);
            verifyStep(*limbs, randomPoint(bits, random), c, bits, {-1, 1});
            verifyStep(*limbs, {largest + 1, largest + 1}, c, bits);
            verifyStep(*limbs, {0 - largest, largest}, c, bits, {1, -1});
        }
    }

    void polynomialsAgreeWithMpfr() {
        std::mt19937_64 random(6);
        for (int round = 0; round < 60; ++round) {
            const long bits = std::lround(60 * std::pow(1.083, round));
            const int unitExponent = -int(random() % bits) - 10, bitsPerTerm = 10 + int(random() % (bits / 2));
            const int squareExponent = unitExponent - int(random() % 100);
            std::vector<BigComplex> terms;
            for (int k = 0; k <= std::min(bits / bitsPerTerm + 2, 40L); ++k)
                terms.push_back(randomPoint(bits, random) * widened({{3, 0}, -k * bitsPerTerm}));
            FixedPointOrbit orbit({0, 0}, bits - unitExponent);
            orbit.setValue(randomPoint(bits, random) * widened({{1, 0}, squareExponent >> 1}));
            const BigComplex z = orbit.value().withBits(4 * bits), t = z * z * widened({{1, 0}, -unitExponent});
            BigComplex exact;
            for (auto term = terms.rbegin(); term != terms.rend(); ++term) exact = exact * t + *term;
            orbit.evaluate(-unitExponent, {terms, unitExponent}, squareExponent);
            QCOMPARE_LE((orbit.value() - exact).log2(), 2 - bits);
        }
    }

    void everyLengthOfTransformIsRight() {
        std::mt19937_64 random(2);
        for (const FourierSize size : sizesUpTo(8192)) {
            const long bits = size.fractionBits();
            const BigComplex c = randomPoint(bits, random), z = randomPoint(bits, random);
            const std::unique_ptr<Limbs> limbs = makeFourierLimbs(c, size);
            if (!limbs) QSKIP("these instructions have no fused multiply-add");
            verifyStep(*limbs, z, c, bits);
            verifyStep(*limbs, z, c, bits, {1, -1});
        }
    }

    // Near c = -2 a correction grows by two bits a step, which is the most that it can.
    void everyPipelineKeepsAllItsBits() {
        std::mt19937_64 random(7);
        for (PipelineSize size; size.lead.digits() <= 1280; size = size.next()) {
            const long bits = size.fractionBits();
            const BigComplex c = randomPoint(bits, random) * widened({{1, 0}, -1200}) + BigComplex{-2, 0};
            const std::unique_ptr<Limbs> limbs = makePipelinedLimbs(c, size);
            if (!limbs) QSKIP("these instructions have no fused multiply-add");
            verifyStep(*limbs, randomPoint(bits, random), c, bits, {-1, 1});
            limbs->setValue(c);
            BigComplex exact = c.withBits(bits + 64);
            constexpr int kSteps = 590;
            thread_team::runWithHelpers(2, [&] {
                for (int step = 0; step < kSteps; ++step) limbs->step(bits, {1, 1});
            });
            for (int step = 0; step < kSteps; ++step) exact = exact * exact + c;
            QCOMPARE_LE((limbs->value() - exact).log2(), 2 * kSteps - bits);
        }
    }

    // As the leading digits shrink, first their square is in doubt, and then only their product with the correction.
    void aPipelineTakesDigitsWithAPattern() {
        std::mt19937_64 random(8);
        const PipelineSize size{{4, 256}, {6, 128}};
        const BigComplex c = randomPoint(size.fractionBits(), random);
        const std::unique_ptr<Limbs> limbs = makePipelinedLimbs(c, size);
        if (!limbs) QSKIP("these instructions have no fused multiply-add");
        const int largest = (1 << (size.digitBits() - 1)) - 3;
        for (int lead = largest; lead > largest / 16; lead = lead / 5 * 4 + 1) {
            std::vector<double> digits(size.fractionBits() / size.digitBits(), largest);
            std::fill_n(digits.begin(), size.lead.digits() - 1, lead);
            const BigReal part = joinDigits(digits, size.digitBits());
            verifyStep(*limbs, {part, part}, c, size.fractionBits(), {1, -1});
        }
    }

    void digitsWithAPatternAreRight() {
        for (const FourierSize size : sizesUpTo(1024)) {
            const BigComplex z = largestDigits(size);
            const std::unique_ptr<Limbs> limbs = makeFourierLimbs(z, size);
            if (!limbs) QSKIP("these instructions have no fused multiply-add");
            verifyStep(*limbs, z, z, size.fractionBits(), {-1, 1});
        }
    }

    void aPassNearZeroKeepsItsLeadingBits() {
        std::mt19937_64 random(3);
        for (const long bits : {900, 9000, 20'000}) {
            const BigComplex z = randomPoint(2 * bits, random), small = widened({{1.3, -0.7}, int(-bits * 3 / 4)});
            FixedPointOrbit orbit(small - z * z, bits, 2);
            orbit.setValue(z);
            QCOMPARE_LE((widened(takeStep(orbit, 0)) - small).log2(), small.log2() - 49);
        }
    }

    void aThreadTeamChangesNoDigit() {
        std::mt19937_64 random(4);
        const BigComplex c = randomPoint(40'000, random) * BigComplex{0.25, 0};
        FixedPointOrbit alone(c, 40'000, 2), helped(c, 40'000, 2);
        const auto iterate = [](FixedPointOrbit& orbit) {
            for (int step = 0; step < 100; ++step) takeStep(orbit, 0);
        };
        iterate(alone);
        helped.withThreadTeam([&] { iterate(helped); });
        QVERIFY(helped.value() == alone.value());
    }

    void aThreadTeamSharesEachProduct() {
        std::mt19937_64 random(9);
        const FourierSize size{5, 512};
        const long bits = size.fractionBits();
        const BigComplex c = randomPoint(bits, random);
        const std::unique_ptr<Limbs> limbs = makeFourierLimbs(c, size);
        if (!limbs) QSKIP("these instructions have no fused multiply-add");
        thread_team::runWithHelpers(size.cores(), [&] {
            for (int step = 0; step < 60; ++step) verifyStep(*limbs, randomPoint(bits, random), c, bits);
        });
    }

    void aThreadTeamDoesEachTaskOnce() {
        std::array<int, 5> done{};
        thread_team::runWithHelpers(3, [&] {
            for (int round = 0; round < 1000; ++round) thread_team::share(5, [&](int task) { ++done[task]; });
        });
        for (const int times : done) QCOMPARE(times, 1000);
    }
};

QTEST_GUILESS_MAIN(TestLimbs)
#include "tst_limbs.moc"

#include <QTest>

#include "gpu/fractal/fractal_renderer.h"
#include "gpu/fractal/picture/picture_passes.h"
#include "tests/support/back_ends.h"

using namespace farfield;
using namespace farfield::fractal;

namespace {

constexpr std::int64_t kNever = std::numeric_limits<std::int64_t>::max();

/// A picture of any formula: each pixel has a count, and none is ever proved interior.
struct Landscape {
    std::function<std::int64_t(int x, int y)> countAt;
    std::int64_t iterations = 0;
    JobControl control = {};
    /// As for a formula whose interior is cheap.
    bool waitsForAll = false;

    Field run(const Pass& pass) {
        const RenderRequest& request = pass.request;
        const std::int64_t limit = request.limit.value_or(0);
        Field field = pass.known.gathered(request.fieldSize(), limit, {{}, request.lattice}, false);
        const auto escapes = std::const_pointer_cast<Escape[]>(field.escapes);
        for (int y = 0; y < field.size.height(); ++y) {
            pass.control.report("Pixels", double(y) / field.size.height());
            for (int x = 0; x < field.size.width(); ++x) {
                if (!field.at(x, y).isPending()) continue;
                const std::int64_t count = countAt(x * request.lattice, y * request.lattice);
                iterations += std::min(count, limit);
                escapes[std::ptrdiff_t(field.indexOf(x, y))] =
                    count > limit ? Escape::atLimit() : std::bit_cast<Escape>(count << SHORT_COUNT_FRACTION_BITS);
            }
        }
        return field;
    }

    Field picture(std::optional<std::int64_t> limit, const PicturePasses::OnPartial& onPartial = {}) {
        iterations = 0;
        return PicturePasses(
                   {.view = {}, .size = {640, 360}, .limit = limit},
                   {.provesInterior = waitsForAll, .fixedLimit = limit}, [this](const Pass& pass) { return run(pass); },
                   control, onPartial)
            .picture();
    }
};

/// One pixel in n outlasts n times `least`.
std::int64_t longTail(int x, int y, std::int64_t least) {
    return std::int64_t(double(least) / (std::fmod(x * 0.7548776662 + y * 0.5698402910, 1.0) + 1e-9));
}

bool haveTheSameEscapes(const Field& a, const Field& b) {
    return std::equal(&a.escapes[0], &a.escapes[0] + a.pixelCount(), &b.escapes[0], [](Escape one, Escape other) {
        return one == other || !(one.hasEscaped() || other.hasEscaped());
    });
}

}  // namespace

class TestAutomaticLimit : public QObject {
    Q_OBJECT

private slots:
    void aCensusOfLateEscapesHasTheSameLastOctave() {
        constexpr int kOctave = 10;
        Landscape landscape{[](int x, int y) { return 1 + 2 * x + y % 2; }};
        const Field field = landscape.picture(1 << kOctave);
        const Census whole(field), late = Census::ofLateEscapes(field);
        QCOMPARE(late.escaped, whole.escaped);
        QCOMPARE(late.undecided, whole.undecided);
        QCOMPARE(late.byOctave[kOctave], 512 * 180);
        QCOMPARE(whole.byOctave[kOctave], 512 * 180);
    }

    void costsLittleMoreThanItsOwnLimit() {
        for (const std::int64_t least : {3, 50, 700, 20'000}) {
            Landscape landscape{[&](int x, int y) { return x < 200 ? kNever : longTail(x, y, least); }};
            landscape.waitsForAll = true;
            const Field field = landscape.picture({});
            const auto automatic = double(landscape.iterations);
            QCOMPARE_GT(double(Census(field).escaped), 0.99 * 440 * 360);
            QVERIFY(haveTheSameEscapes(field, landscape.picture(field.limit)));
            QCOMPARE_LT(automatic, 1.5 * double(landscape.iterations));
            QCOMPARE_LE(field.limit, 8192 * least);
        }
    }

    void aHandfulOfLatePixelsInASliverCostsNoPass() {
        const auto limitWith = [](int latePixels) {
            Landscape landscape{[&](int x, int y) -> std::int64_t {
                if (y > 1) return kNever;
                return y == 1 && x < latePixels ? 200'000 : 100'000;
            }};
            landscape.waitsForAll = true;
            return landscape.picture({}).limit;
        };
        QCOMPARE(limitWith(2), 1 << 18);
        QCOMPARE(limitWith(20), 1 << 20);
    }

    void givesUpWhereNothingEscapes() {
        Landscape landscape{[](int, int) { return kNever; }};
        QCOMPARE(landscape.picture({}).limit, 1024);
        QCOMPARE_LT(landscape.iterations, 4096 * 640 * 360);
    }

    void aFixedLimitIsReachedInPasses() {
        Landscape landscape{[](int x, int y) { return x == 3 && y == 5 ? 999'999 : longTail(x, y, 2); }};
        const Field shown = landscape.picture(1'000'000, [](const Field&) {});
        QCOMPARE(shown.limit, 1'000'000);
        QCOMPARE(shown.at(3, 5).iterations(), 999'999);
        QVERIFY(haveTheSameEscapes(shown, landscape.picture(1'000'000)));
    }

    void progressFollowsTheWorkOfAllPasses() {
        for (const std::optional<std::int64_t> limit : {std::optional<std::int64_t>(), {1'000'000}}) {
            Landscape landscape{[](int x, int y) { return (x / 8 + y / 8) % 4 == 0 ? kNever : longTail(x, y, 20); }};
            std::vector<std::pair<double, std::int64_t>> reports;
            landscape.control.onProgress = [&](const char*, double fraction) {
                reports.emplace_back(fraction, landscape.iterations);
            };
            landscape.picture(limit, [](const Field&) {});
            QVERIFY(std::ranges::is_sorted(reports));
            for (const auto& [fraction, iterations] : reports)
                QCOMPARE_LT(std::abs(fraction - double(iterations) / double(landscape.iterations)), 0.2);
        }
    }

    void findsSlivers_data() {
        QTest::addColumn<QString>("place");
        for (const char* place : {"0.25 0 1e5", "0.25 0.5 1e3", "-0.75 0.001 1e4"}) QTest::newRow(place) << place;
    }
    void findsSlivers() {
        QFETCH(QString, place);
        const QStringList words = place.split(' ');
        RenderRequest request{.view = Viewport::parse(words[0], words[1], words[2]), .size = {480, 270}};
        FractalRenderer renderer(test::contextFor("cpu"));
        const std::int64_t automatic = Census(renderer.render(request).field).escaped;
        request.limit = renderer.chooseLimit(request).field.limit;
        const std::int64_t inBands = Census(renderer.render(request).field).escaped;
        request.limit = 100'000;
        const std::int64_t fixed = Census(renderer.render(request).field).escaped;
        QVERIFY(fixed > 100);
        QCOMPARE_GE(100 * std::min(automatic, inBands), 99 * fixed);
    }

    void dependsOnNeitherTimingNorEarlierPictures() {
        RenderRequest request{.view = Viewport::parse("-0.75", "0.1", "30"), .size = {256, 144}};
        FractalRenderer renderer(test::contextFor("cpu"));
        const Field fresh = renderer.render(request).field;
        request.limit = 64 * fresh.limit;
        request.known = renderer.render(request).field;
        QVERIFY(Census(request.known).escaped > Census(fresh).escaped);
        request.limit.reset();
        const Field afterDeeper = renderer.render(request).field;
        request.known = {};
        const Field shownSlowly = renderer.render(request, {}, [](const Field&) { QTest::qSleep(30); }).field;
        for (const Field& field : {afterDeeper, shownSlowly}) {
            QCOMPARE(field.limit, fresh.limit);
            QVERIFY(haveTheSameEscapes(field, fresh));
        }
    }
};

QTEST_GUILESS_MAIN(TestAutomaticLimit)
#include "tst_automatic_limit.moc"

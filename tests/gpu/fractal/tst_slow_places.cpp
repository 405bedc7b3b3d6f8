#include <QTest>
#include <random>

#include "core/fractal/formula/formula_text.h"
#include "core/fractal/frame/automatic_limit.h"
#include "core/fractal/perturbation/component_edge.h"
#include "gpu/fractal/fractal_renderer.h"
#include "tests/support/back_ends.h"
#include "tests/support/exact_pixels.h"

using namespace farfield;
using namespace farfield::fractal;

namespace {

constexpr char kEmbeddedJulia[] = "-1.768667862837488812627419470 0.001645580546820209430325900 3e11";

/// `place` is "RE IM ZOOM", and then the formula if it is not z^2 + c.
RenderRequest requestAt(const QString& place, std::optional<std::int64_t> limit, QSize size = {64, 36}) {
    const QStringList words = place.split(' ');
    Viewport view = Viewport::parse(words[0], words[1], words[2]);
    if (words.size() > 3) view.formula.steps = parseSteps(place.section(' ', 3));
    return {.view = view, .size = size, .limit = limit};
}

std::int64_t interiorCount(const Field& field) {
    const Census census(field);
    return census.pixels - census.escaped - census.undecided;
}

bool isInCardioid(const BigComplex& c) {
    const BigReal x = c.re - 0.25, norm = x * x + c.im * c.im;
    return norm * (norm + x) < c.im * c.im * 0.25;
}

}  // namespace

class TestSlowPlaces : public QObject {
    Q_OBJECT

    static ComputeContext& context() {
        QFETCH_GLOBAL(QString, device);
        return test::contextFor(device);
    }

    static RenderResult render(const RenderRequest& request) { return FractalRenderer(context()).render(request); }

private slots:
    void initTestCase_data() { test::addBackEndRows(); }

    void theParentsMapMatchesMpfr_data() {
        QTest::addColumn<QString>("place");
        QTest::addColumn<int>("limit");
        QTest::addColumn<int>("period");
        QTest::addColumn<bool>("floats");
        for (const bool floats : {false, true}) {
            const auto add = [&](const char* name, const char* place, int limit, int period) {
                QTest::addRow("%s%s", name, floats ? " in floats" : "") << place << limit << period << floats;
            };
            add("higher terms", kEmbeddedJulia, 8000, 101);
            add("quadratic",
                "-1.6656731827328943758534919738096179100336458284820393298583533300064911738582206995580598709597 "
                "-1.2167815731309292749237887492609970128980271380859430961393616204005948071542834222833319e-5 "
                "5.88e71",
                8000, 174);
            add("shallow", "-0.74364364570601852 0.13182554778009259 4e7", 20'000, 78);
            add("period doubling", "-1.40115518909 2e-8 2e7", 60'000, 512);
        }
    }
    void theParentsMapMatchesMpfr() {
        QFETCH(QString, place);
        QFETCH(int, limit);
        QFETCH(int, period);
        QFETCH(bool, floats);
        RenderRequest request = requestAt(place, limit, {640, 360});
        request.region = QRect(300, 100, 41, 30);
        request.view.rotation = 33;
        request.view.mirrored = true;
        request.precision = floats ? Precision::Float : Precision::Auto;
        request.wantDistance = true;
        const RenderResult result = render(request);
        QCOMPARE(result.referenceLength, period);
        QVERIFY(Census(result.field).escaped > 300);
        test::verifyAgainstMpfr(request, result.field, 16);
    }

    // The picture lies at the edge of a bulb of period 6852, whose map has 15 terms. Its minibrot's has one.
    void aBulbsMapGivesWayToItsParents() {
        RenderRequest request = requestAt(
            "-1."
            "76853045547151074393599752264232879989372548965660744230888274157190655622239462224903182195908603136206"
            "133892270049592448560 0.0059445386042946892550190097831583153039526746987365071641624831873576346016435037"
            "4385972319709215414486979013947437135993539 6.912e117",
            10'000'000, {960, 540});
        request.region = QRect(0, 0, 8, 8);
        QCOMPARE(render(request).referenceLength, 1142);
    }

    void aViewHasItsMapWhetherOpenedOrZoomedTo() {
        const RenderRequest request = requestAt(kEmbeddedJulia, 8000);
        FractalRenderer renderer(context());
        RenderRequest wider = request;
        wider.focus = QPointF(40, 10);
        for (const double factor : {1e-4, 1e-3, 1e-2, 0.1}) {
            wider.view.zoom = request.view.zoom * factor;
            renderer.render(wider);
        }
        const RenderResult zoomedTo = renderer.render(request);
        QCOMPARE(zoomedTo.referenceLength, render(request).referenceLength);
        test::verifyAgainstMpfr(request, zoomedTo.field, 16);
    }

    // An orbit would take at least a million periods to settle at any of these.
    void necksAndCuspsAreProvedInterior_data() {
        QTest::addColumn<QString>("place");
        for (const char* place : {"-0.75 0 1e9", "-0.75 0 1e40", "-0.75 0 1e400", "0.25 0 1e30", "-1.25 0 1e12",
                                  "-1.75 0 1e14", "0.25 0.5 1e20", "-1.2499999 0 1e100", "-1.2500005 0 1e7"})
            QTest::newRow(place) << place;
    }
    void necksAndCuspsAreProvedInterior() {
        QFETCH(QString, place);
        RenderRequest request = requestAt(place, {});
        // Or pixels would lie on the tangent of the two components, which is exterior.
        request.view.rotation = 170;
        QCOMPARE(interiorCount(render(request).field), 64 * 36);
        request.limit = kMostIterations;
        QCOMPARE(interiorCount(render(request).field), 64 * 36);
    }

    void theCardioidNeedsNoIterationBesideItsCusp() {
        QCOMPARE(interiorCount(render(requestAt("0.25 0 1e7", 1)).field), 64 * 36);
    }

    // Their orbits would take millions of iterations to return to themselves.
    void necksOfOtherPowersAndMirrorsAreProvedInterior_data() {
        QTest::addColumn<QString>("place");
        for (const char* place : {"0 0.76980035892 1e5 store sqr mul add", "-0.75 0 1e5 negy sqr add",
                                  "-0.64951905284 0.375 1e5 sqr rot{30} add"})
            QTest::newRow(place) << place;
    }
    void necksOfOtherPowersAndMirrorsAreProvedInterior() {
        QFETCH(QString, place);
        RenderRequest request = requestAt(place, 10'000);
        request.view.rotation = 170;
        QCOMPARE_GT(interiorCount(render(request).field), 64 * 36 * 9 / 10);
    }

    // For period 225, Newton's method here wanders through two points that both seem to attract.
    void aChanceAgreementOfMultipliersProvesNothing() {
        const QString place = "-0.28210707090192044 0.69572134344993141 4e7 store sqr mul add";
        QVERIFY(render(requestAt(place, 1'000'000, {1, 1})).field.at(0, 0).hasEscaped());
    }

    void whatIsProvedInteriorNeverEscapes_data() {
        QTest::addColumn<QString>("place");
        for (const char* place :
             {"-1.25 0.003 3e4", "-1.7499 0 1e5", "-0.3905 0.5868 1e3", "-0.1 0.652 200",
              "0.3849 0 300 store sqr mul add", "0.6020850480082 -0.4879012345892 4e4 store sqr mul add",
              "0.25 0 30 negy sqr add", "0.50036122541951 0.68450388659641 2e5 negy sqr add",
              "-0.6209053498073 0.4203017832802 4e4 sqr rot{30} add"})
            QTest::newRow(place) << place;
    }
    void whatIsProvedInteriorNeverEscapes() {
        QFETCH(QString, place);
        RenderRequest request = requestAt(place, 30'000, {24, 13});
        const Field field = render(request).field;
        request.engine = Engine::QuadDouble;
        const Field plain = FractalRenderer(test::contextFor("cpu")).render(request).field;
        QVERIFY(interiorCount(field) > 50 && Census(plain).escaped > 10);
        for (int pixel = 0; pixel < 24 * 13; ++pixel)
            QVERIFY(!field.escapes[pixel].isInterior() || !plain.escapes[pixel].hasEscaped());
    }

    void aMirroredHalfIsWhatWouldBeComputed() {
        for (const int height : {35, 36}) {
            RenderRequest request = requestAt("-1.77 0 40", 500, {50, height});
            request.wantDistance = true;
            const Field whole = render(request).field;
            request.region = QRect(0, 1, 50, height - 1);
            const Field computed = render(request).field;
            for (std::size_t pixel = 0; pixel < computed.pixelCount(); ++pixel) {
                QCOMPARE(whole.escapes[pixel + 50].hasEscaped(), computed.escapes[pixel].hasEscaped());
                if (!computed.escapes[pixel].hasEscaped()) continue;
                QVERIFY(whole.escapes[pixel + 50] == computed.escapes[pixel]);
                const DistanceEstimate mirrored = whole.distances[pixel + 50], own = computed.distances[pixel];
                QCOMPARE(mirrored.pixels, own.pixels);
                QCOMPARE_LE(std::abs(std::int16_t(mirrored.away - own.away)), 1);
                QCOMPARE_LE(std::abs(std::int16_t(mirrored.escapeAngle - own.escapeAngle)), 1);
            }
        }
    }

    void anEdgeFollowsTheCardioid() {
        std::mt19937 random(7);
        for (const char* zoom : {"1e10", "1e25", "1e330"}) {
            // c = m/2 - m^2/4 for a multiplier m on the unit circle; the first is the cusp.
            for (const double slope : {0.0, std::uniform_real_distribution(-3.0, 3.0)(random)}) {
                Viewport view = Viewport::parse("0", "0", zoom);
                const BigReal t(slope, view.coordinateBits()), twiceNorm = (t * t + 1) * 2;
                const BigComplex half{(BigReal(1) - t * t) / twiceNorm, t * 2 / twiceNorm};
                view.centre = half - half * half;
                view.rotation = slope * 50;
                const QSize size(32, 19);
                const std::optional<ComponentEdge> edge = ComponentEdge::find(view, size, 1, {}, {});
                QVERIFY(edge);
                for (int pixel = 0; pixel < size.width() * size.height(); ++pixel) {
                    const QPoint at(pixel % size.width(), pixel / size.width());
                    const QPointF offset = at + QPointF(0.5, 0.5) - QRectF(QPointF(), size).center();
                    const BigComplex c = view.centre.withBits(4 * view.coordinateBits()) + view.offsetOf(offset, size);
                    QCOMPARE(edge && edge->contains(offset), isInCardioid(c));
                }
            }
        }
    }
};

QTEST_GUILESS_MAIN(TestSlowPlaces)
#include "tst_slow_places.moc"

#include <QRandomGenerator>
#include <QTemporaryDir>
#include <QTest>

#include "core/error.h"
#include "core/fractal/files/scene_files.h"
#include "core/fractal/formula/formula_text.h"
#include "core/fractal/frame/exact_escape.h"
#include "core/fractal/view/history.h"
#include "core/input_file.h"
#include "tests/support/random_places.h"

using namespace farfield;
using namespace farfield::fractal;

namespace {

const QString kSample = FARFIELD_SOURCE_DIR "/tests/samples/fractal-format-2.toml";
const QString kUnusedTerm = ";0,0,0,0,0,0,0;0";

QString refusalOf(const std::function<void()>& attempt) {
    try {
        attempt();
    } catch (const InputError& error) {
        return error.message();
    }
    return {};
}

double distance(const Matrix& a, const Matrix& b) {
    return (a + b * -1).gain();
}

QString kallesHybrid(const QString& text) {
    return "Power: 2\nUseHybridFormula: 1\nHybridFormula: " + text;
}

}  // namespace

class TestFormulas : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;

private slots:
    void namesAreOpcodes() {
        const std::pair<const char*, const char*> cases[] = {
            {"Burning Ship", "absx absy sqr add"},
            {"mandelbrot^7", "store sqr mul sqr mul add"},
            {"MANDELBAR ^ 4", "negy sqr sqr add"},
            {"simonbrot^6", "store absx absy mul store sqr mul add"},
            {"simonbrot-2", "sqr store absx absy mul add"},
            {"sqr mul add", "store sqr mul add"},
            {"store  SQR add, celtic; sqr rot{-0.1} add\n", "sqr add sqr absx add sqr rot{-0.1} add"}};
        for (const auto& [text, opcodes] : cases) QCOMPARE(opcodeText(parseSteps(text)), opcodes);
        for (const Family& family : families()) {
            for (int power = 4; power <= Step::kMostDegree; power += family.powerFactor) {
                const std::vector steps{family.step(power)};
                QCOMPARE(steps.front().degree(), power);
                QVERIFY(formulaText(steps).startsWith(family.key()) && parseSteps(formulaText(steps)) == steps);
            }
        }
    }

    void messagesPointAtTheWord() {
        const std::pair<QString, const char*> cases[] = {{"sqr add absx sqrt add", "word 4 of the formula, 'sqrt'"},
                                                         {"tricorn, sqr rot{x} add", "word 3 of the formula, 'rot{x}'"},
                                                         {"sqr add absx sqr", "missing after word 4"},
                                                         {"sqr add absx add", "step 2"},
                                                         {"sqr sqr sqr sqr mul add", "above 16"},
                                                         {"celtic, burning-chip", "'burning-chip'"},
                                                         {"tricorn^2.5", "'tricorn^2.5'"},
                                                         {"simonbrot^5", "even"},
                                                         {" ", "empty"},
                                                         {QString("sqr add ").repeated(65), "64 steps"}};
        for (const auto& [text, cause] : cases) {
            const QString message = refusalOf([&typed = text] { parseSteps(typed); });
            QVERIFY2(message.contains(cause), qPrintable(message));
        }
        QVERIFY(refusalOf([] { JuliaConstant::parse("0.3"); }).contains("two numbers"));
        QVERIFY(refusalOf([] { JuliaConstant::parse("0.3,x"); }).contains("imaginary part"));
    }

    void transformsComeBack() {
        QRandomGenerator random(3);
        for (int trial = 0; trial < 200; ++trial) {
            const Viewport view{.rotation = random.bounded(360.0) - 180,
                                .mirrored = trial % 2 == 1,
                                .stretch = {random.bounded(10.0), random.bounded(180.0) - 90}};
            Viewport doubled;
            doubled.setTransform(view.transform() * 2);
            QVERIFY(distance(doubled.transform(), view.transform()) < 1e-9 * view.transform().gain());
            QVERIFY(std::abs((view.zoom / doubled.zoom).toDouble() - 2) < 1e-9);
            const QPointF position(random.bounded(400.0), random.bounded(200.0));
            QVERIFY((view.positionOf(view.pointAt(position, {400, 200}), {400, 200}) - position).manhattanLength() <
                    1e-6);
        }
        QVERIFY(refusalOf([] { Viewport().setTransform({1, 2, 2, 4}); }).contains("determinant"));
        QVERIFY(refusalOf([] { Viewport().setTransform({1e9, 0, 0, 1e-9}); }).contains("stretched"));
    }

    void otherProgramsFilesAreRead() {
        const std::pair<QString, const char*> cases[] = {
            {"Power: 3\nFractalType: 1", "absx absy store sqr mul add"},
            {"Power: 2\nFractalType: 20", "absx negy sqr sqr absx add"},
            {"Power: 3\nFractalType: 4", "negx store sqr mul add"},
            {"Power: 3\nFractalType: 4\nImagPointsUp: 0", "negy store sqr mul add"},
            {kallesHybrid("0/1|0,0,0,0,2,1,0" + kUnusedTerm + "|1,0,0,0,1,1,0" + kUnusedTerm), "sqr absx add"},
            {kallesHybrid("0/2|0,0,0,0,2,1,0" + kUnusedTerm + "/1|0,0,0,1,3,-1,0" + kUnusedTerm),
             "sqr add sqr add negy store sqr mul negx negy add"},
            {"[[formula]]\n[[formula]]\nabs_y = true\npower = 3", "sqr add absy store sqr mul add"},
            {"[[formula]]\nopcodes = \"sqr rot{1} add\"", "sqr rot{1} add"}};
        for (const auto& [text, opcodes] : cases)
            QCOMPARE(opcodeText(parseLocation(text, {}).scene.view.formula.steps), opcodes);

        const QString stretched = "[transform]\nreflect = true\nrotate = 25\nstretch_angle = -35\nstretch_amount = 300";
        const Matrix expected{3.3386996477674846, 2.2056299354146556, -5.6394033120578362, -4.025051121};
        QVERIFY(distance(parseLocation(stretched, {}).scene.view.transform(), expected) < 1e-8);
    }

    void whatHasNoOpcodesIsRefused() {
        const std::pair<QString, const char*> cases[] = {
            {"FractalType: 41", "FractalType 41"},
            {"Power: 40", "Mandelbrot of power 40"},
            {kallesHybrid("1/1|0,0,0,0,2,1,0" + kUnusedTerm), "loop back"},
            {kallesHybrid("0/1|0,0,0,0,2,0.6,0.8" + kUnusedTerm), "factor"},
            {kallesHybrid("0/1|0,0,0,0,2,1,0;0,0,0,0,3,1,0;0"), "two terms"},
            {kallesHybrid("0/1|1,0,0,0,2,1,0"), "damaged"},
            {"[[formula]]\nopcodes = \"sqr exp add\"", "'exp'"}};
        for (const auto& [text, cause] : cases) {
            const QString message = refusalOf([&read = text] { parseLocation(read, {}); });
            QVERIFY2(message.contains(cause), qPrintable(message));
        }
        const Scene turning{.view = homeView({parseSteps("sqr rot{5} add")}), .limit = 9};
        QVERIFY(refusalOf([&] { writeLocation(m_folder.filePath("a.kfr"), turning); }).contains("rot{5}"));
        QVERIFY(parseLocation(sharedLocation(turning), {}).scene == turning);
        for (const char* name : {"a.kfr", "a.f3.toml"}) {
            QVERIFY(refusalOf([&] {
                        writeLocation(m_folder.filePath(name), importFile(kSample, {}).scene);
                    }).contains("Julia"));
        }
    }

    void formulaAndStretchSurviveEveryFormat() {
        QStringList texts = {"mandelbrot^13", "tricorn^3", "celtic^6, mandelbrot, quasi-burning-ship", "simonbrot^6"};
        for (const Family& family : families()) texts << family.key();
        QRandomGenerator random(4);
        for (const QString& text : texts) {
            const Scene scene{.view = {.rotation = random.bounded(360.0) - 180,
                                       .mirrored = random.bounded(2) == 1,
                                       .stretch = {random.bounded(8.0), random.bounded(180.0) - 90},
                                       .formula = {parseSteps(text)}},
                              .limit = 100};
            for (const QString& extension : kLocationExtensions) {
                const QString path = m_folder.filePath("trip." + extension);
                writeLocation(path, scene);
                const Viewport read = importFile(path, {}).scene.view;
                QVERIFY2(read.formula == scene.view.formula, qPrintable(text + extension));
                QVERIFY(distance(read.transform(), scene.view.transform()) < 1e-10);
            }
        }
    }

    void formatTwoIsOnlyForWhatNeedsIt() {
        const Scene scene = importFile(kSample, {}).scene;
        QCOMPARE(formulaText(scene.view.formula.steps), "burning-ship, sqr rot{30} add");
        QVERIFY(scene.view.formula.julia == JuliaConstant::parse("0.87,-1.52") &&
                scene.view.stretch == (Stretch{1.5, 20}));
        QVERIFY(scene.toToml().contains("\nformat = 2\n") && parseLocation(scene.toToml(), {}).scene == scene);
        History history;
        const auto stored = [&] { return Document{kFractalWorkspace, history.toTable()}.toToml(); };
        QVERIFY(stored().contains("\nformat = 1\n"));
        history.push(scene);
        QVERIFY(stored().contains("\nformat = 2\n"));
    }

    void onlyAPowerOrItsMirrorIsUnicritical() {
        for (const char* text : {"sqr sqr add", "tricorn", "store sqr mul rot{30} add"})
            QVERIFY2(Instructions({parseSteps(text)}).isUnicritical(), text);
        for (const char* text : {"burning-ship", "celtic", "sqr add sqr sqr add", "store negy sqr mul add"})
            QVERIFY2(!Instructions({parseSteps(text)}).isUnicritical(), text);
    }

    // On these orbits the slope grows, so they go through the Fourier limbs, the vector limbs and then MPFR.
    void orbitsInFixedPointAgreeWithMpfr() {
        constexpr int kLeast = -6000;
        for (const char* name : {"burning-ship", "buffalo", "perpendicular-celtic", "tricorn, perpendicular-buffalo"}) {
            // A rotation by nothing leaves the formula to MPFR.
            const std::vector<Step> steps = parseSteps(name);
            const Instructions quadratic({steps}),
                general({parseSteps(opcodeText(steps).replace("add", "rot{0} add"))});
            QVERIFY(quadratic.isQuadratic() && !general.isQuadratic());
            for (const BigComplex& c : {BigComplex{-1.9, BigReal::exp2(kLeast + 200)}, BigComplex{-0.6, -0.9}}) {
                const FormulaIterator::Start start{
                    .z = {}, .c = c, .cSlope = {Matrix(), kLeast}, .leastExponent = kLeast};
                FormulaIterator orbit(quadratic, start), plain(general, start);
                while (!plain.hasEscaped() && plain.length() < 8000 && plain.slope().exponent < 0) {
                    orbit.step();
                    plain.step();
                    const double allowed = std::max(plain.slope().exponent, kLeast) - 30;
                    QCOMPARE_LE((orbit.value() - plain.value()).log2(), allowed);
                    const ScaledComplex expected = plain.lastPoints()[orbit.lastPoints().size() - 1].scaled();
                    if (orbit.lastPoints().size() == 1) continue;
                    QCOMPARE_LE((widened(orbit.lastPoints().back().scaled()) - widened(expected)).log2(),
                                std::max(allowed, -45.0));
                }
            }
        }
    }

    void theFinderSucceedsAnywhere_data() {
        QTest::addColumn<QString>("name");
        for (const char* name : {"burning-ship", "buffalo", "celtic^3", "mandelbrot, burning-ship"})
            QTest::newRow(name) << name;
    }
    void theFinderSucceedsAnywhere() {
        QFETCH(QString, name);
        const Formula formula{parseSteps(name)};
        QRandomGenerator random(7);
        for (int place = 0; place < 4; ++place) {
            const Viewport view = samples::randomPlace(formula, random);
            const Minibrot found = findMinibrot(view, samples::randomPosition(random), samples::kPlaceSize, 100'000);
            // By the opcodes, its middle stays bounded and is attracted, and something around it escapes.
            const auto iterate = [&, there = found.approachedFrom(view, 1)](QPointF position) {
                return iterateExactly(there, {2, 2}, position, 30 * found.period + 5000);
            };
            const ExactOrbit middle = iterate({1, 1});
            QVERIFY(!middle.escape && !middle.isChaotic);
            QVERIFY(iterate({0, 0}).escape || iterate({2, 0}).escape || iterate({1, 2}).escape);
        }
    }
};

QTEST_GUILESS_MAIN(TestFormulas)
#include "tst_formulas.moc"

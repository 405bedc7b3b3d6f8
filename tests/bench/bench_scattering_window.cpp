// Drags every slider of the first preset, a rod with both radii and both angles dispersed, through the real window, and
// counts how often the map is repainted with new numbers.
//   bench_scattering_window [SECONDS_PER_SLIDER [DATA_FILE]]

#include <QEventLoop>
#include <QTimer>
#include <cmath>
#include <cstdio>

#include "core/scattering/particle_text.h"
#include "core/stopwatch.h"
#include "tests/app/scattering/scattering_window.h"

using namespace farfield;
using test::ScatteringWindow;

namespace {

class RepaintCounter : public QObject {
public:
    explicit RepaintCounter(ScatteringWindow& ui) : m_map(ui.workspace.liveMap()) {
        ui.find("map").installEventFilter(this);
    }

    int fresh = 0;
    int rough = 0;
    double longestGap = 0;

protected:
    bool eventFilter(QObject*, QEvent* event) override {
        if (event->type() != QEvent::Paint || !m_map.frame() || m_map.frame() == m_painted) return false;
        m_painted = m_map.frame();
        ++fresh;
        rough += m_painted->isRough ? 1 : 0;
        longestGap = std::max(longestGap, std::exchange(m_sinceLast, {}).milliseconds());
        return false;
    }

private:
    const LiveScene& m_map;
    std::shared_ptr<const Frame> m_painted = m_map.frame();
    Stopwatch m_sinceLast;
};

/// To and fro over a quarter of the slider's travel, with a mouse that reports 125 times a second.
void dragAbout(QSlider& slider, double seconds) {
    const QPoint start = ScatteringWindow::handleOf(slider);
    QTest::mousePress(&slider, Qt::LeftButton, {}, start);
    QEventLoop loop;
    QTimer mouse;
    mouse.setTimerType(Qt::PreciseTimer);
    const Stopwatch clock;
    int step = 0;
    QObject::connect(&mouse, &QTimer::timeout, [&] {
        const int reach = slider.width() / 8;
        const int offset = std::abs((++step + 3 * reach) % (4 * reach) - 2 * reach) - reach;
        ScatteringWindow::moveTo(slider, start + QPoint(offset, 0));
        if (clock.milliseconds() > 1000 * seconds) loop.quit();
    });
    mouse.start(8);
    loop.exec();
    QTest::mouseRelease(&slider, Qt::LeftButton, {}, start);
}

void timeOpening(ScatteringWindow& ui, const QString& path) {
    const auto isShown = [&] {
        const auto& frame = ui.workspace.liveCurve().frame();
        return (frame && frame->scene.comparison) || !ui.window.bannerMessage().isEmpty();
    };
    const Stopwatch opening;
    ui.window.open(path);
    while (!isShown()) QApplication::processEvents(QEventLoop::WaitForMoreEvents);
    ui.window.repaint();
    const double shown = opening.milliseconds();
    ui.settle();
    std::printf("Data on screen after %.0f ms, with the exact model after %.0f ms. %s\n", shown, opening.milliseconds(),
                qPrintable(ui.window.bannerMessage()));
}

}  // namespace

int main(int argc, char* argv[]) {
    const QApplication application(argc, argv);
    const double seconds = QApplication::arguments().value(1, "1.5").toDouble();
    ScatteringWindow ui;
    if (argc > 2) timeOpening(ui, QApplication::arguments()[2]);
    if (seconds == 0) return 0;
    std::printf(
        "| Slider | Repaints a second | Of them previews | Longest gap, ms | Exact after release, ms "
        "|\n|---|---|---|---|---|\n");
    for (const Variable& variable : variablesOf(ui.state().particle)) {
        const QString name = variable.name(ui.state().particle);
        {
            RepaintCounter counter(ui);
            const Stopwatch dragging;
            dragAbout(ui.find<QSlider>(name + " slider"), seconds);
            const double rate = 1000 * counter.fresh / dragging.milliseconds();
            const double previews = 100.0 * counter.rough / std::max(counter.fresh, 1);
            const double gap = counter.longestGap;
            const Stopwatch resting;
            while (!ui.workspace.liveMap().isSettled()) QApplication::processEvents(QEventLoop::WaitForMoreEvents);
            std::printf("| `%s` | %.0f | %.0f%% | %.0f | %.0f |\n", qPrintable(name), rate, previews, gap,
                        resting.milliseconds());
        }
        ui.workspace.undo();
        ui.settle();
    }
}

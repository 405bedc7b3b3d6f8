#include "core/fractal/minibrot_finder.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>

#include "core/error.h"
#include "core/fractal/deep/fixed_point_orbit.h"
#include "core/fractal/formula/formula_finder.h"
#include "core/parallel.h"

namespace farfield {
namespace {

const ScaledComplex kOne({1, 0});

/// The orbit of c, from z_1 = c, with the derivatives that tell of a nucleus whose period is its length so far. The
/// estimates of size and shape are Claude Heiland-Allen's.
class Walk {
public:
    Walk(const BigComplex& c, long bits) : m_orbit(c, bits), m_z(m_orbit.step(0)) {}

    void step() {
        m_dcdc = twice(m_z * m_dcdc + m_dc * m_dc);
        m_dcdz = twice(m_z * m_dcdz + m_dc * m_dz);
        m_dc = twice(m_z * m_dc) + kOne;
        m_dz = twice(m_z * m_dz);
        // An error in z is as good as one in c that is smaller by the slope.
        m_z = m_orbit.step(m_dc.exponent);
        ++m_length;
    }

    std::int64_t length() const { return m_length; }
    BigComplex value() const { return m_orbit.value(); }
    /// So that progress is reported, and a cancellation seen, every few milliseconds.
    bool isTimeToReport() const { return m_length % m_orbit.stepsPerSlice() == 0; }
    bool hasEscaped() const { return m_z.exponent >= 2; }
    bool hasSettled() const { return m_dz.exponent < -64; }
    ScaledComplex newtonStep() const { return m_z / m_dc; }
    /// Newton's method leaves an error of about this times the square of its step.
    double log2Curvature() const { return std::max((m_dcdc / m_dc).log2(), 0.0); }
    /// Far from a crowd of nuclei, Newton's step is short and only crawls. Schroeder's reaches the crowd's middle.
    double log2CrowdDistance() const {
        return (m_z * m_dc / (m_dc * m_dc + m_z * m_dcdc * ScaledComplex({-1, 0}))).log2();
    }
    /// Once it has escaped: the distance estimate, pointing away from the set.
    ScaledComplex offsetFromSet() const { return newtonStep() * ScaledComplex({m_z.log2() * std::numbers::ln2, 0}); }
    double log2Size() const { return -(m_dc * m_dz).log2(); }
    /// The estimate is near 0 for a cardioid, and near -1 for a bulb.
    bool isCardioid() const { return ((m_dcdc / twice(m_dc) + m_dcdz / m_dz) / (m_dc * m_dz)).inUnitsOf(0).re > -0.5; }

private:
    FixedPointOrbit m_orbit;
    ScaledComplex m_z, m_dc = kOne, m_dz = kOne, m_dcdc, m_dcdz;
    std::int64_t m_length = 1;
};

/// Newton's step with as many digits as `c` has right already, given how far off it may be. A Walk's derivative has
/// only those of a double, so this takes the difference of two walks, side by side.
BigComplex longNewtonStep(const BigComplex& c, std::int64_t period, double log2Error,
                          const std::function<void(double)>& report) {
    const BigReal spacing = BigReal::exp2(std::floor(log2Error));
    BigComplex ends[2];
    parallelFor(2, [&](std::size_t side) {
        Walk walk(side == 0 ? c : c + BigComplex{spacing, 0}, c.re.bits());
        for (; walk.length() < period; walk.step()) {
            if (walk.isTimeToReport()) report(double(walk.length()) / double(period));
        }
        ends[side] = walk.value();
    });
    const BigComplex rise = ends[1] - ends[0];
    const BigReal scale = spacing / (rise.re * rise.re + rise.im * rise.im);
    return ends[0] * BigComplex{rise.re * scale, (0 - rise.im) * scale};
}

/// Looks within a few times 2^log2Radius of a point.
struct Search {
    BigComplex start;
    double log2Radius;
    long startBits;
    const JobControl& control;

    /// Tries each period whose nucleus seems nearer than those before it.
    std::optional<Minibrot> run(std::int64_t mostPeriod) const {
        constexpr int kMostCandidates = 24;
        if (start.log2() > 1.5) return {};
        double toBeat = log2Radius;
        int tried = 0;
        for (Walk walk(start, startBits); walk.length() <= mostPeriod && tried < kMostCandidates; walk.step()) {
            if (walk.hasEscaped() || walk.hasSettled()) break;
            if (walk.isTimeToReport()) control.report("Looking for its period", -1);
            const double log2Step = walk.newtonStep().log2();
            if (log2Step >= toBeat || walk.log2CrowdDistance() > log2Radius + 2) continue;
            if (std::optional<Minibrot> found = converge(walk.length())) return found;
            toBeat = log2Step - 0.25;
            ++tried;
        }
        return {};
    }

    /// Walks down the distance estimate, from open ground to within the radius of the set.
    BigComplex nearestShore(std::int64_t mostIterations) const {
        constexpr int kMostSteps = 16;
        BigComplex c = start;
        for (int step = 0; step < kMostSteps && c.log2() < 1.5; ++step) {
            Walk walk(c, startBits);
            for (; !walk.hasEscaped(); walk.step()) {
                if (walk.hasSettled() || walk.length() > mostIterations) return c;
                if (walk.isTimeToReport()) control.report("Looking for the nearest feature", -1);
            }
            if (walk.offsetFromSet().log2() < log2Radius - 2) break;
            c = c - widened(walk.offsetFromSet());
        }
        return c;
    }

    /// Newton's method with quick, short steps, until it is sure to converge and the component can be judged.
    std::optional<Minibrot> converge(std::int64_t period) const {
        constexpr int kMostSteps = 64;
        BigComplex c = start;
        double log2Step = log2Radius;
        for (int step = 0; step < kMostSteps; ++step) {
            const long bits = startBits + long(std::clamp(log2Radius - log2Step, 0.0, 50.0 * step));
            Walk walk(c, bits);
            for (; walk.length() < period; walk.step()) {
                if (walk.isTimeToReport()) control.report("Homing in", -1);
                const bool hasShorterPeriod = period % walk.length() == 0 && walk.newtonStep().log2() < log2Radius - 12;
                if (hasShorterPeriod || walk.hasEscaped()) return {};
            }
            log2Step = std::max(walk.newtonStep().log2(), -double(bits));
            c = c.withBits(bits) - widened(walk.newtonStep());
            if (!((c - start).log2() < log2Radius + 2)) return {};
            // Steps that go on shrinking by a half or less lead to a multiple root, which is another period's nucleus.
            const double log2Contraction = log2Step + walk.log2Curvature();
            if (log2Contraction > -1.1 && log2Step < log2Radius - 8) return {};
            if (log2Contraction > -20) continue;
            if (!walk.isCardioid()) return {};
            return Minibrot{polished(c, period, log2Step, walk), period, BigReal::exp2(walk.log2Size())};
        }
        return {};
    }

    /// Doubles the digits of `c` with each step, until they place it well within the minibrot.
    BigComplex polished(BigComplex c, std::int64_t period, double log2LastStep, const Walk& walk) const {
        constexpr long kGuardBits = 80;
        const double log2Scale = -walk.log2Curvature();
        const double wanted = log2Scale - walk.log2Size() + 40;
        // In bits beyond the scale, less a few for the estimate's roughness.
        double known = std::min(2 * (log2Scale - log2LastStep), log2Scale - log2LastStep + 40) - 2;
        while (known < wanted) {
            const double next = std::min(2 * known - 3, wanted);
            c = c.withBits(long(next - log2Scale) + kGuardBits);
            const auto report = [&](double fraction) {
                control.report("Refining", std::lerp(known, next, fraction) / wanted);
            };
            c = c - longNewtonStep(c, period, log2Scale - known, report).withBits(c.re.bits());
            known = next;
        }
        return c;
    }
};

}  // namespace

Viewport Minibrot::approachedFrom(const Viewport& view, double share) const {
    // Shows the minibrot with the first ring of what surrounds it.
    constexpr double kZoomForUnitSize = 0.6;
    Viewport result = view;
    const double log2Zoom = std::lerp(view.zoom.log2(), std::log2(kZoomForUnitSize) - size.log2(), share);
    result.zoom = BigReal::parse(BigReal::exp2(log2Zoom).toString(4), "zoom").withBits(64);
    result.centre = nucleus.withBits(std::max(nucleus.re.bits(), result.coordinateBits()));
    result.stretch = stretch;
    result.validate();
    return result;
}

Minibrot findMinibrot(const Viewport& view, QPointF position, QSize size, std::int64_t mostPeriod,
                      const JobControl& control) {
    if (!view.isPlainMandelbrot()) return findMinibrotOfFormula(view, position, size, mostPeriod, control);
    const double log2Height = 2 - view.zoom.log2();
    Search search{view.pointAt(position, size), log2Height - 6, view.coordinateBits(), control};
    if (const std::optional<Minibrot> found = search.run(mostPeriod)) return *found;

    const BigComplex shore = search.nearestShore(mostPeriod);
    if (shore == search.start) search.log2Radius += 2;
    if ((shore - search.start).log2() < log2Height) search.start = shore;
    for (; search.log2Radius < log2Height - 1; search.log2Radius += 2) {
        if (const std::optional<Minibrot> found = search.run(mostPeriod)) return *found;
    }
    throw InputError("no minibrot was found there; try the middle of a knot or a symmetric pattern");
}

}  // namespace farfield

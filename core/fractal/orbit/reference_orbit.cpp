#include "core/fractal/orbit/reference_orbit.h"

#include "core/error.h"
#include "core/fractal/frame/render_request.h"
#include "core/parallel.h"

namespace farfield::fractal {
namespace {

/// Rounding errors shift the picture by under 2^-10 pixels, even if 2^14 of them line up.
constexpr int kGuardBits = 24;
/// Smaller points are kept with an exponent of their own, so that the squares of all others fit a double.
constexpr int kTinyExponent = -400;
/// With its nodes in the tables, a jump takes as much memory as this many steps.
constexpr std::size_t kPointsPerJump = 32;
constexpr const char* kStage = "Reference orbit";

/// Room to zoom in before the orbit must be computed again. It costs a few percent.
double zoomReserve(double log2Pixel) {
    return std::max(12.0, -log2Pixel / 64);
}

long fractionBitsFor(double log2Resolution) {
    return std::lround(-log2Resolution) + kGuardBits;
}

}  // namespace

ReferenceOrbit::Computed::Computed(const BigComplex& c, double log2Resolution, const LimbsMaker& offload)
    : orbit(c, fractionBitsFor(log2Resolution), kStage, coreCount(), offload) {}

ReferenceOrbit::ReferenceOrbit(const BigComplex& point, double log2Pixel, LimbsMaker offload)
    : m_point(point),
      m_log2Resolution(std::min(log2Pixel, 0.0) - zoomReserve(log2Pixel)),
      m_offload(std::move(offload)),
      m_computed(std::make_unique<Computed>(point, m_log2Resolution, m_offload)) {}

bool ReferenceOrbit::mayOffload() const {
    return fractionBitsFor(m_log2Resolution) > kLeastOffloadedBits;
}

int ReferenceOrbit::mostPoints() {
    constexpr std::size_t kBytesPerPoint = 128;  // the orbit as it grows, its tables, and room for everything else
    return int(std::min<std::size_t>(1 << 27, physicalMemory() / kBytesPerPoint));
}

ScaledComplex ReferenceOrbit::at(int point) const {
    const auto& tinyPoints = m_computed->tinyPoints;
    const auto tiny = points()[point].norm() == 0 ? tinyPoints.find(point) : tinyPoints.end();
    return tiny == tinyPoints.end() ? ScaledComplex(points()[point]) : tiny->second;
}

const Jump* ReferenceOrbit::jumpTo(int point) const {
    const auto landing = std::ranges::lower_bound(landings(), point, {}, &Landing::point);
    return landing != landings().end() && landing->point == point ? &landing->jump : nullptr;
}

int ReferenceOrbit::firstPointFrom(std::int64_t iteration) const {
    const auto later = std::ranges::upper_bound(landings(), iteration, {}, &Landing::iteration);
    const std::int64_t bySteps =
        later == landings().begin() ? iteration : later[-1].point + iteration - later[-1].iteration;
    return int(std::min<std::int64_t>(bySteps, later == landings().end() ? std::ssize(points()) - 1 : later->point));
}

int ReferenceOrbit::lastPointFor(const Need& need, const JobControl& control) {
    // A pixel cannot take the steps of a jump one by one, so every jump must hold for all offsets.
    // The orbit starts again where that changes its jumps, so it does not depend on earlier views. Rounding down
    // makes this rare.
    constexpr int kOctavesAlike = 8;
    const int mostOffsetEffect = (need.toleranceExponent - need.radiusExponent) & -kOctavesAlike;
    if (!m_computed->orbit.fitsOffsetLimit(mostOffsetEffect))
        m_computed = std::make_unique<Computed>(m_point, m_log2Resolution, m_offload);
    Computed& computed = *m_computed;
    computed.orbit.limitOffsetEffect(mostOffsetEffect);

    const auto periodInView = [&] {
        return std::ranges::partition_point(
            computed.approaches, [&](Approach each) { return each.distanceExponent >= need.radiusExponent; });
    };
    if (computed.end == 0 && periodInView() == computed.approaches.end() && computed.orbit.iteration() < need.limit) {
        computed.orbit.withThreadTeam([&] { extend(need, control); });
    }
    const int atLimit = firstPointFrom(need.limit);
    if (periodInView() != computed.approaches.end()) return std::min(periodInView()->point, atLimit);
    return computed.end != 0 ? std::min(computed.end, atLimit) : atLimit;
}

void ReferenceOrbit::extend(const Need& need, const JobControl& control) {
    Computed& computed = *m_computed;
    JumpingOrbit& orbit = computed.orbit;
    const std::size_t room = mostPoints();
    while (orbit.iteration() < need.limit && computed.end == 0 &&
           (computed.approaches.empty() || orbit.distanceExponent() >= need.radiusExponent)) {
        if (orbit.isTimeToReport()) {
            control.report(kStage, need.limit < kMostIterations ? double(orbit.iteration()) / double(need.limit) : -1);
            if (computed.points.size() + kPointsPerJump * computed.landings.size() > room) {
                throw Error(
                    QString("this view needs a reference orbit of more than %1 iterations, the most that fit in "
                            "memory here; lower the iteration limit to that, or zoom out")
                        .arg(orbit.iteration()));
            }
        }
        if (computed.points.size() + StepBatch::kMostSteps > computed.points.capacity()) makeRoom(need.limit, control);
        // A move may pass the limit, so that the orbit does not depend on the limits that it grew by.
        const auto [jump, passed, approaches] =
            orbit.advance(orbit.iteration() < kLeastPlainLength ? kLeastPlainLength : kMostIterations, control);
        for (const auto [point, distanceExponent] : approaches)
            computed.approaches.push_back({int(computed.points.size()) + point, distanceExponent});
        computed.points.insert(computed.points.end(), passed.begin(), passed.end());
        const int index = int(computed.points.size());
        if (jump) computed.landings.push_back({index, orbit.iteration(), *jump});

        const ScaledComplex& z = orbit.z();
        const bool tiny = z.exponent < kTinyExponent;
        if (tiny) computed.tinyPoints[index] = z;
        const PlainComplex point = tiny ? PlainComplex() : z.inUnitsOf(0);
        computed.points.push_back(point);

        if (orbit.isAtLow()) computed.lows.push_back({orbit.iteration(), z, orbit.slope(), orbit.gain()});
        if (orbit.isEscaping()) computed.end = index;
        if (orbit.isAttracted()) computed.end = nearestPassOfCycle();
        if (orbit.isAtApproach()) computed.approaches.push_back({index, orbit.distanceExponent()});
    }
}

// Unlike reserve(), this can be cancelled while it copies.
void ReferenceOrbit::makeRoom(std::int64_t limit, const JobControl& control) {
    constexpr std::size_t kLeast = 1 << 14, kSlice = 1 << 19;
    const std::size_t size = points().size(),
                      most = std::min<std::int64_t>(limit, mostPoints() + kSlice) + StepBatch::kMostSteps;
    LargeVector<PlainComplex> larger;
    larger.reserve(std::min(most, std::max(kLeast, 8 * size)));
    while (larger.size() < size) {
        control.throwIfStopped();
        const auto slice = points().subspan(larger.size(), std::min(kSlice, size - larger.size()));
        larger.insert(larger.end(), slice.begin(), slice.end());
    }
    m_computed->points = std::move(larger);
}

// Pixels rebase where the orbit ends, which loses least where it is nearest to 0.
int ReferenceOrbit::nearestPassOfCycle() const {
    const auto secondHalf = points().subspan(firstPointFrom(m_computed->orbit.iteration() / 2 + 1));
    const auto nearest = std::ranges::min_element(secondHalf, {}, &PlainComplex::norm);
    int index = int(&*nearest - points().data());
    for (auto tiny = m_computed->tinyPoints.lower_bound(index); tiny != m_computed->tinyPoints.end(); ++tiny) {
        if (tiny->second.exponent < at(index).exponent) index = tiny->first;
    }
    return index;
}

}  // namespace farfield::fractal

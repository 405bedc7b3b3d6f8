#include "core/fractal/deep/reference_orbit.h"

#include "core/error.h"

namespace farfield {
namespace {

/// Rounding errors shift the picture by under 2^-10 pixels, even if 2^14 of them line up.
constexpr int kGuardBits = 24;
constexpr int kTinyExponent = -400;
/// A little above 4, since orbits on the set's tip keep touching |Z| = 2.
constexpr double kEscapeNorm = 4.5;
/// An exterior orbit contracts by no more than the square of its length, which is below 2^50.
constexpr int kAttractedExponent = -110;

/// Room to zoom in before the orbit must be computed again. It costs a few percent.
double zoomReserve(double log2Pixel) {
    return std::max(12.0, -log2Pixel / 64);
}

}  // namespace

ReferenceOrbit::ReferenceOrbit(const BigComplex& point, double log2Pixel)
    : m_point(point),
      m_log2Resolution(std::min(log2Pixel, 0.0) - zoomReserve(log2Pixel)),
      m_iteration(point, std::lround(-m_log2Resolution) + kGuardBits) {}

int ReferenceOrbit::longestLength() {
    constexpr std::size_t kBytesPerIteration = 128;  // the orbit as it grows, its tables, and room for everything else
    return int(std::min<std::size_t>(1 << 27, physicalMemory() / kBytesPerIteration));
}

ScaledComplex ReferenceOrbit::at(int index) const {
    const auto tiny = m_points[index].norm() == 0 ? m_tinyPoints.find(index) : m_tinyPoints.end();
    return tiny == m_tinyPoints.end() ? ScaledComplex(m_points[index]) : tiny->second;
}

int ReferenceOrbit::lengthFor(int radiusExponent, std::int64_t limit, const JobControl& control) {
    const int lastIndex = int(std::min<std::int64_t>(limit, longestLength()));
    const auto periodInView = [&] {
        return std::ranges::partition_point(m_approaches,
                                            [&](Approach each) { return each.distanceExponent >= radiusExponent; });
    };
    if (m_end == 0 && periodInView() == m_approaches.end() && int(m_points.size()) <= lastIndex) {
        m_iteration.withCrew([&] { extend(radiusExponent, lastIndex, control); });
    }
    if (periodInView() != m_approaches.end()) return std::min(periodInView()->index, lastIndex);
    if (m_end != 0) return std::min(m_end, lastIndex);
    if (lastIndex < limit) {
        throw Error(
            QString("this view needs a reference orbit of more than %1 iterations, the most that fit in memory here; "
                    "lower the iteration limit to that, or zoom out")
                .arg(lastIndex));
    }
    return lastIndex;
}

inline int ReferenceOrbit::Derivatives::advance(const ScaledComplex& z, int index) {
    const int productExponent = slope.exponent + z.exponent + 1, unit = std::max(productExponent, 0);
    PlainComplex sum = z.mantissa * slope.mantissa * powerOfTwo(productExponent - unit);
    sum.re += powerOfTwo(-unit);
    slope = {sum, unit};
    if (index > 1) {
        contractionNorm *= z.mantissa.norm();
        const int size = exponentOf(contractionNorm);
        contractionNorm *= powerOfTwo(-size);
        contractionNormExponent += size + 2 * (z.exponent + 1);
    }
    return slope.exponent;
}

void ReferenceOrbit::extend(int radiusExponent, int lastIndex, const JobControl& control) {
    const int stepsPerReport = m_iteration.stepsPerSlice();
    int nearest = m_approaches.empty() ? std::numeric_limits<int>::max() : m_approaches.back().distanceExponent;
    for (int index = int(m_points.size()), untilReport = stepsPerReport; index <= lastIndex; ++index) {
        if (--untilReport == 0) {
            untilReport = stepsPerReport;
            control.report("Reference orbit", lastIndex < longestLength() ? double(index) / lastIndex : -1);
        }
        if (m_points.size() == m_points.capacity()) makeRoom(lastIndex, control);
        const int slopeExponent = m_derivatives.advance(m_last, index);
        // An error in Z is as good as one in c that is smaller by the slope, so the steeper it is, the fewer bits
        // matter.
        m_last = m_iteration.step(slopeExponent);

        const bool tiny = m_last.exponent < kTinyExponent;
        if (tiny) m_tinyPoints[index] = m_last;
        const PlainComplex point = tiny ? PlainComplex() : m_last.inUnitsOf(0);
        m_points.push_back(point);

        if (point.norm() > kEscapeNorm) m_end = index;
        if (m_derivatives.contractionNormExponent < 2 * kAttractedExponent) m_end = nearestPassOfCycle();
        if (const int distance = m_last.exponent - slopeExponent; distance < nearest) {
            m_approaches.push_back({index, distance});
            nearest = distance;
        }
        if (m_end != 0 || nearest < radiusExponent) return;
    }
}

// Unlike reserve(), this can be cancelled while it copies.
void ReferenceOrbit::makeRoom(int lastIndex, const JobControl& control) {
    constexpr std::size_t kLeast = 1 << 14, kSlice = 1 << 19;
    LargeVector<PlainComplex> larger;
    larger.reserve(std::min<std::size_t>(lastIndex + 1, std::max(kLeast, 8 * m_points.size())));
    while (larger.size() < m_points.size()) {
        control.throwIfStopped();
        const auto slice = points().subspan(larger.size(), std::min(kSlice, m_points.size() - larger.size()));
        larger.insert(larger.end(), slice.begin(), slice.end());
    }
    m_points = std::move(larger);
}

// Pixels rebase where the orbit ends, which loses least where it is nearest to 0.
int ReferenceOrbit::nearestPassOfCycle() const {
    const auto secondHalf = points().subspan(m_points.size() / 2);
    const auto nearest = std::ranges::min_element(secondHalf, {}, &PlainComplex::norm);
    int index = int(&*nearest - m_points.data());
    for (auto tiny = m_tinyPoints.lower_bound(index); tiny != m_tinyPoints.end(); ++tiny) {
        if (tiny->second.exponent < at(index).exponent) index = tiny->first;
    }
    return index;
}

}  // namespace farfield

#include "core/fractal/perturbation/deep_reference.h"

#include "core/fractal/perturbation/error_budget.h"
#include "core/fractal/perturbation/reference_reach.h"
#include "core/stopwatch.h"

namespace farfield::fractal {

void DeepReference::place(const RenderRequest& request, double secondsPerPixelStep) {
    const Viewport& view = request.view;
    m_log2Pixel = view.log2Pixel(request.size);
    if (!m_orbit || !m_orbit->resolves(m_log2Pixel) || !isNear(m_orbit->point(), request)) {
        constexpr double kLargestLog2PixelForFocus = -20;
        m_table.reset();
        m_orbit.reset();
        m_orbit = std::make_unique<ReferenceOrbit>(
            m_log2Pixel < kLargestLog2PixelForFocus ? focusOf(request) : view.centre, m_log2Pixel, m_offload);
    }
    const double reach = reachFrom(m_orbit->point(), request);
    m_radiusExponent = int(std::ceil(m_log2Pixel + std::log2(reach)));
    m_toleranceExponent = skipToleranceExponent(reach);
    m_secondsPerStep = secondsPerPixelStep * request.size.width() * request.size.height();
}

void DeepReference::offloadTo(LimbsMaker offload) {
    m_offload = std::move(offload);
    if (!m_orbit || !m_orbit->mayOffload()) return;
    m_table.reset();
    m_orbit.reset();
}

int DeepReference::lastPointFor(std::int64_t limit, const JobControl& control) {
    const Stopwatch watch;
    const int lastPoint = m_orbit->lastPointFor({m_radiusExponent, m_toleranceExponent, limit}, control);
    m_orbitMilliseconds += watch.milliseconds();
    return lastPoint;
}

std::int64_t DeepReference::reach(std::int64_t limit, const JobControl& control) {
    const int lastPoint = lastPointFor(limit, control);
    const auto landings = m_orbit->landings();
    const auto later = std::ranges::upper_bound(landings, lastPoint, {}, &ReferenceOrbit::Landing::point);
    return later == landings.begin() ? lastPoint : later[-1].iteration + lastPoint - later[-1].point;
}

std::optional<ScaledComplex> DeepReference::pointAt(std::int64_t iteration, const JobControl& control) {
    if (reach(iteration, control) != iteration) return std::nullopt;
    return m_orbit->at(lastPointFor(iteration, control));
}

void DeepReference::makeTable(std::int64_t limit, const JobControl& control) {
    const int lastPoint = lastPointFor(limit, control);
    if (m_table && m_table->lastPoint() == lastPoint && m_table->toleranceExponent() <= m_toleranceExponent &&
        m_table->unitExponent() >= m_radiusExponent && m_table->unitExponent() <= m_radiusExponent + kMostShrinking) {
        return;
    }
    m_table.reset();
    m_table = std::make_shared<SkipTable>(
        *m_orbit, SkipTable::Specification{lastPoint, m_radiusExponent, m_toleranceExponent, m_secondsPerStep},
        control);
}

// An error counts for as much as the orbit has contracted since the hand-over, where neighbouring pixels were
// distance x pixel / radius apart. Orbits contract most near 0, which a pixel misses by its distance from the
// reference, and in parabolic gates, which the critical orbit enters first.
double DeepReference::directDistance(double stepError) const {
    constexpr int kLengthToSurvey = ReferenceOrbit::kLeastPlainLength;
    // Most closely spaced where doubles mostly end up.
    constexpr std::array kDistances = {0x1p-24, 0x1p-20, 0x1p-16, 0x1p-15, 0x1p-14,
                                       0x1p-13, 0x1p-11, 0x1p-9,  0x1p-7,  0x1p-4};
    const std::span<const PlainComplex> start =
        m_orbit->points().subspan(1, std::min(m_table->lastPoint(), kLengthToSurvey));
    // Floats are twice as many to a vector. A sum that overflows them rules its distance out, as it would anyway.
    constexpr std::size_t kLanes = (kDistances.size() + 3) / 4 * 4;
    std::array<float, kLanes> errorSum{}, worst{}, mostInverseGain{};
    std::ranges::transform(kDistances, mostInverseGain.begin(), [](double distance) { return float(0.5 / distance); });
    float largestInverseGain = m_table->lastPoint() > kLengthToSurvey ? std::numeric_limits<float>::infinity() : 0;
    for (auto z = start.rbegin(); z != start.rend(); ++z) {
        const float inverseGain = 0.5F / std::sqrt(float(z->norm()));
        largestInverseGain = std::max(largestInverseGain, inverseGain);
#pragma GCC unroll 1  // unrolled first, the loop would stay scalar
        for (std::size_t i = 0; i < kLanes; ++i) {
            errorSum[i] = (errorSum[i] + 1) * std::min(inverseGain, mostInverseGain[i]);
            worst[i] = std::max(worst[i], errorSum[i]);
        }
    }
    const double pixelsToReference = std::exp2(m_radiusExponent - m_log2Pixel);
    for (std::size_t i = 0; i < kDistances.size(); ++i) {
        // After its nearest pass, which may lie beyond the survey, the orbit is like its own start.
        worst[i] = std::max(worst[i], (errorSum[i] + 1) * std::min(largestInverseGain, mostInverseGain[i]));
        if (stepError * (1 + worst[i]) * pixelsToReference < powerOfTwo(error_budget::kHandOver) * kDistances[i])
            return kDistances[i];
    }
    return 8;  // the pixel is escaping by then
}

}  // namespace farfield::fractal

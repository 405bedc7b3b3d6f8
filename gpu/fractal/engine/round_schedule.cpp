#include "gpu/fractal/engine/round_schedule.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/fractal/costs.h"
#include "gpu/device/program.h"

namespace farfield::fractal {

RoundSchedule::RoundSchedule(Device& device, const Method& method) : m_isNative(device.isNative()) {
    const double rate = m_isNative ? costs::kCoreRate : method.rateOn(device);
    m_workPerSlice = rate * (m_isNative ? costs::kSliceSecondsOnCpu : costs::kSliceSecondsOnGpu);
    m_lanes = m_isNative ? double(kMostLanes) : rate / costs::kSlowestGpuThreadRate;
}

double RoundSchedule::affordablePixels(const Stages& stages) const {
    double dearest = 0;
    for (const Stage& stage : stages.rounds) dearest = std::max(dearest, double(stage.firstSteps) * stage.stepCost);
    return m_workPerSlice / dearest;
}

double RoundSchedule::affordableSteps(const Stage& stage, double pixels) const {
    return m_workPerSlice / (std::max(pixels, m_lanes) * stage.stepCost);
}

// Rounds grow while few pixels finish in them, which also lets them see longer cycles.
int RoundSchedule::nextSteps(const Stage& stage, const layout::Round& round, int kept, std::int64_t stepsDone) const {
    constexpr double kMostlyKeptOnCpu = 0.7, kMostlyKeptOnGpu = 0.5;
    const double keptShare = double(kept) / round.count;
    const bool grows = m_isNative ? keptShare > kMostlyKeptOnCpu : keptShare > kMostlyKeptOnGpu || kept < m_lanes;
    const int growth = !grows ? 1 : m_isNative ? 2 : 3;
    const double inParts = std::min(double(stepsDone) / costs::kStepsPerWatchedStep, affordableSteps(stage, m_lanes));
    const double affordable = std::max(affordableSteps(stage, kept), inParts);
    return int(std::max<double>(stage.firstSteps, std::min<double>(round.steps * growth, affordable)));
}

int RoundSchedule::mostPeriod(const Stage& stage, const layout::Round& round, std::int64_t stepsDone) const {
    if (!stage.seeksCycles || stepsDone == 0) return round.triedPeriod;
    // The cardioid and the largest bulb are most of the interior.
    const double period = std::min(std::max(2.0, double(stepsDone) / costs::kStepsPerSoughtPeriod),
                                   affordableSteps(stage, m_lanes) / costs::kSearchStepsPerPeriod);
    return std::max(round.triedPeriod, int(std::bit_floor(unsigned(period))));
}

int RoundSchedule::pixelsPerLaunch(const Stage& stage, const layout::Round& round) const {
    if (round.firstTile != layout::NO_TILE) return round.count;
    const double search = round.mostPeriod > round.triedPeriod ? round.mostPeriod * costs::kSearchStepsPerPeriod : 0;
    const double steps = std::max<double>(round.steps, search);
    const double pixels = std::max(m_workPerSlice / (steps * stage.stepCost), m_lanes);
    return int(std::min<double>(std::ceil(pixels / kMostLanes) * kMostLanes, round.count));
}

}  // namespace farfield::fractal

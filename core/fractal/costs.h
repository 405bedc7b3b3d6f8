#pragma once

/// What things cost, for choosing between ways to a right picture and for sizing slices of work. No accuracy rests on
/// these, and the clock never replaces them, so that a request always ends the same way. `bench_costs` prints those of
/// the kernels, the skip table and an orbit's step beside what it measures; a factor of two or three does no harm.
namespace farfield::fractal::costs {

/// Multiply-adds a second of one CPU core with AVX2, in plain iteration of a whole frame.
constexpr double kCoreRate = 2.4e10;
/// The same for a single thread of the slowest GPU. It keeps the rounds of a frame's last few pixels short.
constexpr double kSlowestGpuThreadRate = 1e8;
/// Complex products a second in scalar code on the host, as in making a minibrot's series.
constexpr double kHostProductRate = 1e9;

/// Seconds for one single step of perturbation on the CPU, for each pixel of a frame.
constexpr double kSecondsPerPixelStep = 1e-9;
/// The same on any other device, in plain iterations at its peak rate.
constexpr double kDevicePixelStep = 40;
/// One skip of a pixel that loads its own node, in plain iterations.
constexpr int kSkip = 16;
/// log2 of the difference beyond which skips are too short to beat plain iteration.
constexpr int kLeastHandOverExponent = -16;
/// One instruction of another formula in perturbation, in plain ones.
constexpr int kPerturbedInstruction = 6;

/// The longest that a round of a kernel should take. It bounds the wait for a cancellation, and keeps watchdogs calm.
constexpr double kSliceSecondsOnCpu = 0.004, kSliceSecondsOnGpu = 0.012;
/// The skips of a first round. A GPU pays more for a round than for idle lanes.
constexpr int kFirstSkipsOnCpu = 32, kFirstSkipsOnGpu = 128;
/// The same where a work-item packs its pixels after every skip, and so has no idle lanes.
constexpr int kFirstSkipsByTile = 96;
/// Pixels take so many steps for each iteration of the longest period that is sought, which makes the search a small
/// share of the time of one that escapes. The search itself takes about the second number.
constexpr double kStepsPerSoughtPeriod = 128, kSearchStepsPerPeriod = 8;
/// A round sees only cycles that are shorter than itself. So however many pixels it has, it may have one step for so
/// many that they have taken, which leaves few lanes idle.
constexpr double kStepsPerWatchedStep = 32;

/// Seconds that one more leaf adds to making a skip table, with the node above it.
constexpr double kSecondsPerLeaf = 3e-7;

/// Nanoseconds for a step of the reference orbit: its latency, and more for each square of a thousand bits.
constexpr double kOrbitStepLatency = 20, kOrbitStepPerSquareKilobit = 60;
/// Nanoseconds for a jump of the orbit besides its terms, with its leaf in the skip table.
constexpr double kOrbitJump = 600;
/// A term of a jump, in steps: in vector limbs, and beyond their range in MPFR.
constexpr double kVectorJumpTerm = 1, kMpfrJumpTerm = 6;
/// Nanoseconds for a term of a new series besides the moves of its sample orbit, and more of it in steps.
constexpr double kSeriesSample = 15'000, kSeriesSampleSteps = 100;
/// One butterfly of a long step's Fourier transforms, in multiply-adds at a core's rate and at a device's peak rate.
constexpr double kHostButterfly = 9, kDeviceButterfly = 50;
/// What each such step takes on a device besides.
constexpr double kSecondsToLaunchOrbitStep = 13e-6;
/// How much faster than the thread team a device takes the steps that it is given.
constexpr double kOffloadedStepSpeedUp = 3;

}  // namespace farfield::fractal::costs

#include "gpu/fractal/mandelbrot_stages.h"

#include "gpu/fractal/layout.h"

namespace farfield {
namespace {

/// In plain iterations.
constexpr int kSkipCost = 16;

}  // namespace

void prepareMandelbrotPrograms(Device& device, const Method& method) {
    device.prepare(method.numbers->directProgram);
    if (method.perturbs) device.prepare(method.numbers->perturbProgram);
}

Stages mandelbrotStages(const Device& device, const Method& method, const RenderRequest& request,
                        const FrameConstants& constants, const DeviceReference& reference) {
    const Numbers& numbers = *method.numbers;
    const auto kernel = [&](std::string_view program, std::string_view plain, std::string_view withSlope) {
        return Kernel{program, request.wantDistance ? withSlope : plain};
    };
    const Kernel iterate = kernel(numbers.directProgram, "iterate", "iterateWithSlope");
    const BufferPtr& plane = constants.plane.buffer();
    const std::int64_t limit = request.limit.value_or(0);
    // A GPU pays more for a round than for idle lanes.
    const int skips = device.isNative() ? 32 : 128, iterations = 4 * skips;
    const int skipCost = kSkipCost * numbers.stepCost;

    Stages stages{.rounds = {},
                  .finish = {kernel(numbers.directProgram, "finish", "finishWithSlope"), plane, {}, {}, limit},
                  .planes = layout::PLANE_Z + 2 * numbers.limbs + (request.wantDistance ? 2 : 0),
                  .period = constants.minibrotPeriod,
                  .extended = method.extended};
    if (constants.minibrotPlane) {
        const BufferPtr& own = constants.minibrotPlane->buffer();
        const Kernel leave = kernel(numbers.perturbProgram, "leaveMinibrot", "leaveMinibrotWithSlope");
        stages.rounds.push_back({iterate, own, {}, {}, limit / stages.period + 1, skips, numbers.stepCost, true});
        stages.rounds.push_back({leave, own, {}, {}, limit, 1, skipCost});
    }
    if (method.extended) {
        stages.rounds.push_back({kernel(numbers.perturbProgram, "perturbExtended", "perturbExtendedWithSlope"), plane,
                                 reference.nodes(true), reference.orbit(), limit, skips, 2 * skipCost});
    }
    if (method.perturbs) {
        stages.rounds.push_back({kernel(numbers.perturbProgram, "perturb", "perturbWithSlope"), plane,
                                 reference.nodes(false), reference.orbit(), limit, skips, skipCost});
    }
    // Rounded to a coarser grid than the pixels', c would be another pixel's.
    const bool isExact = numbers.resolves(request.view.log2Pixel(request.size));
    stages.rounds.push_back({iterate, plane, {}, {}, limit, iterations, numbers.stepCost, isExact});
    return stages;
}

}  // namespace farfield

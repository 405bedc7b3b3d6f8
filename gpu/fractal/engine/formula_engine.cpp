#include "gpu/fractal/engine/formula_engine.h"

#include "gpu/fractal/engine/formula_layout.h"
#include "gpu/fractal/engine/frame_constants.h"
#include "gpu/fractal/engine/reference_trail.h"

namespace farfield::fractal {
namespace {

using namespace layout;

/// Plain iteration looks for escapes once in this many steps, or in the whole cycles that hold them.
constexpr int kStepsPerBlock = 8;

/// The map from pixels to their offsets from `origin`, in units of 2^unitExponent.
void writeMap(RealArray& frame, int map, const RenderRequest& request, const BigComplex& origin, int unitExponent) {
    const Viewport& view = request.view;
    const BigComplex centre = view.pointAt(QRectF(QPointF(), request.size).center() + request.jitter, request.size);
    frame.setComplex(map + MAP_ORIGIN, scaled(centre - origin, -unitExponent));
    const int perLattice = latticeExponentOf(request.size) - unitExponent;
    frame.setComplex(map + MAP_ACROSS, scaled(view.offsetOf({1, 0}, request.size), perLattice));
    frame.setComplex(map + MAP_UP, scaled(view.offsetOf({0, view.mirrored ? 1.0 : -1.0}, request.size), perLattice));
    const Matrix slopes = view.stretch.matrix() * std::exp2(view.log2Pixel(request.size) - unitExponent);
    frame.setPair(map + MAP_SLOPES, {slopes.a, slopes.c});
    frame.setPair(map + MAP_SLOPES + 2, {slopes.b, slopes.d});
}

void writeFormula(RealArray& frame, const Formula& formula, const Instructions& instructions) {
    constexpr long kBitsOfAllLimbs = 320;
    frame.setBits(FORMULA_IS_JULIA, formula.julia.has_value());
    if (formula.julia) frame.setComplex(FORMULA_JULIA_CONSTANT, formula.julia->value(kBitsOfAllLimbs));
    frame.setBits(FORMULA_MAY_MIRROR, formula.has(Opcode::NegX) || formula.has(Opcode::NegY));
    const int steps = instructions.stepCount();
    frame.setBits(FORMULA_STEPS, steps);
    frame.setBits(FORMULA_CYCLES_PER_BLOCK, (kStepsPerBlock + steps - 1) / steps);
    int at = FORMULA_INSTRUCTIONS;
    for (int step = 0; step < steps; ++step) {
        for (const Instruction& instruction : instructions.ofStep(step)) {
            frame.setBits(at + INSTRUCTION_FLAGS, instruction.flags);
            frame.set(at + INSTRUCTION_DEGREE, instructions.degreeOf(step));
            frame.setComplex(at + INSTRUCTION_FACTOR, BigComplex{instruction.factor.re, instruction.factor.im});
            at += INSTRUCTION_REALS;
        }
    }
    frame.setBits(FORMULA_END, at);
}

double cycleTolerance(const RenderRequest& request) {
    const Viewport& view = request.view;
    const double log2Pixel = std::min(view.log2Pixel(request.size) - std::abs(view.stretch.octaves), 0.0);
    // Passing 0 brings a Julia set's pixels that much nearer to each other.
    return std::exp2(log2Pixel * (view.formula.julia ? view.formula.highestDegree() : 1) - int(CYCLE_TOLERANCE_BITS));
}

/// Whether a pixel with an attracting cycle ends on it, and is not cut off on the way.
bool cycleProvesInterior(const RenderRequest& request, const Instructions& instructions) {
    const std::optional<Bailout>& bailout = request.tracing.bailout;
    return instructions.isUnicritical() && !request.view.formula.julia && !(bailout && bailout->cutsTheSet());
}

}  // namespace

void FormulaEngine::prepare(Device& device, const Method& method) {
    device.prepare(method.numbers->formulaProgram);
    if (method.perturbs) device.prepare(method.numbers->perturbFormulaProgram);
}

void FormulaEngine::update(const std::shared_ptr<Device>& device, const Method& method, const RenderRequest& request,
                           const JobControl& control) {
    m_device = device;
    m_orbitMilliseconds = 0;
    follow(method, request, control);
}

void FormulaEngine::follow(const Method& method, const RenderRequest& request, const JobControl& control) {
    // The orbit of 0 in a Julia set may neither escape nor settle.
    const std::int64_t lengthToJudgeBy = request.view.formula.julia ? 1 << 15 : 1 << 20;
    // Plain exponents must hold the inverse of a radius.
    const int leastRadius =
        method.extended ? ScaledComplex::kLeastExponent + 1 : -2 * method.numbers->squarableExponent() - 60;
    m_reference.update(request, request.limit.value_or(lengthToJudgeBy), leastRadius, control);
    m_orbitMilliseconds += m_reference.orbitMilliseconds();
    m_deviceReference.update(m_device, method, m_reference, request, control);
}

void FormulaEngine::writeReference(RealArray& frame, const Method& method, const RenderRequest& request) const {
    const int unitExponent = m_reference.unitExponent();
    writeMap(frame, FORMULA_OFFSETS, request, m_reference.point(), unitExponent);
    frame.set(FORMULA_UNIT_EXPONENT, unitExponent);
    frame.set(FRAME_OFFSET_UNIT, powerOfTwo(unitExponent));
    frame.set(FRAME_HAND_OVER, m_reference.directDistance(method.numbers->stepErrorExponent));
    frame.setBits(FORMULA_REFERENCE_TRAILS, std::int64_t(m_deviceReference.toTrails()));
    frame.setBits(FORMULA_FOLD_AXIS, m_reference.axis());
    frame.setBits(FORMULA_FIRST_POINT, std::int64_t(m_deviceReference.startOf(m_reference.firstTrack())));
    const Instructions& instructions = m_reference.instructions();
    for (int step = 0; step < instructions.stepCount(); ++step) {
        frame.setBits(FORMULA_INSTRUCTIONS + instructions.before(step) * INSTRUCTION_REALS + INSTRUCTION_RESTART,
                      std::int64_t(m_deviceReference.startOf(step)));
    }
}

Stages FormulaEngine::stages(Device& device, const Method& method, const RenderRequest& request,
                             const JobControl& control) {
    if (method.perturbs) follow(method, request, control);
    const Numbers& numbers = *method.numbers;
    const Instructions instructions(request.view.formula);
    const int count = int(instructions.all().size());
    RealArray& frame = m_frame.emplace(device, "frame", numbers, FORMULA_INSTRUCTIONS + count * INSTRUCTION_REALS);
    placeLattice(frame, request);
    writeMap(frame, FORMULA_PLANE, request, {}, 0);
    writeFormula(frame, request.view.formula, instructions);
    writeTracing(frame, request.tracing, request.view.formula);
    frame.set(FRAME_PIXEL, std::exp2(request.view.log2Pixel(request.size)));
    frame.set(FORMULA_CYCLE_TOLERANCE, cycleTolerance(request));
    if (method.perturbs) writeReference(frame, method, request);
    frame.buffer()->upload();

    const auto stage = [&](std::string_view program, std::string_view plain, std::string_view withSlope) {
        return Stage{.kernel = kernelFor(request, program, plain, withSlope),
                     .constants = frame.buffer(),
                     .limit = request.limit.value_or(0)};
    };
    Stages stages{.rounds = {},
                  .finish = stage(numbers.formulaProgram, "finish", "finishWithSlope"),
                  .planes = PLANE_Z + 2 * numbers.limbs + (request.wantDistance ? 4 + TRAIL_PLANES : 0)};
    const int skips = firstSkips(device);
    if (method.perturbs) {
        Stage& perturb = stages.rounds.emplace_back(
            method.extended ? stage(numbers.perturbFormulaProgram, "perturbExtended", "perturbExtendedWithSlope")
                            : stage(numbers.perturbFormulaProgram, "perturb", "perturbWithSlope"));
        perturb.nodes = m_deviceReference.nodes();
        perturb.orbit = m_deviceReference.orbit();
        perturb.firstSteps = skips;
        perturb.stepCost =
            (costs::kSkip + costs::kPerturbedInstruction * count) * numbers.stepCost * (method.extended ? 2 : 1);
    }
    Stage& iterate = stages.rounds.emplace_back(stage(numbers.formulaProgram, "iterate", "iterateWithSlope"));
    iterate.firstSteps = 4 * skips;
    iterate.stepCost = 2 * numbers.stepCost * count / instructions.stepCount();
    iterate.seeksCycles = cycleProvesInterior(request, instructions) && numbers.octavesToSpare(request) >= 0;
    return stages;
}

}  // namespace farfield::fractal

// Perturbation: pixels walk the skip table (core/fractal/deep/skip_table.h) until they have left the reference orbit Z.
//
// Between nodes a pixel's `z` holds e = z^2 - Z^2, so the square at a near-zero of Z is always exact. With extended
// exponents, that and the slope are mantissas of one power of two. Without them, all the exponents below are dead code.

// Relative to e. Rounding in pairs of floats stays well below it.
#define CYCLE_TOLERANCE REAL(0x1p-38)

#define NODE_LINEAR_TERM NODE_WIDE_TERMS
#define NODE_OFFSET_TERM (NODE_WIDE_TERMS + 2 * LIMBS)
#define NODE_END (NODE_WIDE_TERMS + 4 * LIMBS)
#define NODE_REALS (NODE_WIDE_TERMS + 6 * LIMBS)

// Macros, since a copy of Records would be costly in C++, and OpenCL C has no references.
#define LOAD_PLAIN(result, records, field, same) loadPair(records, field, same, &(result).x, &(result).y)
#define LOAD_COMPLEX(result, records, field, same) \
    EACH_LIMB loadPair(records, (field) + 2 * limb, same, &(result).x[limb], &(result).y[limb])

// A difference from the reference, and its slope, both times 2^exponent.
typedef struct {
    Complex value;
    Plain slope;
    vreal exponent;
} Delta;

DEVICE vreal scaleFor(int planes, vreal exponent) {
    if (planes & WITH_EXPONENT) return powerOfTwo(exponent);
    return REAL(1.0);
}

// Turns d = z - Z into the next e, in the lanes of `mask`. Where z is nearer to 0 than to Z, or the orbit ends, the
// pixel rebases: it goes on from the orbit's start, where Z = 0. Returns those lanes.
DEVICE vmask square(int planes, Pixels* pixels, vmask mask, Delta d, Complex reference, vreal referenceExponent,
                    vmask orbitEnds) {
    const vreal zExponent = fmax(d.exponent, referenceExponent);
    const Complex alignedD = complexScale(d.value, scaleFor(planes, d.exponent - zExponent));
    reference = complexScale(reference, scaleFor(planes, referenceExponent - zExponent));
    const Complex z = complexAdd(reference, alignedD);
    const vmask rebasing = orbitEnds | (normOf(leading(z)) < normOf(leading(alignedD)));

    Complex e = complexMul(complexChoose(rebasing, z, d.value), complexChoose(rebasing, z, complexAdd(reference, z)));
    vreal slopeScale = REAL(2.0);
    if (planes & WITH_EXPONENT) {
        const vreal size = exponentOf(largestPart(leading(e)));
        const vreal exponent = choose(rebasing, zExponent, d.exponent) + zExponent + size;
        e = complexScale(e, powerOfTwo(-size));
        slopeScale = powerOfTwo(d.exponent + zExponent - exponent + REAL(1.0));
        pixels->exponent = choose(mask, exponent, pixels->exponent);
    }
    pixels->z = complexChoose(mask, e, pixels->z);
    if (planes & WITH_SLOPE) {
        pixels->slope = plainChoose(mask, plainScale(plainMul(leading(z), d.slope), slopeScale), pixels->slope);
    }
    return mask & rebasing;
}

// Takes the lanes of `mask` through their nodes, which must be valid for them. Returns the nodes' lengths.
DEVICE vint skipNode(int planes, Pixels* pixels, vmask mask, GLOBAL const real* nodes, bool same, Complex offset,
                     real offsetPixel) {
    const Records node = recordsAt(nodes, pixels->node);
    vreal radius, length, seriesExponent, offsetExponent, endExponent, unused;
    loadPair(node, NODE_RADII, same, &radius, &unused);
    loadPair(node, NODE_LENGTH, same, &length, &unused);
    loadPair(node, NODE_SERIES_EXPONENT, same, &seriesExponent, &offsetExponent);
    loadPair(node, NODE_FIRST_LEAF, same, &unused, &endExponent);
    const vreal tExponent = planes & WITH_EXPONENT ? pixels->exponent - radius : -radius;
    vreal scale = powerOfTwo(tExponent);

    // The higher terms are small, so one limb does for them.
    const Plain t = plainScale(leading(pixels->z), scale);
    Plain second, third, fourth;
    LOAD_PLAIN(fourth, node, NODE_HIGHER_TERMS + 4, same);
    LOAD_PLAIN(third, node, NODE_HIGHER_TERMS + 2, same);
    LOAD_PLAIN(second, node, NODE_HIGHER_TERMS, same);
    const Plain higher = plainMulAdd(plainMulAdd(fourth, t, third), t, second);
    Complex linear, offsetTerm, end;
    LOAD_COMPLEX(linear, node, NODE_LINEAR_TERM, same);
    LOAD_COMPLEX(offsetTerm, node, NODE_OFFSET_TERM, same);

    Delta d;
    seriesExponent += tExponent;
    d.exponent = fmax(seriesExponent, offsetExponent);
    if (planes & WITH_EXPONENT) scale = powerOfTwo(seriesExponent - d.exponent);
    offsetTerm = complexScale(offsetTerm, scaleFor(planes, offsetExponent - d.exponent));
    d.value = complexMulAdd(complexScale(pixels->z, scale), complexMulAdd(widen(higher), widen(t), linear),
                            complexMul(offsetTerm, offset));
    const Plain inner = plainMulAdd(plainScale(fourth, REAL(4.0)), t, plainScale(third, REAL(3.0)));
    const Plain gain = plainMulAdd(plainMulAdd(inner, t, plainScale(second, REAL(2.0))), t, leading(linear));
    d.slope = plainMulAdd(gain, plainScale(pixels->slope, scale), plainScale(leading(offsetTerm), offsetPixel));

    vreal next, restart;
    loadPair(node, NODE_NEXT, same, &next, &restart);
    LOAD_COMPLEX(end, node, NODE_END, same);
    const vmask rebased = square(planes, pixels, mask, d, end, endExponent, asInt(next) < (vint)0);
    pixels->node = choose(mask, asInt(choose(rebased, restart, next)), pixels->node);
    return choose(mask, asInt(length), (vint)0);
}

// Moves the lanes of `mask` down to the first node that is valid for them. Returns those stuck at an invalid leaf.
DEVICE vmask descend(int planes, Pixels* pixels, vmask mask, GLOBAL const real* nodes) {
    // A bound on |e| that cannot underflow.
    const Plain e = leading(pixels->z);
    vreal size = exponentOf(mulAdd(fmin(fabs(e.x), fabs(e.y)), (vreal)REAL(0.42), largestPart(e)));
    if (planes & WITH_EXPONENT) size += pixels->exponent;

    // Radii only grow on the way down, so the levels to descend can be counted rather than tried in turn.
    vmask stuck = false;
    do {
        const Records node = recordsAt(nodes, pixels->node);
        vreal radii[LEVELS_AT_ONCE], leaf, unused;
        UNROLL for (int level = 0; level < LEVELS_AT_ONCE; level += 2) {
            loadPair(node, NODE_RADII + level, false, &radii[level], &radii[level + 1]);
        }
        loadPair(node, NODE_FIRST_LEAF, false, &leaf, &unused);
        vint target = pixels->node;
        UNROLL for (int level = 0; level < LEVELS_AT_ONCE; ++level) {
            target += choose(mask & (size >= radii[level]), (vint)NODE_REALS, (vint)0);
        }
        const vmask pastLeaf = target > asInt(leaf);
        pixels->node = choose(pastLeaf, asInt(leaf), target);
        stuck = stuck | pastLeaf;
        mask = mask & !pastLeaf & (size >= radii[LEVELS_AT_ONCE - 1]);
    } while (anyLane(mask));
    return stuck;
}

// Takes the lanes of `mask` through their leaves one iteration at a time. A pixel that gets far enough from the
// reference passes on to direct iteration, with its full z. Returns the steps that it took.
DEVICE int stepThroughLeaf(int planes, Pixels* pixels, vmask mask, Outcome* outcome, Complex offset, ROUND_PARAMETERS) {
    const Records leaf = recordsAt(nodes, pixels->node);
    vreal length, firstPoint, next, restart;
    loadPair(leaf, NODE_LENGTH, false, &length, &firstPoint);
    loadPair(leaf, NODE_NEXT, false, &next, &restart);
    const Complex dc = complexScale(offset, frame[FRAME_OFFSET_UNIT]);
    vint point = asInt(firstPoint);
    int steps = 0;
    do {
        Complex reference;
        const Records record = recordsAt(orbit, choose(mask, point, (vint)0));
        LOAD_COMPLEX(reference, record, 0, false);
        point += (vint)(2 * LIMBS);
        outcome->iterations += choose(mask, (vint)1, (vint)0);
        const vmask last = asInt(length) == (vint)++steps;

        Delta d;
        d.value = complexAdd(pixels->z, dc);
        d.slope = makePlain(pixels->slope.x + frame[FRAME_PIXEL], pixels->slope.y);
        d.exponent = REAL(0.0);
        const vmask passing = mask & (normOf(leading(d.value)) > frame[FRAME_DIRECT_NORM]);
        pixels->z = complexChoose(passing, complexAdd(reference, d.value), pixels->z);
        if (planes & WITH_SLOPE) pixels->slope = plainChoose(passing, d.slope, pixels->slope);
        outcome->passing = outcome->passing | passing;
        mask = mask & !passing;

        const vmask rebased = square(planes, pixels, mask, d, reference, REAL(0.0), last & (asInt(next) < (vint)0));
        const vmask leaving = rebased | (mask & last);
        pixels->node = choose(leaving, asInt(choose(rebased, restart, next)), pixels->node);
        mask = mask & !leaving;
    } while (anyLane(mask));
    return steps;
}

DEVICE void perturbRound(int planes, ROUND_PARAMETERS) {
    if (GLOBAL_ID * LANES >= turn.count) return;
    Outcome outcome;
    Pixels pixels = loadPixels(planes, &outcome.present, ROUND_ARGUMENTS);
    const Complex offset = locate(&pixels, frame, FRAME_OFFSET_ORIGIN);
    const real offsetPixel = frame[FRAME_OFFSET_PIXEL];
    const vint left = iterationsLeft(&pixels, turn.limit);
    outcome.interior = outcome.passing = false;
    outcome.iterations = 0;
    if (turn.firstTile >= 0) {
        // The first node is the frame's own: a series in the offset, as far as all pixels go together.
        pixels.z = offset;
        pixels.slope.x = offsetPixel;
        outcome.iterations = skipNode(planes, &pixels, true, nodes, true, offset, offsetPixel);
    }

    const Pixels start = pixels;
    vmask active = outcome.present;
    vmask stuck = false;
    for (int step = 0; step < turn.steps; ++step) {
        if (planes & WITH_EXPONENT) {
            outcome.passing = outcome.passing | (active & (stuck | (pixels.exponent > frame[FRAME_PLAIN_EXPONENT])));
        }
        active = active & !outcome.passing & (outcome.iterations < left);
        if (!anyLane(active)) break;
        stuck = descend(planes, &pixels, active, nodes);
        const vmask moving = active & !stuck;
        vmask moved = moving;
        if (anyLane(moving)) {
            outcome.iterations += sameRecord(recordsAt(nodes, pixels.node))
                                      ? skipNode(planes, &pixels, moving, nodes, true, offset, offsetPixel)
                                      : skipNode(planes, &pixels, moving, nodes, false, offset, offsetPixel);
        } else if (!(planes & WITH_EXPONENT)) {
            // Stuck lanes wait for each other, so that they do this together.
            step += stepThroughLeaf(planes, &pixels, stuck, &outcome, offset, ROUND_ARGUMENTS) / 2;
            moved = stuck & !outcome.passing;
        }
        if (turn.watchCycles) {
            vmask cycling =
                moved & (pixels.node == start.node) &
                (largestPart(narrowDifference(pixels.z, start.z)) <= largestPart(leading(start.z)) * CYCLE_TOLERANCE);
            if (planes & WITH_EXPONENT) cycling = cycling & (pixels.exponent == start.exponent);
            outcome.interior = outcome.interior | cycling;
            active = active & !cycling;
        }
    }

    if (planes & WITH_EXPONENT) {
        const vreal scale = choose(outcome.passing, powerOfTwo(pixels.exponent), (vreal)REAL(1.0));
        pixels.z = complexScale(pixels.z, scale);
        pixels.slope = plainScale(pixels.slope, scale);
    }
    const int passedPlanes = planes & WITH_EXPONENT ? planes - WITH_EXPONENT : planes - WITH_NODE;
    endRound(&pixels, outcome, planes, passedPlanes, ROUND_ARGUMENTS);
}

KERNEL void perturb(ROUND_PARAMETERS) {
    perturbRound(WITH_NODE, ROUND_ARGUMENTS);
}

KERNEL void perturbWithSlope(ROUND_PARAMETERS) {
    perturbRound(WITH_NODE | WITH_SLOPE, ROUND_ARGUMENTS);
}

KERNEL void perturbExtended(ROUND_PARAMETERS) {
    perturbRound(WITH_NODE | WITH_EXPONENT, ROUND_ARGUMENTS);
}

KERNEL void perturbExtendedWithSlope(ROUND_PARAMETERS) {
    perturbRound(WITH_NODE | WITH_EXPONENT | WITH_SLOPE, ROUND_ARGUMENTS);
}

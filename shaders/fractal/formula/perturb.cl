// Perturbation of any formula. A pixel's `node` is its point of a reference orbit. It takes the longest skip from there
// that holds for it, or else one exact cycle, until it has left the reference.

// Relative to d. Rounding in pairs of floats stays well below it.
#define CYCLE_TOLERANCE REAL(0x1p-38)

// Sets *valid to the lanes of `mask` that have a node, and returns those nodes.
DEVICE vint findSkips(int planes, const Pixels* pixels, vmask mask, Plain u, vmask* valid, ROUND_PARAMETERS) {
    vreal longest, otherSide;
    loadPair(recordsOf(orbit, pixels->node, mask), POINT_NODES, &longest, &otherSide);
    const Plain d = leading(pixels->z);
    const vreal exponent = planes & WITH_EXPONENT ? pixels->exponent : (vreal)REAL(0.0);
    // log2 of a bound on |d| that cannot underflow.
    const vreal size = exponentOf(mulAdd(fmin(fabs(d.x), fabs(d.y)), (vreal)REAL(0.42), largestPart(d))) + exponent;

    const int axis = bitsAt(frame, FORMULA_FOLD_AXIS);
    vreal lean = REAL(0.0);
    if (axis != NO_AXIS) {
        const vreal offAxis = axis == REAL_AXIS ? d.y : d.x, push = fabs(axis == REAL_AXIS ? u.y : u.x);
        longest = choose(offAxis < REAL(0.0), otherSide, longest);
        lean = choose(push > REAL(0.0), exponentOf(fabs(offAxis) / push) + exponent, (vreal)-EXPONENT_OF_ZERO);
    }

    vint node = choose(mask & (asInt(longest) > (vint)0), asInt(longest), (vint)0);
    for (vmask trying = node > (vint)0; anyLane(trying);) {
        const Records record = recordsOf(nodes, node, trying);
        vreal radius, shorter, leastLean, unused;
        loadPair(record, SKIP_RADIUS, &radius, &shorter);
        vmask holds = size < radius;
        if (axis != NO_AXIS) {
            loadPair(record, SKIP_LEAST_LEAN, &leastLean, &unused);
            holds = holds & (lean >= leastLean);
        }
        trying = trying & !holds;
        node = choose(trying, asInt(shorter), node);
        trying = trying & (node > (vint)0);
    }
    *valid = node > (vint)0;
    return node;
}

DEVICE Plain plainMapped(Plain first, Plain second, Plain v) {
    return makePlain(mulAdd(first.x, v.x, second.x * v.y), mulAdd(first.y, v.x, second.y * v.y));
}

DEVICE Delta deltaMapped(Complex first, Complex second, vreal exponent, Delta d) {
    d.point.value = complexMapped(first, second, d.point.value, zeroPoint().value);
    d.point.across = plainMapped(leading(first), leading(second), d.point.across);
    d.point.up = plainMapped(leading(first), leading(second), d.point.up);
    d.exponent += exponent;
    return d;
}

// Returns the iterations that each lane of `mask` has skipped.
DEVICE vint skip(int planes, Pixels* pixels, vmask mask, Records node, Delta u) {
    vreal radius, unused, length, endPoint, linearExponent = REAL(0.0), offsetExponent = REAL(0.0);
    loadPair(node, SKIP_RADIUS, &radius, &unused);
    if (planes & WITH_EXPONENT) loadPair(node, SKIP_LINEAR_EXPONENT, &linearExponent, &offsetExponent);
    Delta d = deltaOf(pixels);

    // The higher terms are small, so one limb does for them.
    const Plain t =
        plainScale(leading(d.point.value), powerOfTwo(planes & WITH_EXPONENT ? d.exponent - radius : -radius));
    Plain second, third, fourth;
    loadPair(node, SKIP_SERIES, &second.x, &second.y);
    loadPair(node, SKIP_SERIES + 2, &third.x, &third.y);
    loadPair(node, SKIP_SERIES + 4, &fourth.x, &fourth.y);
    const Plain higher = plainMul(plainMulAdd(plainMulAdd(fourth, t, third), t, second), t);
    const Plain inner = plainMulAdd(plainScale(fourth, REAL(4.0)), t, plainScale(third, REAL(3.0)));
    const Plain extraGain = plainMul(plainMulAdd(inner, t, plainScale(second, REAL(2.0))), t);
    d.point.value = complexMulAdd(d.point.value, widen(higher), d.point.value);
    d.point.across = plainMulAdd(d.point.across, extraGain, d.point.across);
    d.point.up = plainMulAdd(d.point.up, extraGain, d.point.up);

    Complex columns[2];
    UNROLL for (int i = 0; i < 2; ++i) LOAD_COMPLEX(columns[i], node, SKIP_MATRICES + 2 * LIMBS * i);
    d = deltaMapped(columns[0], columns[1], linearExponent, d);
    UNROLL for (int i = 0; i < 2; ++i) LOAD_COMPLEX(columns[i], node, SKIP_MATRICES + 2 * LIMBS * (i + 2));
    d = deltaAdd(planes, d, deltaMapped(columns[0], columns[1], offsetExponent, u));
    setDelta(planes, pixels, mask, normalised(planes, d));

    loadPair(node, SKIP_LENGTH, &length, &endPoint);
    pixels->node = choose(mask, asInt(endPoint), pixels->node);
    return choose(mask, asInt(length), (vint)0);
}

DEVICE vmask hasReturned(int planes, const Pixels* pixels, const Pixels* start) {
    const vmask returned = (pixels->node == start->node) & (largestPart(narrowDifference(pixels->z, start->z)) <=
                                                            largestPart(leading(start->z)) * CYCLE_TOLERANCE);
    if (planes & WITH_EXPONENT) return returned & (pixels->exponent == start->exponent);
    return returned;
}

DEVICE void perturbRound(int planes, ROUND_PARAMETERS) {
    if (GLOBAL_ID * LANES >= turn.count) return;
    Outcome outcome;
    Pixels pixels = loadPixels(planes, &outcome.present, ROUND_ARGUMENTS);
    outcome.interior = outcome.passing = false;
    outcome.iterations = 0;

    // A pixel's offset is added in every step, or in a Julia set only once, at the start.
    const bool isJulia = bitsAt(frame, FORMULA_IS_JULIA);
    Delta u, offset, zero;
    u.point = placed(&pixels, frame, FORMULA_OFFSETS);
    u.exponent = REAL(0.0);
    offset.point = pointScale(u.point, planes & WITH_EXPONENT ? REAL(1.0) : frame[FRAME_OFFSET_UNIT]);
    offset.exponent = frame[FORMULA_UNIT_EXPONENT];
    zero.point = zeroPoint();
    zero.exponent = EXPONENT_OF_ZERO;
    if (turn.firstTile >= 0) {
        setDelta(planes, &pixels, true, isJulia ? normalised(planes, offset) : zero);
        pixels.node = bitsAt(frame, FORMULA_FIRST_POINT);
    }
    if (isJulia) u = offset = zero;

    const Pixels start = pixels;
    const vint left = iterationsLeft(&pixels, turn.limit), cycleLength = bitsAt(frame, FORMULA_STEPS);
    vmask active = outcome.present;
    for (int step = 0; step < turn.steps && anyLane(active); ++step) {
        vmask skipping;
        const vint node = findSkips(planes, &pixels, active, leading(u.point.value), &skipping, ROUND_ARGUMENTS);
        if (anyLane(skipping))
            outcome.iterations += skip(planes, &pixels, skipping, recordsOf(nodes, node, skipping), u);
        const vmask stepping = active & !skipping;
        if (anyLane(stepping)) {
            const vmask leaving = stepThroughCycle(planes, &pixels, stepping, offset, ROUND_ARGUMENTS);
            outcome.iterations += choose(stepping & !leaving, cycleLength, (vint)0);
            outcome.passing = outcome.passing | leaving;
            active = active & !leaving;
        }
        if (turn.watchCycles) outcome.interior = outcome.interior | (active & hasReturned(planes, &pixels, &start));
        active = active & !outcome.interior & (outcome.iterations < left);
    }
    endRound(&pixels, outcome, planes, planes & WITH_SLOPE, ROUND_ARGUMENTS);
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

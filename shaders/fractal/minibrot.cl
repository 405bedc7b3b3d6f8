// The way out of a minibrot's own plane (core/fractal/perturbation/minibrot_map.h). It follows an escaping w as far as
// the map holds, and gives the pixel to perturbation, at the start of the orbit.

#define MOST_LEAVING_STEPS 32

// A small minibrot's map holds beyond the numbers that can be squared, where C no longer counts. This squares the lanes
// of `mask` on with an exponent of their own, which it returns. Each square spares a skip.
DEVICE vreal squareBeyondRange(int planes, Pixels* pixels, vmask mask, vint* periods, GLOBAL const real* frame) {
    vreal exponent = REAL(0.0);
    for (int step = 0; step < MOST_LEAVING_STEPS; ++step) {
        const vreal size = exponentOf(normOf(leading(pixels->z)));
        mask = mask & (mulAdd(exponent, (vreal)REAL(2.0), size + REAL(1.0)) <= frame[FRAME_MINIBROT_LOG2_NORM]);
        if (!anyLane(mask)) break;
        const Complex factor = complexScale(pixels->z, powerOfTwo(-size));
        if (planes & WITH_SLOPE) {
            pixels->slope =
                plainChoose(mask, plainScale(plainMul(leading(factor), pixels->slope), REAL(2.0)), pixels->slope);
        }
        pixels->z = complexChoose(mask, complexMul(factor, pixels->z), pixels->z);
        exponent = choose(mask, mulAdd(exponent, (vreal)REAL(2.0), size), exponent);
        *periods += onlyIn(mask, (vint)1);
    }
    return exponent;
}

DEVICE void leaveRound(int planes, ROUND_PARAMETERS) {
    if (GLOBAL_ID * LANES >= round.count) return;
    Outcome outcome;
    Pixels pixels = loadPixels(planes, &outcome.present, ROUND_ARGUMENTS);
    Map map;
    locateMap(planes, &map, &pixels, frame);
    vint periods = 0;
    // This copy goes on in all lanes, so that a step need not wait for the test.
    Complex w = pixels.z;
    vmask inside = outcome.present;
    for (int step = 0; step < MOST_LEAVING_STEPS; ++step) {
        inside = inside & (normOf(leading(w)) < frame[FRAME_MINIBROT_NORM]);
        if (!anyLane(inside)) break;
        if (planes & WITH_SLOPE) pixels.slope = plainChoose(inside, mapPixelSlope(&map, w, pixels.slope), pixels.slope);
        w = applyMap(&map, w);
        pixels.z = complexChoose(inside, w, pixels.z);
        periods += onlyIn(inside, (vint)1);
    }
    const vreal exponent = squareBeyondRange(planes, &pixels, outcome.present & !inside, &periods, frame);
    addToCount(&pixels, periods);
    multiplyCount(&pixels, outcome.present, round.period);

    const Complex factor = complexMul(broadcastComplex(frame + FRAME_TO_SQUARE), pixels.z);
    const Complex e = complexMul(factor, pixels.z);
    const vreal size = exponentOf(largestPart(leading(e)));
    pixels.exponent = mulAdd(exponent, (vreal)REAL(2.0), size + frame[FRAME_TO_SQUARE_EXPONENT]);
    // Their product could underflow.
    const vreal toMantissa = powerOfTwo(-size), scale = round.extended ? (vreal)REAL(1.0) : powerOfTwo(pixels.exponent);
    pixels.z = complexScale(complexScale(e, toMantissa), scale);
    const Plain slope = plainMul(pixels.slope, makePlain(frame[FRAME_SLOPE_PHASE], frame[FRAME_SLOPE_PHASE + 1]));
    pixels.slope = plainScale(plainMul(plainScale(leading(factor), toMantissa), slope), scale * REAL(2.0));
    pixels.node = NODE_REALS;

    outcome.interior = false;
    outcome.passing = true;
    outcome.iterations = 0;
    endRound(&pixels, outcome, planes, planes | WITH_NODE | WITH_EXPONENT, ROUND_ARGUMENTS);
}

KERNEL void leaveMinibrot(ROUND_PARAMETERS) {
    leaveRound(0, ROUND_ARGUMENTS);
}

KERNEL void leaveMinibrotWithSlope(ROUND_PARAMETERS) {
    leaveRound(WITH_SLOPE, ROUND_ARGUMENTS);
}

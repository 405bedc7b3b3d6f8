// z -> z^2 + c, in any arithmetic. It draws whole pictures, and finishes the pixels that perturbation hands over.

#define ESCAPE_NORM REAL(65536.0)

// An orbit that returns to within this many pixels of itself has found an attracting cycle. An exterior one moves by at
// least its distance from the set.
#define CYCLE_TOLERANCE REAL(0x1p-22)

DEVICE vmask insideCardioidOrBulb(Plain c) {
    const real margin = 64 / WHOLE_NUMBER_OFFSET;
    const vreal fromCusp = c.x - REAL(0.25);
    const vreal norm = normOf(makePlain(fromCusp, c.y));
    return (mulAdd(norm, norm + fromCusp, (vreal)margin) < c.y * c.y * REAL(0.25)) |
           (normOf(makePlain(c.x + REAL(1.0), c.y)) < REAL(0.0625) - margin);
}

// Looks at the orbit once in BLOCK steps. A pixel that escapes is passed on as it was before that block.
DEVICE void iterateRound(int planes, ROUND_PARAMETERS) {
    if (GLOBAL_ID * LANES >= turn.count) return;
    Outcome outcome;
    Pixels pixels = loadPixels(planes, &outcome.present, ROUND_ARGUMENTS);
    const Complex c = locate(&pixels, frame, FRAME_ORIGIN);
    const real pixel = frame[FRAME_PIXEL];
    const vint left = iterationsLeft(&pixels, turn.limit);
    outcome.interior = outcome.passing = false;
    outcome.iterations = 0;
    if (turn.firstTile >= 0) outcome.interior = outcome.present & insideCardioidOrBulb(leading(c));

    const Complex start = pixels.z;
    Complex z = pixels.z;
    Plain slope = pixels.slope;
    vmask active = outcome.present & !outcome.interior;
    for (int done = 0; done < turn.steps && anyLane(active); done += BLOCK) {
        UNROLL_BLOCK for (int step = 0; step < BLOCK; ++step) iterateOnce(&z, &slope, c, pixel);
        const vmask bounded = normOf(leading(z)) <= ESCAPE_NORM;
        outcome.passing = outcome.passing | (active & !bounded);
        active = active & bounded;
        pixels.z = complexChoose(active, z, pixels.z);
        if (planes & WITH_SLOPE) pixels.slope = plainChoose(active, slope, pixels.slope);
        outcome.iterations = choose(active, (vint)(done + BLOCK), outcome.iterations);
        if (turn.watchCycles) {
            const vmask cycling = active & (largestPart(narrowDifference(z, start)) <= pixel * CYCLE_TOLERANCE);
            outcome.interior = outcome.interior | cycling;
            active = active & !cycling & (outcome.iterations < left);
        }
    }
    endRound(&pixels, outcome, planes, planes, ROUND_ARGUMENTS);
}

DEVICE mm_ulong escapeWord(mm_ulong count, lane_int fraction) {
    if (count >> (63 - SHORT_COUNT_FRACTION_BITS) == 0) return count << SHORT_COUNT_FRACTION_BITS | fraction;
    return (mm_ulong)1 << 63 | count << LONG_COUNT_FRACTION_BITS |
           fraction >> (SHORT_COUNT_FRACTION_BITS - LONG_COUNT_FRACTION_BITS);
}

// Goes through the last block again, step by step, and writes the result.
DEVICE void finishRound(int planes, ROUND_PARAMETERS) {
    if (GLOBAL_ID * LANES >= turn.count) return;
    vmask present;
    Pixels pixels = loadPixels(planes, &present, ROUND_ARGUMENTS);
    const Complex c = locate(&pixels, frame, FRAME_ORIGIN);
    vreal norm = choose(present, normOf(leading(pixels.z)), (vreal)(2 * ESCAPE_NORM));
    Plain z = leading(pixels.z), slope = pixels.slope;
    vint iterations = 0;
    for (int step = 1; step <= BLOCK; ++step) {
        const vmask active = norm <= ESCAPE_NORM;
        if (!anyLane(active)) break;
        iterateOnce(&pixels.z, &pixels.slope, c, frame[FRAME_PIXEL]);
        norm = choose(active, normOf(leading(pixels.z)), norm);
        z = plainChoose(active, leading(pixels.z), z);
        slope = plainChoose(active, pixels.slope, slope);
        iterations = choose(active, (vint)step, iterations);
    }
    addToCount(&pixels, iterations);
    const vmask inTime = present & (iterationsLeft(&pixels, turn.limit) > (vint)-1);
    markPixels(&pixels, present & !inTime, WORD_AT_LIMIT, turn, escapes);

    const vreal logRadius = log(norm) * REAL(0.5);
    const vreal fraction = mulAdd(log(logRadius), (vreal)REAL(1.4426950408889634), (vreal)(real)-FRACTION_FLOOR);
    lane_int fractions[LANES], lows[LANES], highs[LANES];
    storeLanes(fractions, toInt(rint(fraction * (real)(1 << (SHORT_COUNT_FRACTION_BITS - 1)))));
    storeLanes(lows, pixels.countLow);
    storeLanes(highs, pixels.countHigh);
    const Places places = placesOf(&pixels);
    for (mm_ulong lanes = laneBits(inTime); lanes != 0; lanes &= lanes - 1) {
        const int lane = lowestLane(lanes);
        const lane_int place = placeOf(&places, lane, turn);
        escapes[place] = escapeWord(wholeCount(lows[lane], highs[lane]), fractions[lane]);
    }
    if (planes & WITH_SLOPE) {
        const Plain away = plainMul(z, makePlain(slope.x, -slope.y));
        storeDistances(&places, inTime, logRadius * sqrt(norm / normOf(slope)), z, away, turn, distances);
    }
}

KERNEL void iterate(ROUND_PARAMETERS) {
    iterateRound(0, ROUND_ARGUMENTS);
}

KERNEL void iterateWithSlope(ROUND_PARAMETERS) {
    iterateRound(WITH_SLOPE, ROUND_ARGUMENTS);
}

KERNEL void finish(ROUND_PARAMETERS) {
    finishRound(0, ROUND_ARGUMENTS);
}

KERNEL void finishWithSlope(ROUND_PARAMETERS) {
    finishRound(WITH_SLOPE, ROUND_ARGUMENTS);
}

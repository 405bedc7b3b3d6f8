// The kernels of plain iteration.

// `margin` covers what the map has beyond z^2 + c.
DEVICE vmask insideCardioidOrBulb(Plain c, real margin) {
    const real rounding = 64 / WHOLE_NUMBER_OFFSET;
    const vreal fromCusp = c.x - REAL(0.25);
    const vreal norm = normOf(makePlain(fromCusp, c.y));
    // Towards the cusp all terms vanish with the norm, and their roundings too.
    return (mulAdd(norm, norm + fromCusp + rounding, (vreal)margin) < c.y * c.y * REAL(0.25)) |
           (normOf(makePlain(c.x + REAL(1.0), c.y)) < REAL(0.0625) - rounding - margin);
}

DEVICE void iterateRound(int planes, ROUND_PARAMETERS) {
    if (GLOBAL_ID * LANES >= round.count) return;
    Outcome outcome;
    Pixels pixels = loadPixels(planes, &outcome.present, ROUND_ARGUMENTS);
    Map map;
    locateMap(planes, &map, &pixels, frame);
    outcome.interior = false;
    outcome.iterations = 0;
    if (comesFromTiles(round)) {
        outcome.interior = outcome.present & insideCardioidOrBulb(leading(map.c), frame[FRAME_CARDIOID_MARGIN]);
    }
#if SEEKS_CYCLES
    if (round.mostPeriod > round.triedPeriod) {
        outcome.interior = provedInterior(&map, outcome.present, REAL(2.0), false, round, frame);
    }
#endif

    const vmask started = outcome.present & !outcome.interior;
    outcome.passing = iteratePixels(planes, &pixels, started, &outcome, &map, round.steps, round, frame);
#if !MAP_IS_LOCAL && LIMBS == 1
    // Where most lanes of a vector have escaped, their way through a list would cost more than the idle ones do.
    if (frame[FRAME_IS_MINIBROT] == 0 && 3 * countLanes(outcome.passing) > 2 * LANES) {
        finishPixels(planes, pixels, outcome.passing, &map, ROUND_ARGUMENTS);
        outcome.present = outcome.present & !outcome.passing;
    }
#endif
    endRound(&pixels, outcome, planes, planes, ROUND_ARGUMENTS);
}

KERNEL void iterate(ROUND_PARAMETERS) {
    iterateRound(0, ROUND_ARGUMENTS);
}

KERNEL void iterateWithSlope(ROUND_PARAMETERS) {
    iterateRound(WITH_SLOPE, ROUND_ARGUMENTS);
}

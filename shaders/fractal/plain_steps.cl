// Plain iteration of a Map, in any arithmetic.

// In a long round, a processor looks at the orbits half as often: a look costs as much as two or three steps.
#define LONG_ROUND 256
#define LONG_STRIDE (LANES > 1 && LIMBS == 1 && !MAP_IS_LOCAL ? 2 * BLOCK : BLOCK)

// `most`, or fewer if no lane of `mask` has that many iterations left. One at its limit may have escaped just there.
DEVICE int stepsToLimit(vint left, vmask mask, int most) {
    if (anyLane(mask & (left > (vint)most))) return most;
    lane_int lefts[LANES], steps = 1;
    storeLanes(lefts, onlyIn(mask, left));
    for (int lane = 0; lane < LANES; ++lane) steps = max(steps, lefts[lane]);
    return (int)steps;
}

// Takes the lanes of `started` on by about `mostSteps`, and looks at their orbits after each stride. Returns those
// that escape, which are left as they were before that stride.
DEVICE vmask iteratePixels(int planes, Pixels* pixels, vmask started, Outcome* outcome, const Map* map, int mostSteps,
                           Round round, GLOBAL const real* frame) {
    const real tolerance = frame[FRAME_PIXEL] / (real)(1 << CYCLE_TOLERANCE_BITS);
    const real domainNorm = MAP_IS_LOCAL ? frame[FRAME_MINIBROT_NORM] : ESCAPE_NORM;
    const int steps = stepsToLimit(iterationsLeft(pixels, round.limit), started, mostSteps);
    const Complex start = pixels->z;
    Complex z = pixels->z;
    Plain slope = pixels->slope;
    vmask active = started;
    vint iterations = 0;
    const int stride = steps >= LONG_ROUND ? LONG_STRIDE : BLOCK;
    for (int done = 0; done < steps && anyLane(active); done += stride) {
        for (int block = 0; block < stride; block += BLOCK) {
            UNROLL_BLOCK for (int step = 0; step < BLOCK; ++step) {
                if (MAP_IS_LOCAL) active = active & (normOf(leading(z)) < domainNorm);
                if (planes & WITH_SLOPE) slope = mapPixelSlope(map, z, slope);
                z = applyMap(map, z);
            }
        }
        if (!MAP_IS_LOCAL) active = active & (normOf(leading(z)) <= domainNorm);
        pixels->z = complexChoose(active, z, pixels->z);
        if (planes & WITH_SLOPE) pixels->slope = plainChoose(active, slope, pixels->slope);
        iterations += onlyIn(active, (vint)stride);
        // One part rules out nearly all lanes.
        if (round.watchCycles && anyLane(fabs(narrowDifference(z, start).x) <= tolerance)) {
            const vmask cycling = active & (largestPart(narrowDifference(z, start)) <= tolerance);
            outcome->interior = outcome->interior | cycling;
            active = active & !cycling;
        }
    }
    addToCount(pixels, iterations);
    return started & !(active | outcome->interior);
}

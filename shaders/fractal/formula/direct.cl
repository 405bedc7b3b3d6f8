// Plain iteration of any formula, in any arithmetic. It draws whole pictures, and finishes the pixels that
// perturbation hands over.

// Looks at the orbit once in a block of cycles. A pixel that escapes is passed on as it was before that block.
DEVICE void iterateRound(int planes, ROUND_PARAMETERS) {
    if (GLOBAL_ID * LANES >= round.count) return;
    Outcome outcome;
    Pixels pixels = loadPixels(planes, &outcome.present, ROUND_ARGUMENTS);
    if (comesFromTiles(round) && bitsAt(frame, FORMULA_IS_JULIA))
        setPoint(planes, &pixels, true, placed(&pixels, frame, FORMULA_PLANE));
    const Point c = constantOf(&pixels, frame);
    const int cycles = bitsAt(frame, FORMULA_CYCLES_PER_BLOCK), block = cycles * bitsAt(frame, FORMULA_STEPS);
    const vint left = iterationsLeft(&pixels, round.limit);
    outcome.interior = outcome.passing = false;
    outcome.iterations = 0;
#if SEEKS_CYCLES
    if (round.mostPeriod > round.triedPeriod) {
        Map map;
        map.c = c.value;
        map.frame = frame;
        outcome.interior = provedInterior(&map, outcome.present, frame[FORMULA_INSTRUCTIONS + (int)INSTRUCTION_DEGREE],
                                          bitsAt(frame, FORMULA_MAY_MIRROR), round, frame);
    }
#endif

    const Complex start = pixels.z;
    Point z = pointOf(&pixels), stored = z;
    Trail trail = pixels.trail;
    const bool traces = isTracing(planes, frame);
    vmask active = outcome.present & !outcome.interior;
    for (int done = 0; done < round.steps && anyLane(active); done += block) {
        for (int cycle = 0; cycle < cycles; ++cycle) {
            EACH_INSTRUCTION(instruction) {
                const int flags = bitsAt(instruction, INSTRUCTION_FLAGS);
                if (traces && (flags & STARTS_STEP)) extendTrail(&trail, leading(z.value), leading(c.value), frame);
                execute(flags, instruction, &z, &stored, c);
            }
        }
        vmask bounded = normOf(leading(z.value)) <= ESCAPE_NORM;
        if (traces) bounded = bounded & !isCutOff(&trail, frame);
        outcome.passing = outcome.passing | (active & !bounded);
        active = active & bounded;
        setPoint(planes, &pixels, active, z);
        if (traces) pixels.trail = trailChoose(active, trail, pixels.trail);
        outcome.iterations = choose(active, (vint)(done + block), outcome.iterations);
        if (round.watchCycles) {
            const vmask cycling =
                active & (largestPart(narrowDifference(z.value, start)) <= frame[FORMULA_CYCLE_TOLERANCE]);
            outcome.interior = outcome.interior | cycling;
            active = active & !cycling & (outcome.iterations < left);
        }
    }
    endRound(&pixels, outcome, planes, planes, ROUND_ARGUMENTS);
}

// Goes through the last block again, step by step, and writes the result. A high power of a large z would overflow,
// so a step works on z times a power of two, as its homogeneity allows.
DEVICE void finishRound(int planes, ROUND_PARAMETERS) {
    if (GLOBAL_ID * LANES >= round.count) return;
    vmask present;
    Pixels pixels = loadPixels(planes, &present, ROUND_ARGUMENTS);
    const Point c = constantOf(&pixels, frame);
    Point z = pointOf(&pixels), stored = z, scaledC = c;
    // Perturbation may hand over a pixel that has just escaped. The first z of a Julia set never counts as that.
    const vmask unstarted = (pixels.countLow | pixels.countHigh) == (vint)0;
    vmask active = present & (unstarted | (normOf(leading(z.value)) <= ESCAPE_NORM));
    vreal degree = frame[bitsAt(frame, FORMULA_END) - INSTRUCTION_REALS + INSTRUCTION_DEGREE];
    vreal shift = REAL(0.0), lastShift = REAL(0.0);
    vint iterations = 0;
    const bool traces = isTracing(planes, frame);
    Ending ending;
    ending.stepsAfter = ending.droppedOctaves = REAL(0.0);
    vmask insideBailout =
        traces ? traceEscape(&pixels.trail, &ending, leading(z.value), shift, active, leading(c.value), frame)
               : (vmask) false;
    // Three squarings lead from our radius past Tracing::kMostRadius, and small weights may need another.
    const int cycles = bitsAt(frame, FORMULA_CYCLES_PER_BLOCK) + (traces ? 4 : 1);
    for (int cycle = 0; cycle < cycles && anyLane(active | (present & insideBailout)); ++cycle) {
        EACH_INSTRUCTION(instruction) {
            const int flags = bitsAt(instruction, INSTRUCTION_FLAGS);
            if (flags & STARTS_STEP) {
                const vreal excess = fmax(exponentOf(largestPart(leading(z.value))) - REAL(2.0), (vreal)REAL(0.0));
                shift = excess * instruction[INSTRUCTION_DEGREE];
                z = pointScale(z, powerOfTwo(-excess));
                scaledC = pointScale(c, powerOfTwo(-shift));
            }
            execute(flags, instruction, &z, &stored, scaledC);
            if (!(flags & ADD_C)) continue;
            setPoint(planes, &pixels, active, z);
            lastShift = choose(active, shift, lastShift);
            degree = choose(active, (vreal)instruction[INSTRUCTION_DEGREE], degree);
            iterations += choose(active, (vint)1, (vint)0);
            ending.stepsAfter += choose(active, (vreal)REAL(0.0), (vreal)REAL(1.0));
            const Plain scaled = leading(z.value);
            z = pointScale(z, powerOfTwo(shift));
            active = active & (normOf(leading(z.value)) <= ESCAPE_NORM);
            if (traces)
                insideBailout = traceEscape(&pixels.trail, &ending, scaled, shift, active, leading(c.value), frame);
        }
    }
    addToCount(&pixels, iterations);

    const real logEscapeRadius = 8 * LOG_OF_TWO;
    const real mostOvershoot = (real)FRACTION_FLOOR + REAL(1.9999);
    // A pixel that is still active was cut off.
    const vreal norm = choose(present & !active, normOf(leading(pixels.z)), (vreal)ESCAPE_NORM);
    const vreal logRadius = mulAdd(lastShift, (vreal)LOG_OF_TWO, log(norm) * REAL(0.5));
    ending.logDegree = log(degree);
    const vreal overshoot =
        fmin(log(logRadius * (1 / logEscapeRadius)) / ending.logDegree + LEAST_OVERSHOOT, (vreal)mostOvershoot);
    const Plain last = leading(pixels.z), outward = plainScale(last, REAL(1.0) / sqrt(norm));
    // The gradient of |z|.
    const Plain away = makePlain(mulAdd(outward.x, pixels.slope.x, outward.y * pixels.slope.y),
                                 mulAdd(outward.x, pixels.upSlope.x, outward.y * pixels.upSlope.y));
    const vreal distance = logRadius * sqrt(norm) / sqrt(normOf(away));
    writeEscapes(planes, &pixels, present, overshoot, distance, last, away, round, escapes, distances);
    if (!traces) return;
    ending.z = last;
    ending.count = mulAdd(toReal(pixels.countHigh), (vreal)(real)(1 << COUNT_LOW_BITS), toReal(pixels.countLow));
    ending.overshoot = overshoot;
    storeTraces(&pixels, present, &ending, leading(c.value), round, frame, distances);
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

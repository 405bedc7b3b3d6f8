// The end of every pixel of z^2 + c that escapes: it goes through its last stride again, step by step.

// log2 of a positive number, to within 2^-29 or the rounding. With x = 2^n m and m between 1/sqrt(2) and sqrt(2),
// ln m = 2 (s + s^3/3 + s^5/5 + ...) for s = (m - 1) / (m + 1), which is below 0.172.
DEVICE vreal seriesLog2(vreal x) {
    const vint toNextPower = asInt((vreal)REAL(1.0)) - asInt((vreal)REAL(0.7071067811865476));
    const vreal power = asReal((asInt(x) + toNextPower) >> MANTISSA_BITS << MANTISSA_BITS);
    const vreal s = (x - power) / (x + power), square = s * s;
    const real factor = 2 / LOG_OF_TWO;
    vreal sum = factor / 9;
    UNROLL for (int odd = 7; odd > 0; odd -= 2) sum = mulAdd(sum, square, (vreal)(factor / (real)odd));
    return mulAdd(sum, s, exponentOf(power));
}

// Takes the lanes of `present`, which escape within `mostSteps`, to the first z beyond the radius. Returns its norm.
// Unless it `stopsEarly`, it has no branch that a processor could mispredict.
DEVICE vreal stepToEscape(Pixels* pixels, vmask present, const Map* map, int mostSteps, bool stopsEarly) {
    Complex z = pixels->z;
    Plain slope = pixels->slope;
    vreal norm = choose(present, normOf(leading(z)), (vreal)(2 * ESCAPE_NORM));
    vint iterations = 0;
    for (int step = 0; step < mostSteps; ++step) {
        const vmask active = norm <= ESCAPE_NORM;
        if (stopsEarly && !anyLane(active)) break;
        slope = mapPixelSlope(map, z, slope);
        z = applyMap(map, z);
        norm = choose(active, normOf(leading(z)), norm);
        pixels->z = complexChoose(active, z, pixels->z);
        pixels->slope = plainChoose(active, slope, pixels->slope);
        iterations += onlyIn(active, (vint)1);
    }
    addToCount(pixels, iterations);
    return norm;
}

// ln |z|.
DEVICE vreal logRadiusOf(vreal norm) {
    return seriesLog2(norm) * (LOG_OF_TWO / 2);
}

// `overshoot` is log2 of `logRadius`.
DEVICE void writeResults(int planes, const Pixels* pixels, vmask present, vreal logRadius, vreal overshoot,
                         ROUND_PARAMETERS) {
    const Plain z = leading(pixels->z), slope = pixels->slope;
    const vreal distance = logRadius * sqrt(normOf(z) / normOf(slope));
    const Plain away = plainMul(z, makePlain(slope.x, -slope.y));
    writeEscapes(planes, pixels, present, overshoot, distance, z, away, round, escapes, distances);
}

// Writes the results of the lanes of `present`, which escape within a stride.
DEVICE void finishPixels(int planes, Pixels pixels, vmask present, const Map* map, ROUND_PARAMETERS) {
    const vreal logRadius = logRadiusOf(stepToEscape(&pixels, present, map, LONG_STRIDE, true));
    writeResults(planes, &pixels, present, logRadius, seriesLog2(logRadius), ROUND_ARGUMENTS);
}

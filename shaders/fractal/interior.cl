// Proofs that a pixel is interior: its map has an attracting cycle.

// Not in quad-double, which checks the other engines, and shares no more with them than it must.
#define SEEKS_CYCLES (LIMBS <= 2)
#define MOST_NEWTON_STEPS 64
// Steps that are longer than the last. Beside a cusp, Newton's method wanders between two cycles for a while.
#define MOST_SETBACKS 6
// In a component of period p, the derivative along the first p steps of the critical orbit stays below about 2.
#define MOST_GAIN_NORM REAL(16.0)

// `margin` covers what the map has beyond z^2 + c.
DEVICE vmask insideCardioidOrBulb(Plain c, real margin) {
    const real rounding = 64 / WHOLE_NUMBER_OFFSET;
    const vreal fromCusp = c.x - REAL(0.25);
    const vreal norm = normOf(makePlain(fromCusp, c.y));
    // Towards the cusp all terms vanish with the norm, and their roundings too.
    return (mulAdd(norm, norm + fromCusp + rounding, (vreal)margin) < c.y * c.y * REAL(0.25)) |
           (normOf(makePlain(c.x + REAL(1.0), c.y)) < REAL(0.0625) - rounding - margin);
}

#if SEEKS_CYCLES

// Newton's method for a cycle through a point near z, in the lanes of `mask`. Returns those where it attracts.
//
// Once the steps shrink fast, the multiplier moves less from here on than it did in the last step (Kantorovich). So a
// multiplier that is several such moves inside the unit circle stays there. At a gate, where there is no cycle but
// nearly one, each move is about as long as the way to 1.
DEVICE vmask cycleAttracts(const Map* map, vmask mask, Complex z, vint period, real domainNorm) {
    const vreal rounding = (toReal(period) + REAL(8.0)) * (8 / WHOLE_NUMBER_OFFSET);
    vmask attracts = false;
    Plain lastMultiplier = makePlain(REAL(0.0), REAL(0.0));
    vreal lastStep = REAL(4.0);
    vint setbacks = 0;
    for (int attempt = 0; attempt < MOST_NEWTON_STEPS && anyLane(mask); ++attempt) {
        Complex image = z;
        Plain multiplier = makePlain(REAL(1.0), REAL(0.0));
        vmask going = mask;
        for (int step = 1; anyLane(going); ++step) {
            if (MAP_IS_LOCAL) mask = mask & ((!going) | (normOf(leading(image)) < domainNorm));
            multiplier = plainChoose(going, mapSlope(map, image, multiplier, false), multiplier);
            image = complexChoose(going, applyMap(map, image), image);
            going = going & (period > (vint)step);
        }
        const Plain towardsOne = makePlain(REAL(1.0) - multiplier.x, multiplier.y);
        const Plain step =
            plainMul(narrowDifference(image, z), plainScale(towardsOne, (vreal)REAL(1.0) / normOf(towardsOne)));
        const vreal stepSize = sqrt(normOf(step));
        const vreal move = largestPart(makePlain(multiplier.x - lastMultiplier.x, multiplier.y - lastMultiplier.y));
        const vreal depth = (REAL(1.0) - normOf(multiplier)) * REAL(0.5);
        const vmask settled = (stepSize * REAL(4.0) <= lastStep) & (lastStep * REAL(4.0) <= largestPart(leading(z))) &
                              (mulAdd(move, (vreal)REAL(4.0), rounding) < fabs(depth));
        attracts = attracts | (mask & settled & (depth > REAL(0.0)));
        setbacks += choose(stepSize < lastStep, (vint)0, (vint)1);
        mask = mask & (!settled) & (stepSize < REAL(1.0)) & !(setbacks > (vint)MOST_SETBACKS);
        z = complexAdd(z, widen(step));
        lastMultiplier = multiplier;
        lastStep = stepSize;
    }
    return attracts;
}

// Tries the periods above `triedPeriod`, up to `mostPeriod`; both are powers of two, or the first is 0. The period of a
// component is one at which the critical orbit comes nearer to 0 than before, and later such periods are its multiples.
// So the last one of each octave is enough.
DEVICE vmask provedInterior(const Map* map, vmask mask, int triedPeriod, int mostPeriod, GLOBAL const real* frame) {
    // Beyond this, a component would be far smaller than a pixel.
    const real hopelessGainNorm = 1024 / frame[FRAME_PIXEL];
    vmask interior = false, hopeful = false;
    Complex z = map->c, nearest = z;
    Plain gain = makePlain(REAL(1.0), REAL(0.0));
    vreal nearestNorm = REAL(4.0);
    vint period = 0;
    for (int count = 1, octaveEnd = 1; count <= mostPeriod && anyLane(mask); ++count) {
        gain = mapSlope(map, z, gain, false);
        const vreal norm = normOf(leading(z)), gainNorm = normOf(gain);
        const vmask nearer = norm < nearestNorm;
        if (anyLane(nearer)) {
            nearest = complexChoose(nearer, z, nearest);
            nearestNorm = choose(nearer, norm, nearestNorm);
            period = choose(nearer, (vint)count, period);
            hopeful = (hopeful & (!nearer)) | (nearer & (gainNorm < MOST_GAIN_NORM));
        }
        mask = mask & (hopeful | (gainNorm < hopelessGainNorm));
        z = applyMap(map, z);
        if (count < octaveEnd) continue;
        if (count > triedPeriod) {
            interior = interior | cycleAttracts(map, mask & hopeful, nearest, period, frame[FRAME_MINIBROT_NORM]);
            mask = mask & (!interior);
        }
        hopeful = false;
        octaveEnd *= 2;
    }
    return interior;
}

#endif

// The proof that a pixel is interior: its map has an attracting cycle. Each such cycle attracts a critical point
// (Fatou), so this holds for a map whose only one is 0.

// Not in quad-double, which checks the other engines, and shares no more with them than it must.
#define SEEKS_CYCLES (LIMBS <= 2)
#define MOST_NEWTON_STEPS 64
// Steps that are longer than the last. Beside a cusp, Newton's method wanders between two cycles for a while.
#define MOST_SETBACKS 6
// A wandering step may be a few times shorter than the last by chance, but only convergence makes it so much shorter.
#define LEAST_SHRINKING REAL(64.0)
// In a component of period p, the derivative along the first p steps of the critical orbit stays below about 2.
#define MOST_GAIN_NORM REAL(16.0)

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
            multiplier = plainChoose(going, mapSlope(map, image, multiplier), multiplier);
            image = complexChoose(going, applyMap(map, image), image);
            going = going & (period > (vint)step);
        }
        const Plain towardsOne = makePlain(REAL(1.0) - multiplier.x, multiplier.y);
        const Plain step =
            plainMul(narrowDifference(image, z), plainScale(towardsOne, (vreal)REAL(1.0) / normOf(towardsOne)));
        const vreal stepSize = sqrt(normOf(step));
        const vreal move = largestPart(makePlain(multiplier.x - lastMultiplier.x, multiplier.y - lastMultiplier.y));
        const vreal depth = (REAL(1.0) - normOf(multiplier)) * REAL(0.5);
        const vreal shrinking = choose(depth > REAL(0.0), (vreal)LEAST_SHRINKING, (vreal)REAL(4.0));
        const vmask settled = (stepSize * shrinking <= lastStep) & (lastStep * REAL(4.0) <= largestPart(leading(z))) &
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

// Tries the round's periods; see Round. The period of a component is one at which the critical orbit comes nearer to 0
// than before, and later such periods are its multiples. So the last one of each octave is enough.
DEVICE vmask provedInterior(const Map* map, vmask mask, real degree, bool mayMirror, Round round,
                            GLOBAL const real* frame) {
    // A component's size is about |gain|^(-degree / (degree - 1)). Beyond this it would be far smaller than a pixel.
    const vreal hopelessGainNorm = powerOfTwo(rint(exponentOf((vreal)(1024 / frame[FRAME_PIXEL])) * (2 - 2 / degree)));
    vmask interior = false, hopeful = false;
    Complex z = map->c, nearest = z;
    Plain gain = makePlain(REAL(1.0), REAL(0.0));
    vreal nearestNorm = REAL(4.0);
    vint period = 0;
    for (int count = 1, octaveEnd = 1; count <= round.mostPeriod && anyLane(mask); ++count) {
        gain = mapSlope(map, z, gain);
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
        if (count > round.triedPeriod) {
            // A mirror has a complex derivative only after an even number of steps.
            if (mayMirror) period += onlyIn((period & (vint)1) > (vint)0, period);
            interior = interior | cycleAttracts(map, mask & hopeful, nearest, period, frame[FRAME_MINIBROT_NORM]);
            mask = mask & (!interior);
        }
        hopeful = false;
        octaveEnd *= 2;
    }
    return interior;
}

#endif

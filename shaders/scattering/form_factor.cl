// What one particle scatters. Along any direction an ellipsoid looks like a sphere; x is q times that sphere's radius.

// The sphere's amplitude 3 (sin x - x cos x) / x³ is the real part of a wave with phase x.
struct Wave {
    vreal amplitude;
    vreal quadrature;
};

// Without `withSign`, the result may be negated.
DEVICE struct Wave sphereWave(vreal x, bool withSign) {
    // The division comes first, so that it runs beside the polynomials.
    vreal factor = 3.0 / (x * x * x);
    const struct ReducedPhase phase = reducePhase(x);
    if (withSign) factor = asReal(asInt(factor) ^ phase.sign);
    const vreal sine = mulAdd(phase.rest, phase.cosine, phase.difference);
    const struct Wave wave = {mulAdd(phase.rest - x, phase.cosine, phase.difference) * factor,
                              -mulAdd(x, sine, phase.cosine) * factor};
    return wave;
}

// How much of a fringe with this phase is left out: a step from 0 to 1 with six continuous derivatives.
DEVICE vreal fadedShare(vreal phase, struct SizeTerms terms) {
    const vreal t = fmin(fmax((phase - terms.fadePhase) * terms.fadeSlope, (vreal)-1.0), (vreal)1.0);
    const vreal t2 = t * t;
    vreal sum = mulAdd(t2, 462.0, -3276.0);
    sum = mulAdd(sum, t2, 10010.0);
    sum = mulAdd(sum, t2, -17160.0);
    sum = mulAdd(sum, t2, 18018.0);
    sum = mulAdd(sum, t2, -12012.0);
    sum = mulAdd(sum, t2, 6006.0);
    return mulAdd(sum * t, 1.0 / 4096, 0.5);
}

// What fades from the product of two amplitudes. It oscillates with the sum and the difference of their phases.
DEVICE vreal fadedProduct(struct Wave a, vreal xa, struct Wave b, vreal xb, bool same, struct SizeTerms terms) {
    const vreal inPhase = a.amplitude * b.amplitude;
    const vreal inQuadrature = a.quadrature * b.quadrature;
    vreal faded = fadedShare(xa + xb, terms) * (inPhase - inQuadrature);
    if (!same) faded = mulAdd(fadedShare(fabs(xa - xb), terms) * terms.fadesShell, inPhase + inQuadrature, faded);
    return 0.5 * faded;
}

// F^power for a particle whose layers have the phases x and the amplitudes at q = 0 `strength`.
DEVICE vreal particleTerm(const vreal* x, const real* strength, struct SizeTerms terms) {
    const bool fades = terms.fadeSlope != 0;
    const bool withSign = terms.layers == 2 || terms.power == 1;
    struct Wave outer = sphereWave(x[0], withSign);
    outer.amplitude *= strength[0];
    outer.quadrature *= strength[0];
    vreal total = outer.amplitude;
    vreal faded = 0.0;
    if (fades && terms.power == 1) faded = fadedShare(x[0], terms) * outer.amplitude;
    if (fades && terms.power == 2) faded = fadedProduct(outer, x[0], outer, x[0], true, terms);

    if (terms.layers == 2) {
        struct Wave core = sphereWave(x[1], true);
        core.amplitude *= strength[1];
        core.quadrature *= strength[1];
        total += core.amplitude;
        if (fades && terms.power == 1) faded += fadedShare(x[1], terms) * core.amplitude;
        if (fades && terms.power == 2) {
            faded += fadedProduct(core, x[1], core, x[1], true, terms);
            faded += 2.0 * fadedProduct(core, x[1], outer, x[0], false, terms);
        }
    }
    if (terms.power == 2) total *= total;
    return fades ? total - faded : total;
}

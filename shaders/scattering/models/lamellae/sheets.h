#ifndef ON_HOST

// Of sheets at all orientations, one in every `period`, given their amplitude along the normal.
DEVICE vreal sheetIntensity(vreal q, vreal amplitude, real period) {
    return choose(amplitude == 0.0, (vreal)0.0, 2e-4 * PI / period * squared(amplitude / q));
}

// The steps in SLD are those from the head to the tail, and from the solvent to the head.
DEVICE vreal bilayerAmplitude(vreal q, real tail, real head, real innerStep, real outerStep) {
    return innerStep * solidSlab(q, 2 * tail) + outerStep * solidSlab(q, 2 * (tail + head));
}

// The mean square displacement between layers grows with the logarithm of their distance.
ROUTINE vreal cailleFactor(vreal phase, int layers, real caille) {
    const real eulerGamma = 0.5772156649015329;
    const struct Phasor step = wave(phase);
    const vreal exponent = caille * squared(phase / (2 * PI));
    struct Phasor layer = step;
    vreal sum = 1.0;
    for (int apart = 1; apart < layers; ++apart) {
        const vreal order = decay(exponent * (log(PI * apart) + eulerGamma));
        if (allLanes(order < 1e-16)) break;
        sum += 2 * (1 - (real)apart / layers) * order * layer.re;
        layer = times(layer, step);
    }
    return sum;
}

#endif

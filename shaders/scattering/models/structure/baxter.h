// Structure factors from the direct correlation c(r), or from Baxter's factor Q(r). Distances are in diameters.
#ifndef ON_HOST

// The integral of (constant + linear r + cubic r³) r² sinc(x r) over the core, for x > 0.
DEVICE vreal coreTransform(vreal x, real constantTerm, real linearTerm, real cubicTerm) {
    struct Phasor moments[5];
    waveMoments(x, moments);
    return (constantTerm * moments[1].im + linearTerm * moments[2].im + cubicTerm * moments[4].im) / x;
}

// 1 / |1 - ∫ 12η Q(r) exp(i x r) dr|². `baxter` has the three coefficients of a polynomial that lies within the core,
// and then three numbers for each exponential: its rate z, and the factors of exp(-z r) from 0 on and of
// exp(-z (r - 1)) from 1 on.
DEVICE vreal baxterStructure(vreal qDiameter, GLOBAL const real* baxter, int exponentials) {
    const vreal x = fmax(qDiameter, (vreal)SMALLEST_X);
    struct Phasor moments[5], factor = phasor(1.0, 0.0);
    waveMoments(x, moments);
    for (int n = 0; n < 3; ++n) factor = minus(factor, scaled(moments[n], baxter[n]));
    for (int k = 1; k <= exponentials; ++k) {
        GLOBAL const real* term = baxter + 3 * k;
        factor = minus(factor, over(plus(phasor(term[1], 0.0), scaled(wave(x), term[2])), phasor(term[0], -x)));
    }
    return 1.0 / squaredModulus(factor);
}

#endif

// Functions that only isotropic models need. Series and continued fractions are fast enough there.

// atan(x) / x. Halving the angle three times leaves a tangent below 0.2.
ROUTINE vreal atanOverX(vreal x) {
    vreal shrinking = 1.0;
    for (int halving = 0; halving < 3; ++halving) shrinking = shrinking / (1.0 + sqrt(1.0 + squared(x * shrinking)));
    const vreal square = squared(x * shrinking);
    vreal series = 0.0;
    for (int n = 21; n > 0; n -= 2) series = negMulAdd(series, square, (vreal)(1.0 / n));
    return 8.0 * shrinking * series;
}

// The lower incomplete gamma function γ(a, x) over x^a, for a > 0 and x >= 0.
ROUTINE vreal scaledLowerGamma(real a, vreal x) {
    // From here on, γ is the complete gamma function to all digits.
    const real saturated = a + 9 * sqrt(a) + 36;
    const vreal within = fmin(x, (vreal)saturated);
    vreal term = 1 / a, sum = term;
    for (int n = 1; anyLane(term > 1e-17 * sum); ++n) {
        term *= within * (1 / (a + n));
        sum += term;
    }
    return sum * decay(within) * power(saturated / fmax(x, (vreal)saturated), a);
}

DEVICE vreal erfOverX(vreal x) {
    return scaledLowerGamma(0.5, x * x) * (1 / sqrt(PI));
}

// Si(x) / x for x >= 0: Taylor's series, and from 8 on the continued fraction of the exponential integral E1(i x).
ROUTINE vreal sineIntegralOverX(vreal x) {
    const vreal near = fmin(x, (vreal)8.0), far = fmax(x, (vreal)8.0);
    vreal series = 0.0;
    for (int n = 45; n > 0; n -= 2) series = 1.0 / n - series * squared(near) * (1.0 / ((n + 1) * (n + 2)));
    struct Phasor fraction = phasor(61.0, far);
    for (int n = 30; n > 0; --n) {
        fraction = minus(phasor((real)(2 * n - 1), far), over(phasor((real)(n * n), 0.0), fraction));
    }
    return choose(x < 8.0, series, (PI / 2 + over(wave(-far), fraction).im) / far);
}

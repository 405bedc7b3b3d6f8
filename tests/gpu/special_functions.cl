// Fills a plane of `count` results for each special function, in the order of tst_special_functions.cpp.
KERNEL void evaluateAll(GLOBAL const real* points, int count, GLOBAL real* planes) {
    const int first = GLOBAL_ID * LANES;
    if (first >= count) return;
    const vreal x = loadFirst(points + first, count - first);
    vreal orders[4];
    struct Phasor moments[5];
    besselOrders(x, 2, 0, 4, orders);
    waveMoments(fmax(x, (vreal)SMALLEST_X), moments);
    const vreal results[] = {sine(x),
                             cosine(x),
                             sinc(x),
                             sphereAmplitude(x),
                             discAmplitude(x),
                             orders[0],
                             orders[3],
                             power(x, 2.7),
                             debye(x),
                             chainAmplitude(x),
                             logRemainder(x),
                             atanOverX(x),
                             erfOverX(x),
                             scaledLowerGamma(1.7, x),
                             sineIntegralOverX(x),
                             moments[4].re,
                             moments[4].im,
                             pairSum(scaled(wave(x), 0.99), 37)};
    for (int k = 0; k < (int)(sizeof results / sizeof results[0]); ++k)
        storeFirst(planes + k * count + first, results[k], count - first);
}

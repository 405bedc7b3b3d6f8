// Sines, and the amplitudes of a slab and of a sphere. All are good to 1e-14 of their envelope, plus x times 1e-16.

#define PI 3.141592653589793
#define SMALLEST_X 1e-30

// With x = r + kπ, the part of sin x - x cos x that cancels for small x is a polynomial in r, so there is no branch.
struct ReducedPhase {
    vreal rest;        // r
    vreal cosine;      // cos r
    vreal difference;  // sin r - r cos r
    vint sign;         // the sign bit of (-1)^k
};

// Both polynomials are minimax fits, good to 1e-14.
DEVICE struct ReducedPhase reducePhase(vreal x) {
    const vreal shifted = mulAdd(x, 0.3183098861837907, 0x1.8p52);
    const vreal r = negMulAdd(shifted - 0x1.8p52, 3.141592653589793, x);
    const vreal r2 = r * r;

    vreal cosine = mulAdd(r2, -1.100791117624281e-11, 2.0858314381759396e-09);
    cosine = mulAdd(cosine, r2, -2.7556935317525997e-07);
    cosine = mulAdd(cosine, r2, 2.4801582868613633e-05);
    cosine = mulAdd(cosine, r2, -0.0013888888861073366);
    cosine = mulAdd(cosine, r2, 0.04166666666580922);
    cosine = mulAdd(cosine, r2, -0.4999999999998993);
    cosine = mulAdd(cosine, r2, 0.9999999999999981);

    vreal sphere = mulAdd(r2, 3.0972442500017037e-11 / 3, -5.7773904823553415e-09 / 3);
    sphere = mulAdd(sphere, r2, 7.515567658264551e-07 / 3);
    sphere = mulAdd(sphere, r2, -6.613756054435916e-05 / 3);
    sphere = mulAdd(sphere, r2, 0.0035714285691301815 / 3);
    sphere = mulAdd(sphere, r2, -0.09999999999964568 / 3);
    sphere = mulAdd(sphere, r2, 0.9999999999999911 / 3);
    const struct ReducedPhase phase = {r, cosine, sphere * (r2 * r), asInt(shifted) << 63};
    return phase;
}

DEVICE void sineAndCosine(vreal x, vreal* sineOfX, vreal* cosineOfX) {
    const struct ReducedPhase phase = reducePhase(x);
    *cosineOfX = asReal(asInt(phase.cosine) ^ phase.sign);
    *sineOfX = asReal(asInt(mulAdd(phase.rest, phase.cosine, phase.difference)) ^ phase.sign);
}

DEVICE vreal cosine(vreal x) {
    const struct ReducedPhase phase = reducePhase(x);
    return asReal(asInt(phase.cosine) ^ phase.sign);
}

// The polynomial is Taylor's, economised.
DEVICE vreal sine(vreal x) {
    const vreal shifted = mulAdd(x, 1 / PI, 0x1.8p52);
    const vreal r = negMulAdd(shifted - 0x1.8p52, PI, x);
    const vreal r2 = r * r;
    vreal sum = mulAdd(r2, -7.374352812309864e-13, 1.6048165723235446e-10);
    sum = mulAdd(sum, r2, -2.5051881872284604e-08);
    sum = mulAdd(sum, r2, 2.7557316608050606e-06);
    sum = mulAdd(sum, r2, -0.0001984126982485504);
    sum = mulAdd(sum, r2, 0.008333333333282735);
    sum = mulAdd(sum, r2, -0.16666666666666072);
    return asReal(asInt(mulAdd(sum, r2, 1.0) * r) ^ (asInt(shifted) << 63));
}

// sin x / x
DEVICE vreal sinc(vreal x) {
    x = fmax(fabs(x), (vreal)SMALLEST_X);
    return sine(x) / x;
}

// 3 (sin x - x cos x) / x³
DEVICE vreal sphereAmplitude(vreal x) {
    x = fmax(fabs(x), (vreal)SMALLEST_X);
    const vreal factor = 3.0 / (x * x * x);
    const struct ReducedPhase phase = reducePhase(x);
    return mulAdd(phase.rest - x, phase.cosine, phase.difference) * asReal(asInt(factor) ^ phase.sign);
}

// Complex amplitudes.

struct Phasor {
    vreal re, im;
};

DEVICE struct Phasor phasor(vreal re, vreal im) {
    struct Phasor result;
    result.re = re;
    result.im = im;
    return result;
}

// exp(i phase).
DEVICE struct Phasor wave(vreal phase) {
    struct Phasor result;
    sineAndCosine(phase, &result.im, &result.re);
    return result;
}

DEVICE struct Phasor plus(struct Phasor a, struct Phasor b) {
    return phasor(a.re + b.re, a.im + b.im);
}

DEVICE struct Phasor minus(struct Phasor a, struct Phasor b) {
    return phasor(a.re - b.re, a.im - b.im);
}

DEVICE struct Phasor scaled(struct Phasor a, vreal factor) {
    return phasor(a.re * factor, a.im * factor);
}

DEVICE struct Phasor times(struct Phasor a, struct Phasor b) {
    return phasor(negMulAdd(a.im, b.im, a.re * b.re), mulAdd(a.re, b.im, a.im * b.re));
}

DEVICE vreal squaredModulus(struct Phasor a) {
    return mulAdd(a.re, a.re, a.im * a.im);
}

DEVICE struct Phasor over(struct Phasor a, struct Phasor b) {
    return scaled(times(a, phasor(b.re, -b.im)), 1.0 / squaredModulus(b));
}

DEVICE struct Phasor choosePhasor(vmask mask, struct Phasor yes, struct Phasor no) {
    return phasor(choose(mask, yes.re, no.re), choose(mask, yes.im, no.im));
}

// The real part of the sum of (count - k) z^k for k below count. It doubles the count bit by bit, since the closed
// form cancels at z = 1, which is where a stack has its peaks.
ROUTINE vreal pairSum(struct Phasor z, int count) {
    struct Phasor zToN = phasor(1.0, 0.0), geometric = phasor(0.0, 0.0), sum = geometric;
    int bit = 1;
    while (bit <= count / 2) bit *= 2;
    for (int n = 0; bit > 0; bit /= 2) {
        const struct Phasor doubling = phasor(zToN.re + 1.0, zToN.im);
        sum = plus(times(sum, doubling), scaled(geometric, (real)n));
        geometric = times(geometric, doubling);
        zToN = times(zToN, zToN);
        n *= 2;
        if ((count & bit) == 0) continue;
        geometric = plus(geometric, zToN);
        sum = plus(sum, geometric);
        zToN = times(zToN, z);
        ++n;
    }
    return sum.re;
}

// The integrals of s^n exp(i x s) from 0 to 1, for n from 0 to 4 and x > 0. Their recurrence is stable upwards for
// large x, and downwards for small x.
ROUTINE void waveMoments(vreal x, struct Phasor* moments) {
    const struct Phasor end = wave(x);
    const vreal inverse = 1.0 / x;
    struct Phasor moment = phasor(1.0, 0.0);
    for (int n = 0; n <= 4; ++n) {
        const struct Phasor change = minus(end, scaled(moment, (real)max(n, 1)));
        moments[n] = moment = phasor(change.im * inverse, -change.re * inverse);
    }
    const vmask isSmall = x < 2.0;
    if (!anyLane(isSmall)) return;
    moment = phasor(0.0, 0.0);
    for (int n = 26; n > 0; --n) {
        moment = scaled(phasor(mulAdd(x, moment.im, end.re), negMulAdd(x, moment.re, end.im)), 1.0 / n);
        if (n <= 5) moments[n - 1] = choosePhasor(isSmall, moment, moments[n - 1]);
    }
}

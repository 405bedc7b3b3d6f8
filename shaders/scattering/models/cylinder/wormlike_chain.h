// The worm-like chain with excluded volume. Its numbers were fitted to simulations by Pedersen and Schurtenberger
// (1996), and the switches between its branches are those of Chen, Butler and Magid (2006), as SasView has them.
#ifndef ON_HOST

struct Chain {
    real kuhnLengths;
    real rgSquared;  // in Kuhn lengths
    bool isLong;
};

// How much of the swollen chain's power laws is mixed into Debye's function.
DEVICE vreal swollenShare(vreal qRg) {
    return 1.0 / (1.0 + decay((qRg - 1.523) * (2 / 0.1477)));
}

ROUTINE vreal swollenCoil(vreal qRg) {
    const real floryExponent = 0.585;
    const vreal y = power(fmax(qRg, (vreal)1e-6), -1 / floryExponent), share = swollenShare(qRg);
    return (1.0 - share) * debye(qRg * qRg) + share * y * (1.22 + y * (0.4288 - 1.651 * y));
}

// The intensity below the crossover to a stiff rod, at q times the Kuhn length.
ROUTINE vreal coilRegime(vreal qb, struct Chain chain, bool keepsPowerLaws) {
    const vreal x = qb * qb * chain.rgSquared, qRg = sqrt(x);
    if (!chain.isLong) return debye(x);
    vreal coil = swollenCoil(qRg);
    // At small q the power laws diverge. They are dropped wherever they make the curve rise over the next 5%.
    if (!keepsPowerLaws) coil = choose(swollenCoil(1.05 * qRg) < coil, coil, (1.0 - swollenShare(qRg)) * debye(x));
    const real stiffness = chain.kuhnLengths > 10 ? 3.06 * pow(chain.kuhnLengths, -0.44) : 1;
    return coil + stiffness / (15 * chain.kuhnLengths) * (4.0 - 11.0 * decay(x) + 7.0 * chainAmplitude(x));
}

// The rod's π / qL, and two power laws that meet the coil in value and slope.
ROUTINE vreal rodRegime(vreal qb, struct Chain chain, real crossover) {
    const real first = chain.isLong ? 4.12 : 5.36, second = chain.isLong ? 4.42 : 5.62;
    const real rod = PI / (crossover * chain.kuhnLengths), step = 1e-5;
    const vreal above = coilRegime(crossover * (1 + step), chain, true),
                below = coilRegime(crossover * (1 - step), chain, true);
    const vreal excess = 0.5 * (above + below) - rod, logSlope = (above - below) / (2 * step) + rod;
    const vreal firstPart = (second * excess + logSlope) / (second - first), ratio = crossover / qb;
    return firstPart * power(ratio, first) + (excess - firstPart) * power(ratio, second) + rod * ratio;
}

// 1 at q = 0.
ROUTINE vreal wormlikeChain(vreal q, real length, real kuhnLength) {
    const real n = length / kuhnLength;
    struct Chain chain = {n, n / 6 * pow(1 + pow(n / 3.12, 2.0) + pow(n / 8.67, 3.0), 0.176 / 3), n > 4};
    if (!chain.isLong) chain.rgSquared *= 1 - 1.5 / n * (1 - (1 + expm1(-2 * n) / (2 * n)) / n);
    const real crossover = chain.isLong ? 3.1 : fmax(1.9 / (kuhnLength * sqrt(chain.rgSquared)), 3.0);
    const vreal qb = q * kuhnLength;
    const vmask isCoil = qb <= crossover;
    vreal result = 0.0;
    if (anyLane(isCoil)) result = coilRegime(qb, chain, false);
    if (!allLanes(isCoil)) result = choose(isCoil, result, rodRegime(qb, chain, crossover));
    return result;
}

#endif

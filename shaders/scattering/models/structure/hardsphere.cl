/*
label = "Hard spheres"
about = "Spheres that only exclude each other, in the Percus-Yevick closure."
derived = ["cubic[3]", "series[12]"]
parameters = [
    {name = "radius_effective", kind = "length", default = 50, label = "Interaction radius", dispersible = false},
    {name = "volfraction", kind = "number", default = 0.2, min = 0, max = 0.74, label = "Volume fraction"},
]
*/
#ifdef ON_HOST

Extent extent(const Parameters& p) {
    return ball(p.radius_effective);
}

// The direct correlation is A + B s + C s³. `series` is that of its transform, in x².
void derive(Parameters& p) {
    const double fraction = p.radius_effective > 0 ? p.volfraction : 0;
    const double common = 24 * fraction / std::pow(1 - fraction, 4);
    p.cubic[0] = common * std::pow(1 + 2 * fraction, 2);
    p.cubic[1] = common * -6 * fraction * std::pow(1 + fraction / 2, 2);
    p.cubic[2] = p.cubic[0] * fraction / 2;
    double sincTerm = 1, n = 0;
    for (double& term : p.series) {
        term = sincTerm * (p.cubic[0] / (n + 3) + p.cubic[1] / (n + 4) + p.cubic[2] / (n + 6));
        sincTerm /= -(n + 2) * (n + 3);
        n += 2;
    }
}

#else

DEVICE vreal intensity(ParametersAt p, struct Wavevector q) {
    const vreal x = q.length * (2 * p->radius_effective), x2 = x * x;
    vreal series = 0.0, sine, cosine;
    for (int k = 11; k >= 0; --k) series = mulAdd(series, x2, p->series[k]);
    sineAndCosine(x, &sine, &cosine);
    const vreal closed = p->cubic[0] * (sine - x * cosine) * x +
                         p->cubic[1] * (2.0 * x * sine + (2.0 - x2) * cosine - 2.0) +
                         p->cubic[2] * ((4.0 * x2 - 24.0) * x * sine - ((x2 - 12.0) * x2 + 24.0) * cosine + 24.0) / x2;
    // Below 2 the closed form cancels, and the series has converged.
    return 1.0 / (1.0 + choose(x < 2.0, series, closed / (x2 * x2)));
}

#endif

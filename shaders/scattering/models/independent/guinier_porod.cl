/*
label = "Guinier-Porod"
about = """\
Hammouda's Guinier law joined smoothly to a power law. The dimension s is 0 for globules, 1 for rods and 2 for \
plates."""
parameters = [
    {name = "rg", kind = "length", default = 60, label = "Radius of gyration", dispersible = false},
    {name = "s", kind = "number", default = 1, min = 0, max = 3, label = "Dimension"},
    {name = "porod_exp", kind = "number", default = 3, min = 0, slider = [0, 5], label = "Porod exponent"},
]
*/
#ifdef ON_HOST

Extent extent(const Parameters& p) {
    return ball(p.rg);
}

#else

DEVICE vreal intensity(ParametersAt p, struct Wavevector q) {
    const real dimensions = 3 - p->s, halfExcess = (p->porod_exp - p->s) / 2;
    const vreal outline = power(q.length, -p->s);
    if (p->rg <= 0 || halfExcess <= 0) return outline;
    if (dimensions <= 0) return 0.0;
    const vreal x = squared(q.length * p->rg) / dimensions;
    return outline * choose(x < halfExcess, decay(x), exp(-halfExcess) * power(x / halfExcess, -halfExcess));
}

#endif

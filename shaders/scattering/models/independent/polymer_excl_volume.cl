/*
label = "Polymer with excluded volume"
about = """\
Benoit's chain with any fractal dimension: a Porod exponent of 5/3 if it is swollen, 2 if Gaussian, 3 if \
collapsed."""
sketch = "coil"
parameters = [
    {name = "rg", kind = "length", default = 60, label = "Radius of gyration", dispersible = false},
    {name = "porod_exp", kind = "number", default = 3, min = 0, slider = [1, 4], label = "Porod exponent"},
]
*/
#ifdef ON_HOST

bool isValid(const Parameters& p) {
    return p.porod_exp > 0;
}

Extent extent(const Parameters& p) {
    return ball(p.rg);
}

double work(const Parameters&, double) {
    return 600;
}

#else

DEVICE vreal intensity(ParametersAt p, struct Wavevector q) {
    const real dimension = p->porod_exp, twiceFlory = 2 / dimension;
    const vreal x = squared(q.length * p->rg) * ((twiceFlory + 1) * (twiceFlory + 2) / 6);
    return dimension * (scaledLowerGamma(dimension / 2, x) - scaledLowerGamma(dimension, x));
}

#endif

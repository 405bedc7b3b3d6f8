/*
label = "Unified levels"
about = """\
Beaucage's unified fit: up to six levels of structure, largest first, each a Guinier law that goes over into a \
power law."""
sketch = "aggregate"
parameters = [
    {name = "level", kind = "count", default = 1, min = 1, max = 6, label = "Number of levels"},
    {name = "rg", copies = 6, counted_by = "level", kind = "length", default = 15.8, label = "Rg of level", dispersible = false},
    {name = "power", copies = 6, counted_by = "level", kind = "number", default = 4, slider = [0, 6], label = "Exponent of level"},
    {name = "B", copies = 6, counted_by = "level", kind = "number", default = 4.5e-6, unit = "1/cm", slider = [1e-12, 1], label = "Power law's scale of level"},
    {name = "G", copies = 6, counted_by = "level", kind = "number", default = 400, unit = "1/cm", min = 0, slider = [0.01, 1e6], label = "Guinier scale of level"},
]
*/
#ifdef ON_HOST

Extent extent(const Parameters& p) {
    return ball(p.rg[0]);
}

double work(const Parameters& p, double) {
    return 400 * p.level;
}

#else

DEVICE vreal intensity(ParametersAt p, struct Wavevector q) {
    vreal sum = 0.0, cutOff = 1.0;
    // Each level's power law ends where the next smaller level begins.
    for (int level = roundedCount(p->level) - 1; level >= 0; --level) {
        const real width = p->rg[level] / sqrt(6.0);
        const vreal x = q.length * width, ratio = erfOverX(x), guinier = decay(2.0 * x * x);
        sum +=
            p->G[level] * guinier + p->B[level] * cutOff * power(squared(x * ratio) * ratio * width, p->power[level]);
        cutOff = guinier;
    }
    return sum;
}

#endif

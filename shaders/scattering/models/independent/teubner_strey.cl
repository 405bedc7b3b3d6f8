/*
label = "Teubner-Strey"
about = "A microemulsion: two phases that alternate with a period d, and lose their order over a length ξ."
sketch = "two phases"
parameters = [
    {name = "d", kind = "length", default = 100, label = "Period", dispersible = false},
    {name = "xi", kind = "length", default = 30, label = "Correlation length", dispersible = false},
    {name = "volfraction_a", kind = "number", default = 0.5, min = 0, max = 1, label = "Volume fraction of a"},
    {name = "sld_a", kind = "sld", default = 0.3, label = "SLD of phase a"},
    {name = "sld_b", kind = "sld", default = 6.3, label = "SLD of phase b"},
]
*/
#ifdef ON_HOST

bool isValid(const Parameters& p) {
    return p.d > 0;
}

Extent extent(const Parameters& p) {
    return ball(p.d / 2);
}

#else

DEVICE vreal intensity(ParametersAt p, struct Wavevector q) {
    const real contrast = p->sld_a - p->sld_b,
               variance = p->volfraction_a * (1 - p->volfraction_a) * contrast * contrast;
    const real peak = 2 * PI * p->xi / p->d;
    const vreal x = q.length * p->xi;
    return 8e-4 * PI * variance * p->xi * p->xi * p->xi / ((1.0 + squared(x - peak)) * (1.0 + squared(x + peak)));
}

#endif

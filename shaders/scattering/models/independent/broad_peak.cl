/*
label = "Broad peak"
about = """\
A Lorentzian-like peak on a power law, for disordered structures with a preferred distance. The shape exponent \
acts on both together."""
sketch = "two phases"
parameters = [
    {name = "porod_scale", kind = "number", default = 1e-5, slider = [1e-10, 1], label = "Power law's scale"},
    {name = "porod_exp", kind = "number", default = 3, slider = [0, 5], label = "Power law's exponent"},
    {name = "peak_scale", kind = "number", default = 10, slider = [0.01, 1e4], label = "Peak height"},
    {name = "correlation_length", kind = "length", default = 50, label = "Correlation length", dispersible = false},
    {name = "peak_pos", kind = "number", default = 0.1, unit = "1/Å", slider = [0.001, 1], label = "Peak position"},
    {name = "width_exp", kind = "number", default = 2, slider = [0.5, 6], label = "Width exponent"},
    {name = "shape_exp", kind = "number", default = 1, slider = [0.2, 4], label = "Shape exponent"},
]
*/
#ifndef ON_HOST

DEVICE vreal intensity(ParametersAt p, struct Wavevector q) {
    const vreal distance = fabs(q.length - p->peak_pos) * p->correlation_length;
    const vreal sum =
        powerLaw(p->porod_scale, q.length, p->porod_exp) + p->peak_scale / (1.0 + power(distance, p->width_exp));
    return p->shape_exp == 1 ? sum : power(sum, p->shape_exp);
}

#endif

/*
label = "Fractal gel"
about = """\
Shibayama's gel: a Guinier term from its dense regions, and a generalised Lorentzian from the network between \
them."""
sketch = "network"
parameters = [
    {name = "guinier_scale", kind = "number", default = 1.7, unit = "1/cm", slider = [0.01, 1e4], label = "Guinier scale"},
    {name = "lorentz_scale", kind = "number", default = 3.5, unit = "1/cm", slider = [0.01, 1e4], label = "Lorentz scale"},
    {name = "rg", kind = "length", default = 104, min = 2, label = "Radius of gyration", dispersible = false},
    {name = "fractal_dim", kind = "number", default = 2, min = 0, slider = [1, 4], label = "Fractal dimension"},
    {name = "cor_length", kind = "length", default = 16, label = "Correlation length", dispersible = false},
]
*/
#ifdef ON_HOST

Extent extent(const Parameters& p) {
    return ball(p.rg);
}

#else

DEVICE vreal intensity(ParametersAt p, struct Wavevector q) {
    const vreal network = 1.0 + (p->fractal_dim + 1) / 3 * squared(q.length * p->cor_length);
    return p->lorentz_scale * power(network, -p->fractal_dim / 2) +
           p->guinier_scale * decay(squared(q.length * p->rg) / 3.0);
}

#endif

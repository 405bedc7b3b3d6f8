/*
label = "Gauss-Lorentz gel"
about = "A gel: a Gaussian from its frozen inhomogeneities, and a Lorentzian from the motion of its chains."
sketch = "network"
parameters = [
    {name = "gauss_scale", kind = "number", default = 100, slider = [0.01, 1e4], label = "Gaussian's scale"},
    {name = "cor_length_static", kind = "length", default = 100, label = "Static length", dispersible = false},
    {name = "lorentz_scale", kind = "number", default = 50, slider = [0.01, 1e4], label = "Lorentzian's scale"},
    {name = "cor_length_dynamic", kind = "length", default = 20, label = "Dynamic length", dispersible = false},
]
*/
#ifdef ON_HOST

Extent extent(const Parameters& p) {
    return ball(p.cor_length_static);
}

#else

DEVICE vreal intensity(ParametersAt p, struct Wavevector q) {
    return p->gauss_scale * decay(0.5 * squared(q.length * p->cor_length_static)) +
           p->lorentz_scale / (1.0 + squared(q.length * p->cor_length_dynamic));
}

#endif

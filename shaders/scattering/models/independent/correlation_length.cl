/*
label = "Correlation length"
about = "A power law from clusters, and a Lorentzian with a free exponent from the chains of a polymer solution."
sketch = "blend"
parameters = [
    {name = "lorentz_scale", kind = "number", default = 10, min = 0, slider = [0.01, 1e4], label = "Lorentzian's scale"},
    {name = "porod_scale", kind = "number", default = 1e-6, min = 0, slider = [1e-10, 1], label = "Power law's scale"},
    {name = "cor_length", kind = "length", default = 50, label = "Correlation length", dispersible = false},
    {name = "porod_exp", kind = "number", default = 3, min = 0, slider = [0, 5], label = "Power law's exponent"},
    {name = "lorentz_exp", kind = "number", default = 2, min = 0, slider = [0, 5], label = "Lorentzian's exponent"},
]
*/
#ifdef ON_HOST

Extent extent(const Parameters& p) {
    return ball(p.cor_length);
}

#else

DEVICE vreal intensity(ParametersAt p, struct Wavevector q) {
    return powerLaw(p->porod_scale, q.length, p->porod_exp) +
           p->lorentz_scale / (1.0 + power(q.length * p->cor_length, p->lorentz_exp));
}

#endif

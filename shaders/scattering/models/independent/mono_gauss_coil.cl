/*
label = "Gaussian coil"
about = "Debye's function, for polymer chains of one length in a melt or a theta solvent."
radii = ["Rg", "2 Rg", "3 Rg", "√(5/3) Rg"]
sketch = "coil"
parameters = [
    {name = "i_zero", kind = "number", default = 70, unit = "1/cm", min = 0, slider = [0.01, 1e4], label = "I(0)"},
    {name = "rg", kind = "length", default = 75, label = "Radius of gyration"},
]
*/
#ifdef ON_HOST

Extent extent(const Parameters& p) {
    return ball(p.rg);
}

double effectiveRadius(const Parameters& p, int mode) {
    return p.rg * pick(mode, {1, 2, 3, std::sqrt(5.0 / 3)});
}

#else

DEVICE vreal intensity(ParametersAt p, struct Wavevector q) {
    return p->i_zero * debye(squared(q.length * p->rg));
}

#endif

/*
label = "Polydisperse Gaussian coil"
about = "Polymer chains in a melt or a theta solvent, with a Schulz-Zimm distribution of lengths."
sketch = "coil"
parameters = [
    {name = "i_zero", kind = "number", default = 70, unit = "1/cm", min = 0, slider = [0.01, 1e4], label = "I(0)"},
    {name = "rg", kind = "length", default = 75, label = "Radius of gyration", dispersible = false},
    {name = "polydispersity", kind = "number", default = 2, min = 1, slider = [1, 5], label = "Mw / Mn"},
]
*/
#ifdef ON_HOST

Extent extent(const Parameters& p) {
    return ball(p.rg);
}

#else

// 2 ((1 + u z)^(-1/u) + z - 1) / ((1 + u) z²), arranged so that it cancels neither at small z nor at small u.
DEVICE vreal intensity(ParametersAt p, struct Wavevector q) {
    const real u = p->polydispersity - 1;
    const vreal z = squared(q.length * p->rg) / (1 + 2 * u), remainder = logRemainder(u * z);
    const vreal logRatio = 1.0 - u * z * remainder;
    return p->i_zero / (1 + u) * (squared(logRatio) * debye(z * logRatio) + 2 * u * remainder);
}

#endif

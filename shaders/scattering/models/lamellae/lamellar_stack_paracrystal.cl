/*
label = "Paracrystalline stack"
about = """\
A stack of uniform sheets whose spacings vary independently, as in multilamellar vesicles. A fractional number \
of layers mixes the two whole numbers beside it."""
factors = [["thickness"], []]
sketch = "stack"
parameters = [
    {name = "thickness", kind = "length", default = 33, label = "Thickness of a sheet"},
    {name = "d_spacing", kind = "length", default = 250, label = "Spacing", dispersible = false},
    {name = "sigma_d", kind = "number", default = 0, min = 0, slider = [0, 0.5], label = "Relative spread of spacings"},
    {name = "Nlayers", kind = "number", default = 20, min = 1, max = 10000, slider = [1, 100], label = "Number of layers"},
    {name = "sld", kind = "sld", default = 1, label = "Sheet SLD"},
    {name = "sld_solvent", kind = "sld", default = 6.34, label = "Solvent SLD"},
]
*/
#ifdef ON_HOST

Extent extent(const Parameters& p) {
    return ball((p.thickness + std::floor(p.Nlayers) * p.d_spacing) / 2);
}

#else

DEVICE void intensityFactor(int factor, ParametersAt p, struct Wavevector q, vreal* terms) {
    if (factor == 0) {
        terms[0] = sheetIntensity(q.length, (p->sld - p->sld_solvent) * sinc(q.length * (p->thickness / 2)), 1);
    } else {
        const int fewer = (int)p->Nlayers;
        const vreal phase = q.length * p->d_spacing;
        terms[0] = (fewer + 1 - p->Nlayers) * stackFactor(phase, p->sigma_d, fewer) +
                   (p->Nlayers - fewer) * stackFactor(phase, p->sigma_d, fewer + 1);
    }
}

#endif

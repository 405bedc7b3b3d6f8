/*
label = "Lamella"
about = "Flat sheets of uniform scattering length density, of unlimited extent, far apart and at all orientations."
sketch = "sheet"
parameters = [
    {name = "thickness", kind = "length", default = 50, label = "Thickness"},
    {name = "sld", kind = "sld", default = 1, label = "Sheet SLD"},
    {name = "sld_solvent", kind = "sld", default = 6, label = "Solvent SLD"},
]
*/
#ifdef ON_HOST

bool isValid(const Parameters& p) {
    return p.thickness > 0;
}

Extent extent(const Parameters& p) {
    return ball(p.thickness / 2);
}

#else

DEVICE vreal intensity(ParametersAt p, struct Wavevector q) {
    return sheetIntensity(q.length, (p->sld - p->sld_solvent) * solidSlab(q.length, p->thickness), p->thickness);
}

#endif

/*
label = "Adsorbed layer"
about = "A thin layer of polymer or surfactant on large spheres that are matched to the solvent."
sketch = "micelle"
parameters = [
    {name = "second_moment", kind = "length", default = 23, label = "Second moment", dispersible = false},
    {name = "adsorbed_amount", kind = "number", default = 1.9, unit = "mg/m²", min = 0, slider = [0, 10], label = "Amount"},
    {name = "density_shell", kind = "number", default = 0.7, unit = "g/cm³", min = 0, slider = [0.1, 3], label = "Density"},
    {name = "radius", kind = "length", default = 500, label = "Particle radius", dispersible = false},
    {name = "volfraction", kind = "number", default = 0.14, min = 0, slider = [0, 1], label = "Volume fraction"},
    {name = "sld_shell", kind = "sld", default = 1.5, label = "Layer SLD"},
    {name = "sld_solvent", kind = "sld", default = 6.3, label = "Solvent SLD"},
]
*/
#ifdef ON_HOST

bool isValid(const Parameters& p) {
    return p.density_shell > 0 && p.radius > 0;
}

Extent extent(const Parameters& p) {
    return ball(p.second_moment);
}

#else

DEVICE vreal intensity(ParametersAt p, struct Wavevector q) {
    // 1 mg/m² over 1 g/cm³ is 10 Å.
    const real excess = (p->sld_shell - p->sld_solvent) * 10 * p->adsorbed_amount / p->density_shell;
    const real areaInVolume = 3 * p->volfraction / p->radius;
    return powerLaw(2e-4 * PI * areaInVolume * excess * excess, q.length, 2) *
           decay(squared(q.length * p->second_moment));
}

#endif

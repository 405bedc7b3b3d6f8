/*
label = "Polymer micelle"
about = """\
Pedersen and Gerstenberg's micelle: a spherical core with Gaussian chains on it. Their centres lie d_penetration \
× Rg outside the core."""
sketch = "micelle"
parameters = [
    {name = "radius_core", kind = "length", default = 45, label = "Core radius", dispersible = false},
    {name = "rg", kind = "length", default = 20, label = "Rg of a chain", dispersible = false},
    {name = "d_penetration", kind = "number", default = 1, slider = [0, 2], label = "Offset of the chains"},
    {name = "n_aggreg", kind = "number", default = 6, slider = [1, 1000], label = "Number of chains"},
    {name = "ndensity", kind = "number", default = 8.94, unit = "1e15/cm³", min = 0, slider = [0.01, 1000], label = "Micelles"},
    {name = "v_core", kind = "number", default = 62624, unit = "Å³", min = 0, slider = [100, 1e6], label = "Core block"},
    {name = "v_corona", kind = "number", default = 61940, unit = "Å³", min = 0, slider = [100, 1e6], label = "Corona block"},
    {name = "sld_core", kind = "sld", default = 0.34, label = "Core SLD"},
    {name = "sld_corona", kind = "sld", default = 0.8, label = "Corona SLD"},
    {name = "sld_solvent", kind = "sld", default = 6.4, label = "Solvent SLD"},
]
*/
#ifdef ON_HOST

Extent extent(const Parameters& p) {
    return ball(p.radius_core + (std::abs(p.d_penetration) + 1) * p.rg);
}

Solids solids(const Parameters& p) {
    return {{Solid::Ellipsoid, ball(p.radius_core)}, {Solid::Ellipsoid, extent(p)}};
}

#else

DEVICE vreal intensity(ParametersAt p, struct Wavevector q) {
    const real chains = p->n_aggreg, chain = p->v_corona * (p->sld_corona - p->sld_solvent);
    const vreal x = squared(q.length * p->rg);
    const vreal core = p->v_core * (p->sld_core - p->sld_solvent) * sphereAmplitude(q.length * p->radius_core);
    const vreal corona = chain * chainAmplitude(x) * sinc(q.length * (p->radius_core + p->d_penetration * p->rg));
    // 1e15 / cm³ is 1e-9 / Å³.
    return 1e-13 * p->ndensity * chains *
           (chains * squared(core + corona) + chain * chain * debye(x) - squared(corona));
}

#endif

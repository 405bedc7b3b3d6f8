/*
label = "Stacked discs"
about = """\
A stack of discs, each a core with a layer on both faces, as in clay tactoids. The spacings vary independently."""
symmetry = "axial"
extruded = true
factors = [["radius"], ["thick_core", "thick_layer"]]
parameters = [
    {name = "radius", kind = "length", default = 15, label = "Radius"},
    {name = "thick_core", kind = "length", default = 10, label = "Core thickness"},
    {name = "thick_layer", kind = "length", default = 10, label = "Layer thickness"},
    {name = "n_stacking", kind = "count", default = 1, min = 1, max = 10000, slider = [1, 30], label = "Number of discs"},
    {name = "sigma_d", kind = "number", default = 0, min = 0, slider = [0, 0.5], label = "Relative spread of spacings"},
    {name = "sld_core", kind = "sld", default = 4, label = "Core SLD"},
    {name = "sld_layer", kind = "sld", default = 0, label = "Layer SLD"},
    {name = "sld_solvent", kind = "sld", default = 5, label = "Solvent SLD"},
    {name = "theta", kind = "angle", default = 0},
    {name = "phi", kind = "angle", default = 0},
]
*/
#ifdef ON_HOST

double height(const Parameters& p) {
    return std::round(p.n_stacking) * (p.thick_core + 2 * p.thick_layer);
}

// Three deviations of the stack's height lie within it.
Extent extent(const Parameters& p) {
    return {p.radius, p.radius,
            height(p) / 2 * (1 + 3 * p.sigma_d * std::sqrt(std::round(p.n_stacking) - 1) / p.n_stacking)};
}

double volume(const Parameters& p) {
    return cylinderVolume(p.radius, height(p));
}

double work(const Parameters&, double) {
    return 100;
}

Solids solids(const Parameters& p) {
    return {{Solid::Cylinder, {p.radius, p.radius, height(p) / 2}}};
}

#else

DEVICE void intensityFactor(int factor, ParametersAt p, struct Wavevector q, vreal* terms) {
    if (factor == 0) {
        terms[0] = 1e-4 * squared(solidDisc(q.ab, p->radius));
        return;
    }
    const int discs = roundedCount(p->n_stacking);
    const real spacing = p->thick_core + 2 * p->thick_layer;
    const vreal disc = (p->sld_core - p->sld_layer) * solidSlab(q.c, p->thick_core) +
                       (p->sld_layer - p->sld_solvent) * solidSlab(q.c, spacing);
    terms[0] = (real)discs * squared(disc) * stackFactor(q.c * spacing, p->sigma_d, discs);
}

#endif

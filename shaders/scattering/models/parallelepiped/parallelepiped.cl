/*
label = "Parallelepiped"
about = "A rectangular box of uniform scattering length density. Its sides may come in any order."
symmetry = "mirrors"
extruded = true
factors = [["length_a"], ["length_b"], ["length_c"]]
radii = ["Equal excluded volume", "Equal volume", "Half of a", "Half of b", "Half of c", "Equal area of the ab face",
         "Half the ab diagonal", "Half the diagonal"]
parameters = [
    {name = "length_a", kind = "length", default = 35, label = "Side a"},
    {name = "length_b", kind = "length", default = 75, label = "Side b"},
    {name = "length_c", kind = "length", default = 400, label = "Side c"},
    {name = "sld", kind = "sld", default = 4, label = "Particle SLD"},
    {name = "sld_solvent", kind = "sld", default = 1, label = "Solvent SLD"},
    {name = "theta", kind = "angle", default = 60},
    {name = "phi", kind = "angle", default = 60},
    {name = "psi", kind = "angle", default = 60},
]
*/
#ifdef ON_HOST

Extent extent(const Parameters& p) {
    return {p.length_a / 2, p.length_b / 2, p.length_c / 2};
}

double volume(const Parameters& p) {
    return p.length_a * p.length_b * p.length_c;
}

double effectiveRadius(const Parameters& p, int mode) {
    return boxRadius(mode == 1 ? withOddAxisLast(extent(p)) : extent(p), mode);
}

Solids solids(const Parameters& p) {
    return {{Solid::Box, extent(p)}};
}

#else

DEVICE void amplitudeFactor(int factor, ParametersAt p, struct Wavevector q, vreal* terms) {
    if (factor == 0) terms[0] = (p->sld - p->sld_solvent) * solidSlab(q.a, p->length_a);
    if (factor == 1) terms[0] = solidSlab(q.b, p->length_b);
    if (factor == 2) terms[0] = solidSlab(q.c, p->length_c);
}

#endif

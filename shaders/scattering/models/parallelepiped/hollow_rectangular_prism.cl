/*
label = "Hollow rectangular prism"
about = "A closed rectangular box with solvent inside. The sides are the outer ones."
symmetry = "mirrors"
factors = [["b2a_ratio"], ["c2a_ratio"]]
terms = 2
radii = ["Equal excluded volume", "Equal volume", "Half of a", "Half of b", "Half of c", "Equal area of the ab face",
         "Half the ab diagonal", "Half the diagonal"]
parameters = [
    {name = "length_a", kind = "length", default = 35, label = "Side a"},
    {name = "b2a_ratio", kind = "ratio", default = 1, label = "Ratio b / a"},
    {name = "c2a_ratio", kind = "ratio", default = 1, label = "Ratio c / a"},
    {name = "thickness", kind = "length", default = 1, label = "Wall thickness"},
    {name = "sld", kind = "sld", default = 6.3, label = "Wall SLD"},
    {name = "sld_solvent", kind = "sld", default = 1, label = "Solvent SLD"},
    {name = "theta", kind = "angle", default = 0},
    {name = "phi", kind = "angle", default = 0},
    {name = "psi", kind = "angle", default = 0},
]
*/
#ifdef ON_HOST

Extent extent(const Parameters& p) {
    return boxFromRatios(p.length_a, p.b2a_ratio, p.c2a_ratio);
}

Extent cavity(const Parameters& p) {
    const auto [a, b, c] = extent(p);
    return {a - p.thickness, b - p.thickness, c - p.thickness};
}

double formVolume(const Parameters& p) {
    return boxVolume(extent(p));
}

double volume(const Parameters& p) {
    return formVolume(p) - boxVolume(cavity(p));
}

double effectiveRadius(const Parameters& p, int mode) {
    return boxRadius(extent(p), mode);
}

Solids solids(const Parameters& p) {
    return {{Solid::Box, cavity(p)}, {Solid::Box, extent(p)}};
}

#else

DEVICE void amplitudeFactor(int factor, ParametersAt p, struct Wavevector q, vreal* terms) {
    const real a = p->length_a, walls = 2 * p->thickness, contrast = p->sld - p->sld_solvent;
    if (factor == 0) {
        terms[0] = solidSlab(q.a, a) * solidSlab(q.b, a * p->b2a_ratio);
        terms[1] = solidSlab(q.a, a - walls) * solidSlab(q.b, a * p->b2a_ratio - walls);
    } else {
        terms[0] = contrast * solidSlab(q.c, a * p->c2a_ratio);
        terms[1] = -contrast * solidSlab(q.c, a * p->c2a_ratio - walls);
    }
}

#endif

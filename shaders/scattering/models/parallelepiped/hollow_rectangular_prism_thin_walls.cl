/*
label = "Thin-walled rectangular prism"
about = "A closed rectangular box whose walls have no thickness. The intensity is that of walls 1 Å thick."
symmetry = "mirrors"
factors = [["b2a_ratio"], ["c2a_ratio"]]
terms = 2
radii = ["Equal excluded volume", "Equal volume", "Half of a", "Half of b", "Half of c", "Equal area of the ab face",
         "Half the ab diagonal", "Half the diagonal"]
parameters = [
    {name = "length_a", kind = "length", default = 35, label = "Side a"},
    {name = "b2a_ratio", kind = "ratio", default = 1, label = "Ratio b / a"},
    {name = "c2a_ratio", kind = "ratio", default = 1, label = "Ratio c / a"},
    {name = "sld", kind = "sld", default = 6.3, label = "Wall SLD"},
    {name = "sld_solvent", kind = "sld", default = 1, label = "Solvent SLD"},
]
*/
#ifdef ON_HOST

Extent extent(const Parameters& p) {
    return boxFromRatios(p.length_a, p.b2a_ratio, p.c2a_ratio);
}

double volume(const Parameters& p) {
    const auto [a, b, c] = extent(p);
    return 8 * (a * b + b * c + c * a);
}

double effectiveRadius(const Parameters& p, int mode) {
    return boxRadius(extent(p), mode);
}

Solids solids(const Parameters& p) {
    return {{Solid::Box, extent(p)}};
}

#else

DEVICE vreal oppositeWalls(vreal q, real distance) {
    return 2.0 * cosine(q * (distance / 2));
}

DEVICE void amplitudeFactor(int factor, ParametersAt p, struct Wavevector q, vreal* terms) {
    const real a = p->length_a, b = a * p->b2a_ratio, c = a * p->c2a_ratio, contrast = p->sld - p->sld_solvent;
    if (factor == 0) {
        const vreal alongA = solidSlab(q.a, a), alongB = solidSlab(q.b, b);
        terms[0] = oppositeWalls(q.a, a) * alongB + alongA * oppositeWalls(q.b, b);
        terms[1] = alongA * alongB;
    } else {
        terms[0] = contrast * solidSlab(q.c, c);
        terms[1] = contrast * oppositeWalls(q.c, c);
    }
}

#endif

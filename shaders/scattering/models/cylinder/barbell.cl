/*
label = "Barbell"
about = "A cylinder with a spherical bell on each end. Sizes at which a bell is thinner than the rod are left out."
symmetry = "axial"
factors = [["radius", "radius_bell"], ["length"]]
terms = 2
radii = ["Equal excluded volume", "Equal volume", "Rod radius", "Half the rod", "Half the whole length"]
derived = ["offset"]
parameters = [
    {name = "radius_bell", kind = "length", default = 40, label = "Bell radius"},
    {name = "radius", kind = "length", default = 20, label = "Rod radius"},
    {name = "length", kind = "length", default = 400, label = "Rod length"},
    {name = "sld", kind = "sld", default = 4, label = "Particle SLD"},
    {name = "sld_solvent", kind = "sld", default = 1, label = "Solvent SLD"},
    {name = "theta", kind = "angle", default = 60},
    {name = "phi", kind = "angle", default = 60},
]
*/
#ifdef ON_HOST

bool isValid(const Parameters& p) {
    return p.radius_bell >= p.radius;
}

// How far a bell's centre lies beyond the end of the rod.
void derive(Parameters& p) {
    p.offset = otherLeg(p.radius_bell, p.radius);
}

Extent extent(const Parameters& p) {
    return {p.radius_bell, p.radius_bell, p.length / 2 + p.offset + p.radius_bell};
}

double volume(const Parameters& p) {
    return cappedRodVolume(p.radius, p.length, p.radius_bell, p.offset);
}

double effectiveRadius(const Parameters& p, int mode) {
    return cappedRodRadius(p.radius, p.length, extent(p), volume(p), mode);
}

double work(const Parameters& p, double q) {
    return cappedRodWork(q, p.radius_bell + p.offset);
}

Solids solids(const Parameters& p) {
    return cappedRodSolids(p.radius, p.length, p.radius_bell, p.offset);
}

#else

DEVICE void amplitudeFactor(int factor, ParametersAt p, struct Wavevector q, vreal* terms) {
    if (factor == 0) {
        cappedRodSection(q, p->sld - p->sld_solvent, p->radius, p->radius_bell, p->offset, terms);
    } else {
        cappedRodLength(q, p->length, terms);
    }
}

#endif

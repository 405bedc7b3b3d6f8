/*
label = "Cylinder"
about = "A right circular cylinder of uniform scattering length density: a rod if it is long, a disc if it is short."
symmetry = "axial"
extruded = true
factors = [["radius"], ["length"]]
radii = ["Equal excluded volume", "Equal volume", "Radius", "Half the length", "Half the smallest extent",
         "Half the largest extent", "Half the diagonal"]
parameters = [
    {name = "radius", kind = "length", default = 20, label = "Radius"},
    {name = "length", kind = "length", default = 400, label = "Length"},
    {name = "sld", kind = "sld", default = 4, label = "Particle SLD"},
    {name = "sld_solvent", kind = "sld", default = 1, label = "Solvent SLD"},
    {name = "theta", kind = "angle", default = 60},
    {name = "phi", kind = "angle", default = 60},
]
*/
#ifdef ON_HOST

Extent extent(const Parameters& p) {
    return {p.radius, p.radius, p.length / 2};
}

double volume(const Parameters& p) {
    return cylinderVolume(p.radius, p.length);
}

double effectiveRadius(const Parameters& p, int mode) {
    return cylinderRadius(p.radius, p.length, mode);
}

Solids solids(const Parameters& p) {
    return {{Solid::Cylinder, extent(p)}};
}

#else

DEVICE void amplitudeFactor(int factor, ParametersAt p, struct Wavevector q, vreal* terms) {
    terms[0] = factor == 0 ? (p->sld - p->sld_solvent) * solidDisc(q.ab, p->radius) : solidSlab(q.c, p->length);
}

#endif

/*
label = "Hollow cylinder"
about = "A tube with open ends and solvent inside."
symmetry = "axial"
extruded = true
factors = [["radius", "thickness"], ["length"]]
radii = ["Equal excluded volume", "Equal volume", "Outer radius", "Half the length", "Half the smallest extent",
         "Half the largest extent", "Half the diagonal"]
parameters = [
    {name = "radius", kind = "length", default = 20, label = "Inner radius"},
    {name = "thickness", kind = "length", default = 10, label = "Wall thickness"},
    {name = "length", kind = "length", default = 400, label = "Length"},
    {name = "sld", kind = "sld", default = 6.3, label = "Wall SLD"},
    {name = "sld_solvent", kind = "sld", default = 1, label = "Solvent SLD"},
    {name = "theta", kind = "angle", default = 90},
    {name = "phi", kind = "angle", default = 0},
]
*/
#ifdef ON_HOST

Extent extent(const Parameters& p) {
    return {p.radius + p.thickness, p.radius + p.thickness, p.length / 2};
}

double formVolume(const Parameters& p) {
    return cylinderVolume(p.radius + p.thickness, p.length);
}

double volume(const Parameters& p) {
    return formVolume(p) - cylinderVolume(p.radius, p.length);
}

double effectiveRadius(const Parameters& p, int mode) {
    return cylinderRadius(p.radius + p.thickness, p.length, mode);
}

Solids solids(const Parameters& p) {
    return {{Solid::Cylinder, {p.radius, p.radius, p.length / 2}}, {Solid::Cylinder, extent(p)}};
}

#else

DEVICE void amplitudeFactor(int factor, ParametersAt p, struct Wavevector q, vreal* terms) {
    terms[0] = factor == 0 ? solidDisc(q.ab, p->radius + p->thickness) - solidDisc(q.ab, p->radius)
                           : (p->sld - p->sld_solvent) * solidSlab(q.c, p->length);
}

#endif

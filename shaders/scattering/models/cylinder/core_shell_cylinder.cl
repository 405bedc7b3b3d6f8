/*
label = "Core-shell cylinder"
about = "A circular cylinder inside a shell of even thickness, which covers its ends too."
symmetry = "axial"
factors = [["radius"], ["length"]]
terms = 2
radii = ["Equal excluded volume", "Equal volume", "Outer radius", "Half the outer length", "Half the smallest extent",
         "Half the largest extent", "Half the diagonal"]
parameters = [
    {name = "radius", kind = "length", default = 20, label = "Core radius"},
    {name = "thickness", kind = "length", default = 20, label = "Shell thickness"},
    {name = "length", kind = "length", default = 400, label = "Core length"},
    {name = "sld_core", kind = "sld", default = 4, label = "Core SLD"},
    {name = "sld_shell", kind = "sld", default = 4, label = "Shell SLD"},
    {name = "sld_solvent", kind = "sld", default = 1, label = "Solvent SLD"},
    {name = "theta", kind = "angle", default = 60},
    {name = "phi", kind = "angle", default = 60},
]
*/
#ifdef ON_HOST

Extent extent(const Parameters& p) {
    return {p.radius + p.thickness, p.radius + p.thickness, p.length / 2 + p.thickness};
}

double volume(const Parameters& p) {
    return cylinderVolume(p.radius + p.thickness, p.length + 2 * p.thickness);
}

double effectiveRadius(const Parameters& p, int mode) {
    return cylinderRadius(p.radius + p.thickness, p.length + 2 * p.thickness, mode);
}

Solids solids(const Parameters& p) {
    return {{Solid::Cylinder, {p.radius, p.radius, p.length / 2}}, {Solid::Cylinder, extent(p)}};
}

#else

DEVICE void amplitudeFactor(int factor, ParametersAt p, struct Wavevector q, vreal* terms) {
    if (factor == 0) {
        terms[0] = (p->sld_core - p->sld_shell) * solidDisc(q.ab, p->radius);
        terms[1] = (p->sld_shell - p->sld_solvent) * solidDisc(q.ab, p->radius + p->thickness);
    } else {
        terms[0] = solidSlab(q.c, p->length);
        terms[1] = solidSlab(q.c, p->length + 2 * p->thickness);
    }
}

#endif

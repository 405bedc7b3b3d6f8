/*
label = "Vesicle"
about = "A hollow spherical shell with solvent inside. The volume fraction is that of the wall."
radii = ["Outer radius"]
parameters = [
    {name = "radius", kind = "length", default = 100, label = "Inner radius"},
    {name = "thickness", kind = "length", default = 30, label = "Wall thickness"},
    {name = "volfraction", kind = "number", default = 0.05, min = 0, max = 1, label = "Volume fraction"},
    {name = "sld", kind = "sld", default = 0.5, label = "Wall SLD"},
    {name = "sld_solvent", kind = "sld", default = 6.36, label = "Solvent SLD"},
]
*/
#ifdef ON_HOST

Extent extent(const Parameters& p) {
    return ball(p.radius + p.thickness);
}

double formVolume(const Parameters& p) {
    return sphereVolume(p.radius + p.thickness);
}

double volume(const Parameters& p) {
    return formVolume(p) - sphereVolume(p.radius);
}

double effectiveRadius(const Parameters& p, int) {
    return p.radius + p.thickness;
}

Solids solids(const Parameters& p) {
    return {{Solid::Ellipsoid, ball(p.radius)}, {Solid::Ellipsoid, extent(p)}};
}

#else

DEVICE vreal amplitude(ParametersAt p, struct Wavevector q) {
    const vreal wall = solidSphere(q.length, p->radius + p->thickness) - solidSphere(q.length, p->radius);
    return sqrt(p->volfraction) * (p->sld - p->sld_solvent) * wall;
}

#endif

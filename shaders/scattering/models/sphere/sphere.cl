/*
label = "Sphere"
about = "A sphere of uniform scattering length density."
radii = ["Radius"]
parameters = [
    {name = "radius", kind = "length", default = 50, label = "Radius"},
    {name = "sld", kind = "sld", default = 1, label = "Particle SLD"},
    {name = "sld_solvent", kind = "sld", default = 6, label = "Solvent SLD"},
]
*/
#ifdef ON_HOST

Extent extent(const Parameters& p) {
    return ball(p.radius);
}

double volume(const Parameters& p) {
    return sphereVolume(p.radius);
}

double effectiveRadius(const Parameters& p, int) {
    return p.radius;
}

Solids solids(const Parameters& p) {
    return {{Solid::Ellipsoid, extent(p)}};
}

#else

DEVICE vreal amplitude(ParametersAt p, struct Wavevector q) {
    return (p->sld - p->sld_solvent) * solidSphere(q.length, p->radius);
}

#endif

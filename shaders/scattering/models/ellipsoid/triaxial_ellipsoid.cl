/*
label = "Triaxial ellipsoid"
about = "An ellipsoid with three different radii, which may come in any order."
symmetry = "mirrors"
radii = ["Average curvature", "Equal volume", "Smallest radius", "Largest radius"]
parameters = [
    {name = "radius_equat_minor", kind = "length", default = 20, label = "Minor equatorial radius"},
    {name = "radius_equat_major", kind = "length", default = 400, label = "Major equatorial radius"},
    {name = "radius_polar", kind = "length", default = 10, label = "Polar radius"},
    {name = "sld", kind = "sld", default = 4, label = "Particle SLD"},
    {name = "sld_solvent", kind = "sld", default = 1, label = "Solvent SLD"},
    {name = "theta", kind = "angle", default = 60, min = -180, max = 180},
    {name = "phi", kind = "angle", default = 60},
    {name = "psi", kind = "angle", default = 60},
]
*/
#ifdef ON_HOST

Layers layers(const Parameters& p) {
    return {{{p.radius_equat_minor, p.radius_equat_major, p.radius_polar}, p.sld - p.sld_solvent}};
}

double effectiveRadius(const Parameters& p, int mode) {
    return ellipsoidRadius(layers(p).outer.semiAxes, mode);
}

#endif

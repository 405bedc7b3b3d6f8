/*
label = "Ellipsoid"
about = "An ellipsoid of revolution: a rod if its polar radius is the longer one, and a disc if it is the shorter."
symmetry = "axial"
radii = ["Average curvature", "Equal volume", "Smallest radius", "Largest radius"]
parameters = [
    {name = "radius_polar", kind = "length", default = 20, label = "Polar radius"},
    {name = "radius_equatorial", kind = "length", default = 400, label = "Equatorial radius"},
    {name = "sld", kind = "sld", default = 4, label = "Particle SLD"},
    {name = "sld_solvent", kind = "sld", default = 1, label = "Solvent SLD"},
    {name = "theta", kind = "angle", default = 60, min = -180, max = 180},
    {name = "phi", kind = "angle", default = 60},
]
*/
#ifdef ON_HOST

Layers layers(const Parameters& p) {
    return {{{p.radius_equatorial, p.radius_equatorial, p.radius_polar}, p.sld - p.sld_solvent}};
}

double effectiveRadius(const Parameters& p, int mode) {
    return ellipsoidRadius(layers(p).outer.semiAxes, mode);
}

#endif

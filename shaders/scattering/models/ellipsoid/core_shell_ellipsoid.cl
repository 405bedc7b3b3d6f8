/*
label = "Core-shell ellipsoid"
about = "An ellipsoid of revolution inside a shell, whose thickness may differ at the poles."
symmetry = "axial"
radii = ["Average curvature", "Equal volume", "Smallest radius", "Largest radius"]
parameters = [
    {name = "radius_equat_core", kind = "length", default = 20, label = "Equatorial core radius"},
    {name = "x_core", kind = "ratio", default = 3, label = "Core's polar to equatorial ratio"},
    {name = "thick_shell", kind = "length", default = 30, label = "Equatorial shell thickness"},
    {name = "x_polar_shell", kind = "ratio", default = 1, label = "Shell's polar to equatorial ratio"},
    {name = "sld_core", kind = "sld", default = 2, label = "Core SLD"},
    {name = "sld_shell", kind = "sld", default = 1, label = "Shell SLD"},
    {name = "sld_solvent", kind = "sld", default = 6.3, label = "Solvent SLD"},
    {name = "theta", kind = "angle", default = 0, min = -180, max = 180},
    {name = "phi", kind = "angle", default = 0},
]
*/
#ifdef ON_HOST

Layers layers(const Parameters& p) {
    const double radius = p.radius_equat_core, polar = radius * p.x_core, outer = radius + p.thick_shell;
    return {{{outer, outer, polar + p.thick_shell * p.x_polar_shell}, p.sld_shell - p.sld_solvent},
            Layer{{radius, radius, polar}, p.sld_core - p.sld_shell}};
}

double effectiveRadius(const Parameters& p, int mode) {
    return ellipsoidRadius(layers(p).outer.semiAxes, mode);
}

#endif

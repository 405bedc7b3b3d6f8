/*
label = "Multilayer vesicle"
about = "Concentric spherical shells of one material, with solvent between them and in the core."
radii = ["Outer radius"]
parameters = [
    {name = "radius", kind = "length", default = 60, label = "Core radius"},
    {name = "thick_shell", kind = "length", default = 10, label = "Thickness of a shell"},
    {name = "thick_solvent", kind = "length", default = 10, label = "Gap between shells"},
    {name = "n_shells", kind = "count", default = 2, min = 1, max = 1000, slider = [1, 20], label = "Number of shells"},
    {name = "volfraction", kind = "number", default = 0.05, min = 0, max = 1, label = "Volume fraction"},
    {name = "sld", kind = "sld", default = 0.4, label = "Shell SLD"},
    {name = "sld_solvent", kind = "sld", default = 6.4, label = "Solvent SLD"},
]
*/
#ifdef ON_HOST

double outerRadius(const Parameters& p, double shells) {
    return p.radius + shells * p.thick_shell + (shells - 1) * p.thick_solvent;
}

Extent extent(const Parameters& p) {
    return ball(outerRadius(p, std::round(p.n_shells)));
}

double volume(const Parameters& p) {
    return sphereVolume(extent(p)[0]);
}

double effectiveRadius(const Parameters& p, int) {
    return outerRadius(p, p.n_shells);
}

double work(const Parameters& p, double) {
    return 80 * p.n_shells;
}

Solids solids(const Parameters& p) {
    Solids shells{{Solid::Ellipsoid, ball(p.radius)}};
    for (int shell = 1; shell <= std::lround(p.n_shells); ++shell) {
        shells.push_back({Solid::Ellipsoid, ball(outerRadius(p, shell))});
    }
    return shells;
}

#else

DEVICE vreal amplitude(ParametersAt p, struct Wavevector q) {
    vreal sum = 0.0;
    for (int shell = 0; shell < roundedCount(p->n_shells); ++shell) {
        const real inner = p->radius + shell * (p->thick_shell + p->thick_solvent);
        sum += solidSphere(q.length, inner + p->thick_shell) - solidSphere(q.length, inner);
    }
    return sqrt(p->volfraction) * (p->sld - p->sld_solvent) * sum;
}

#endif

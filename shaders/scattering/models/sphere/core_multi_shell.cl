/*
label = "Core with many shells"
about = "A spherical core inside up to ten concentric shells, each of uniform scattering length density."
radii = ["Outer radius", "Core radius"]
parameters = [
    {name = "radius", kind = "length", default = 200, label = "Core radius"},
    {name = "sld_core", kind = "sld", default = 1, label = "Core SLD"},
    {name = "sld_solvent", kind = "sld", default = 6.4, label = "Solvent SLD"},
    {name = "n", kind = "count", default = 1, max = 10, label = "Number of shells"},
    {name = "thickness", copies = 10, counted_by = "n", kind = "length", default = 40, label = "Thickness of shell"},
    {name = "sld", copies = 10, counted_by = "n", kind = "sld", default = 1.7, label = "SLD of shell"},
]
*/
#ifdef ON_HOST

double outerRadius(const Parameters& p) {
    return std::accumulate(p.thickness, p.thickness + std::lround(p.n), p.radius);
}

Extent extent(const Parameters& p) {
    return ball(outerRadius(p));
}

double volume(const Parameters& p) {
    return sphereVolume(outerRadius(p));
}

double effectiveRadius(const Parameters& p, int mode) {
    return mode == 1 ? outerRadius(p) : p.radius;
}

double work(const Parameters& p, double) {
    return 40 * (p.n + 1);
}

Solids solids(const Parameters& p) {
    Solids shells{{Solid::Ellipsoid, ball(p.radius)}};
    for (int shell = 0; shell < std::lround(p.n); ++shell) {
        shells.push_back({Solid::Ellipsoid, ball(shells.back().extent[0] + p.thickness[shell])});
    }
    return shells;
}

#else

// Each interface scatters like a solid sphere whose contrast is the step in SLD there.
DEVICE vreal amplitude(ParametersAt p, struct Wavevector q) {
    const int shells = roundedCount(p->n);
    real radius = p->radius, inside = p->sld_core;
    vreal sum = 0.0;
    for (int shell = 0; shell <= shells; ++shell) {
        const real outside = shell < shells ? p->sld[shell] : p->sld_solvent;
        sum = mulAdd(solidSphere(q.length, radius), inside - outside, sum);
        if (shell < shells) radius += p->thickness[shell];
        inside = outside;
    }
    return sum;
}

#endif

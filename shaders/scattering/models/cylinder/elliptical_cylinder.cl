/*
label = "Elliptical cylinder"
about = "A cylinder with an elliptical section, whose minor radius lies along a."
symmetry = "mirrors"
extruded = true
factors = [["radius_minor", "axis_ratio"], ["length"]]
radii = ["Equal excluded volume", "Equal volume", "Mean semi-axis", "Smaller semi-axis", "Larger semi-axis",
         "Equal area of the section", "Half the length", "Half the smallest extent", "Half the largest extent",
         "Half the diagonal"]
parameters = [
    {name = "radius_minor", kind = "length", default = 20, label = "Minor radius"},
    {name = "axis_ratio", kind = "ratio", default = 1.5, min = 1, slider = [1, 20], label = "Major / minor radius"},
    {name = "length", kind = "length", default = 400, min = 1, label = "Length"},
    {name = "sld", kind = "sld", default = 4, label = "Particle SLD"},
    {name = "sld_solvent", kind = "sld", default = 1, label = "Solvent SLD"},
    {name = "theta", kind = "angle", default = 90},
    {name = "phi", kind = "angle", default = 0},
    {name = "psi", kind = "angle", default = 0},
]
*/
#ifdef ON_HOST

Extent extent(const Parameters& p) {
    return {p.radius_minor, p.radius_minor * p.axis_ratio, p.length / 2};
}

double volume(const Parameters& p) {
    return ellipticRodVolume(extent(p));
}

double effectiveRadius(const Parameters& p, int mode) {
    const auto [a, b, c] = extent(p);
    const double equalArea = std::sqrt(a * b);
    return pick(mode, {excludedVolumeRadius(equalArea, p.length), equalVolumeRadius(volume(p)), (a + b) / 2, a, b,
                       equalArea, c, std::min(a, c), std::max(b, c), std::hypot(b, c)});
}

Solids solids(const Parameters& p) {
    return {{Solid::Cylinder, extent(p)}};
}

#else

DEVICE void amplitudeFactor(int factor, ParametersAt p, struct Wavevector q, vreal* terms) {
    terms[0] = factor == 0 ? solidEllipse(q, p->radius_minor, p->radius_minor * p->axis_ratio)
                           : (p->sld - p->sld_solvent) * solidSlab(q.c, p->length);
}

#endif

/*
label = "Elliptical bicelle"
about = """\
A bicelle with an elliptical section. Its rim is the ellipse whose semi-axes are longer by the rim's thickness, \
and covers the edges of the faces too."""
symmetry = "mirrors"
factors = [["radius", "x_core", "thick_rim"], ["length", "thick_face"]]
terms = 2
radii = ["Equal excluded volume", "Equal volume", "Mean outer semi-axis", "Smaller outer semi-axis",
         "Larger outer semi-axis", "Half the outer length", "Half the diagonal"]
parameters = [
    {name = "radius", kind = "length", default = 30, label = "Core semi-axis a"},
    {name = "x_core", kind = "ratio", default = 3, label = "Core ratio b / a"},
    {name = "thick_rim", kind = "length", default = 8, label = "Rim thickness"},
    {name = "length", kind = "length", default = 50, label = "Core length"},
    {name = "thick_face", kind = "length", default = 14, label = "Face thickness"},
    {name = "sld_core", kind = "sld", default = 4, label = "Core SLD"},
    {name = "sld_face", kind = "sld", default = 7, label = "Face SLD"},
    {name = "sld_rim", kind = "sld", default = 1, label = "Rim SLD"},
    {name = "sld_solvent", kind = "sld", default = 6, label = "Solvent SLD"},
    {name = "theta", kind = "angle", default = 90},
    {name = "phi", kind = "angle", default = 0},
    {name = "psi", kind = "angle", default = 0},
]
*/
#ifdef ON_HOST

Extent extent(const Parameters& p) {
    return {p.radius + p.thick_rim, p.radius * p.x_core + p.thick_rim, p.length / 2 + p.thick_face};
}

double volume(const Parameters& p) {
    return ellipticRodVolume(extent(p));
}

double effectiveRadius(const Parameters& p, int mode) {
    return ellipticBicelleRadius(extent(p), volume(p), mode);
}

Solids solids(const Parameters& p) {
    return {{Solid::Cylinder, {p.radius, p.radius * p.x_core, p.length / 2}}, {Solid::Cylinder, extent(p)}};
}

#else

DEVICE void amplitudeFactor(int factor, ParametersAt p, struct Wavevector q, vreal* terms) {
    if (factor == 0) {
        terms[0] = solidEllipse(q, p->radius, p->radius * p->x_core);
        terms[1] = solidEllipse(q, p->radius + p->thick_rim, p->radius * p->x_core + p->thick_rim);
    } else {
        const vreal whole = solidSlab(q.c, p->length + 2 * p->thick_face);
        terms[0] = (p->sld_core - p->sld_face) * solidSlab(q.c, p->length) + (p->sld_face - p->sld_rim) * whole;
        terms[1] = (p->sld_rim - p->sld_solvent) * whole;
    }
}

#endif

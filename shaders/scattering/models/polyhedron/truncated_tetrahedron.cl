/*
label = "Truncated tetrahedron"
about = """\
A regular tetrahedron with a share of each edge cut off at every corner: a third gives the Archimedean solid, \
and a half an octahedron. The radius is that of the uncut solid."""
symmetry = "mirrors"
scaled_by = "radius"
sketch = "tetrahedron"
parameters = [
    {name = "radius", kind = "length", default = 100, label = "Circumradius"},
    {name = "truncation", kind = "number", default = 0, min = 0, max = 0.5, dispersible = true, label = "Truncation"},
    {name = "sld", kind = "sld", default = 126, slider = [-2, 150], label = "Particle SLD"},
    {name = "sld_solvent", kind = "sld", default = 9.4, slider = [-2, 150], label = "Solvent SLD"},
]
*/
#ifdef ON_HOST

Extent extent(const Parameters& p) {
    return ball(p.radius / std::sqrt(3.0));
}

double volume(const Parameters& p) {
    return regularTetrahedronVolume(p.radius) - 4 * regularTetrahedronVolume(p.radius * p.truncation);
}

double work(const Parameters&, double) {
    return 600;
}

#else

DEVICE vreal intensity(ParametersAt p, struct Wavevector q) {
    const real cut = p->truncation;
    vreal corners[4];
    const real volume = regularTetrahedron(q, p->radius, corners);
    struct Phasor mean = meanOverTetrahedron(corners[0], corners[1], corners[2], corners[3]);
    if (cut > 0) {
        const struct Phasor tip =
            meanOverTetrahedron(cut * corners[0], cut * corners[1], cut * corners[2], cut * corners[3]);
        for (int k = 0; k < 4; ++k)
            mean = minus(mean, times(tip, scaled(wave((1 - cut) * corners[k]), cut * cut * cut)));
    }
    return 1e-4 * squaredModulus(scaled(mean, (p->sld - p->sld_solvent) * volume));
}

#endif

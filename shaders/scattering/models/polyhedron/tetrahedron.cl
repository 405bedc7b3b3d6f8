/*
label = "Tetrahedron"
about = "A regular tetrahedron. Its radius reaches from the centre to a corner."
symmetry = "mirrors"
scaled_by = "radius"
sketch = "tetrahedron"
parameters = [
    {name = "radius", kind = "length", default = 100, label = "Circumradius"},
    {name = "sld", kind = "sld", default = 126, slider = [-2, 150], label = "Particle SLD"},
    {name = "sld_solvent", kind = "sld", default = 9.4, slider = [-2, 150], label = "Solvent SLD"},
]
*/
#ifdef ON_HOST

Extent extent(const Parameters& p) {
    return ball(p.radius / std::sqrt(3.0));
}

double volume(const Parameters& p) {
    return regularTetrahedronVolume(p.radius);
}

double work(const Parameters&, double) {
    return 250;
}

#else

DEVICE vreal intensity(ParametersAt p, struct Wavevector q) {
    vreal corners[4];
    const real volume = regularTetrahedron(q, p->radius, corners);
    return 1e-4 * squaredModulus(scaled(meanOverTetrahedron(corners[0], corners[1], corners[2], corners[3]),
                                        (p->sld - p->sld_solvent) * volume));
}

#endif

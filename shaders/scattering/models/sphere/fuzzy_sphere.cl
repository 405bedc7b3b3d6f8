/*
label = "Fuzzy sphere"
about = "A sphere whose surface is blurred by a Gaussian, as a microgel's is."
factors = [["radius"], ["fuzziness"]]
radii = ["Radius", "Radius and fuzziness"]
parameters = [
    {name = "radius", kind = "length", default = 60, label = "Radius"},
    {name = "fuzziness", kind = "length", default = 10, label = "Fuzziness"},
    {name = "sld", kind = "sld", default = 1, label = "Particle SLD"},
    {name = "sld_solvent", kind = "sld", default = 3, label = "Solvent SLD"},
]
*/
#ifdef ON_HOST

Extent extent(const Parameters& p) {
    return ball(p.radius + 3 * p.fuzziness);
}

double volume(const Parameters& p) {
    return sphereVolume(p.radius);
}

double effectiveRadius(const Parameters& p, int mode) {
    return pick(mode, {p.radius, p.radius + p.fuzziness});
}

Solids solids(const Parameters& p) {
    return {{Solid::Ellipsoid, ball(p.radius)}, {Solid::Ellipsoid, ball(p.radius + p.fuzziness)}};
}

#else

DEVICE void amplitudeFactor(int factor, ParametersAt p, struct Wavevector q, vreal* terms) {
    terms[0] = factor == 0 ? (p->sld - p->sld_solvent) * solidSphere(q.length, p->radius)
                           : decay(0.5 * squared(q.length * p->fuzziness));
}

#endif

/*
label = "Straight row of pearls"
about = "Equal spheres at even distances along a straight line."
parameters = [
    {name = "radius", kind = "length", default = 80, label = "Pearl radius", dispersible = false},
    {name = "edge_sep", kind = "length", default = 350, label = "Gap between pearls", dispersible = false},
    {name = "num_pearls", kind = "count", default = 3, min = 1, max = 10000, slider = [1, 20], label = "Number of pearls"},
    {name = "sld", kind = "sld", default = 1, label = "Pearl SLD"},
    {name = "sld_solvent", kind = "sld", default = 6.3, label = "Solvent SLD"},
]
*/
#ifdef ON_HOST

Extent extent(const Parameters& p) {
    return ball(p.radius + (std::round(p.num_pearls) - 1) * (p.radius + p.edge_sep / 2));
}

double volume(const Parameters& p) {
    return std::round(p.num_pearls) * sphereVolume(p.radius);
}

double work(const Parameters& p, double) {
    return 30 * p.num_pearls;
}

Solids solids(const Parameters& p) {
    return rowOfPearls(p.radius, p.edge_sep, p.num_pearls);
}

#else

DEVICE vreal intensity(ParametersAt p, struct Wavevector q) {
    const int pearls = roundedCount(p->num_pearls);
    const vreal phase = q.length * (p->edge_sep + 2 * p->radius);
    vreal pairs = (real)pearls;
    for (int apart = 1; apart < pearls; ++apart) pairs += (real)(2 * (pearls - apart)) * sinc(phase * (real)apart);
    return 1e-4 * pairs * squared((p->sld - p->sld_solvent) * solidSphere(q.length, p->radius));
}

#endif

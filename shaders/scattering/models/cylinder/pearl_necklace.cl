/*
label = "Pearl necklace"
about = """\
Equal spheres on thin straight strings, freely jointed at each sphere, after Schweins and Huber. Sizes at which \
a string's diameter exceeds a pearl's radius are left out."""
radii = ["Equal volume"]
parameters = [
    {name = "radius", kind = "length", default = 80, label = "Pearl radius"},
    {name = "edge_sep", kind = "length", default = 350, label = "Length of a string"},
    {name = "thick_string", kind = "length", default = 2.5, label = "Diameter of a string"},
    {name = "num_pearls", kind = "count", default = 3, min = 1, max = 10000, slider = [1, 20], label = "Number of pearls"},
    {name = "sld", kind = "sld", default = 1, label = "Pearl SLD"},
    {name = "sld_string", kind = "sld", default = 1, label = "String SLD"},
    {name = "sld_solvent", kind = "sld", default = 6.3, label = "Solvent SLD"},
]
*/
#ifdef ON_HOST

bool isValid(const Parameters& p) {
    return p.thick_string < p.radius;
}

Extent extent(const Parameters& p) {
    return ball(p.radius + (std::round(p.num_pearls) - 1) * (p.radius + p.edge_sep / 2));
}

double volume(const Parameters& p) {
    const double pearls = std::round(p.num_pearls);
    return pearls * sphereVolume(p.radius) + (pearls - 1) * cylinderVolume(p.thick_string / 2, p.edge_sep);
}

double effectiveRadius(const Parameters& p, int) {
    return equalVolumeRadius(volume(p));
}

double work(const Parameters&, double) {
    return 1500;
}

Solids solids(const Parameters& p) {
    return rowOfPearls(p.radius, p.edge_sep, p.num_pearls);
}

#else

DEVICE vreal intensity(ParametersAt p, struct Wavevector q) {
    const int pearls = roundedCount(p->num_pearls), strings = pearls - 1;
    const real length = p->edge_sep, farEnd = p->radius + length;
    const real perLength = (p->sld_string - p->sld_solvent) * PI / 4 * p->thick_string * p->thick_string;
    // Amplitudes as seen from the centre of a pearl, and the factor by which each joint weakens a correlation.
    const vreal pearl = (p->sld - p->sld_solvent) * solidSphere(q.length, p->radius);
    const vreal string = perLength * (farEnd * sineIntegralOverX(q.length * farEnd) -
                                      p->radius * sineIntegralOverX(q.length * p->radius));
    const struct Phasor joint = phasor(sinc(q.length * (farEnd + p->radius)), 0.0);
    const vreal rod = 2.0 * sineIntegralOverX(q.length * length) - squared(sinc(q.length * (length / 2)));
    return 1e-4 * (squared(pearl) * (2.0 * pairSum(joint, pearls) - (real)pearls) +
                   4.0 * pearl * string * pairSum(joint, strings) +
                   2.0 * squared(string) * pairSum(joint, max(strings - 1, 0)) +
                   strings * perLength * perLength * length * length * rod);
}

#endif

/*
label = "Truncated octahedron"
about = """\
An octahedron with its corners on the axes, and a share of each edge cut off at every corner: a half gives a \
cuboctahedron. The radii are those of the uncut solid."""
symmetry = "mirrors"
rounded = true
scaled_by = "radius_a"
sketch = "octahedron"
parameters = [
    {name = "radius_a", kind = "length", default = 400, label = "Radius along a"},
    {name = "b2a_ratio", kind = "ratio", default = 1, label = "Ratio b / a"},
    {name = "c2a_ratio", kind = "ratio", default = 1, label = "Ratio c / a"},
    {name = "truncation", kind = "number", default = 0, min = 0, max = 0.5, dispersible = true, label = "Truncation"},
    {name = "sld", kind = "sld", default = 126, slider = [-2, 150], label = "Particle SLD"},
    {name = "sld_solvent", kind = "sld", default = 9.4, slider = [-2, 150], label = "Solvent SLD"},
    {name = "theta", kind = "angle", default = 0},
    {name = "phi", kind = "angle", default = 0},
    {name = "psi", kind = "angle", default = 0},
]
*/
#ifdef ON_HOST

Extent extent(const Parameters& p) {
    return boxFromRatios(2 * p.radius_a * std::hypot(1 - p.truncation, p.truncation), p.b2a_ratio, p.c2a_ratio);
}

double volume(const Parameters& p) {
    return 4.0 / 3 * std::pow(p.radius_a, 3) * p.b2a_ratio * p.c2a_ratio * (1 - 3 * std::pow(p.truncation, 3));
}

double work(const Parameters&, double) {
    return 200;
}

#else

// The two opposite tips of the unit octahedron along x, of the given height: each is two tetrahedra.
ROUTINE vreal oppositeTips(vreal x, vreal y, vreal z, real height) {
    const vreal base = (1 - height) * x, left = base - height * y, right = base + height * y;
    return 2.0 / 3 * height * height * height *
           (meanOverTetrahedron(x, left, right, base + height * z).re +
            meanOverTetrahedron(x, left, right, base - height * z).re);
}

DEVICE vreal amplitude(ParametersAt p, struct Wavevector q) {
    const real a = p->radius_a, b = a * p->b2a_ratio, c = a * p->c2a_ratio, cut = p->truncation;
    const vreal x[3] = {fabs(q.a) * a, fabs(q.b) * b, fabs(q.c) * c};
    struct Phasor atCut[3], atFace[3];
    for (int i = 0; i < 3; ++i) {
        atCut[i] = wave(cut * x[i]);
        atFace[i] = wave((1 - cut) * x[i]);
    }
    vreal sum = 0.0, gap = 1.0;
    for (int i = 0; i < 3; ++i) {
        const int j = (i + 1) % 3, k = (i + 2) % 3;
        const vreal corners = x[i] * atCut[i].im * (atFace[j].re + atFace[k].re) +
                              atCut[i].re * (x[j] * atFace[j].im + x[k] * atFace[k].im);
        sum += 8.0 * corners / ((squared(x[i]) - squared(x[j])) * (squared(x[i]) - squared(x[k])));
        gap = fmin(gap, fabs(x[i] - x[j]));
    }
    // That sum over the corners has removable poles where two components are equal.
    const vmask isNearPole = gap < 0.01;
    if (anyLane(isNearPole)) {
        vreal pieces = oppositeTips(x[0], x[1], x[2], 1);
        for (int i = 0; i < 3 && cut > 0; ++i) pieces -= oppositeTips(x[i], x[(i + 1) % 3], x[(i + 2) % 3], cut);
        sum = choose(isNearPole, pieces, sum);
    }
    return (p->sld - p->sld_solvent) * a * b * c * sum;
}

#endif

/*
label = "Superball"
about = """\
A rounded cube, |x|^2p + |y|^2p + |z|^2p ≤ (a/2)^2p: an octahedron at p = 0.5, a sphere at 1, and a cube as p \
grows."""
symmetry = "mirrors"
rounded = true
scaled_by = "length_a"
radii = ["Radius of gyration", "Equal volume", "Half the side"]
parameters = [
    {name = "length_a", kind = "length", default = 50, label = "Side"},
    {name = "exponent_p", kind = "ratio", default = 2.5, slider = [0.3, 20], label = "Exponent p"},
    {name = "sld", kind = "sld", default = 4, label = "Particle SLD"},
    {name = "sld_solvent", kind = "sld", default = 1, label = "Solvent SLD"},
    {name = "theta", kind = "angle", default = 0},
    {name = "phi", kind = "angle", default = 0},
    {name = "psi", kind = "angle", default = 0},
]
*/
#ifdef ON_HOST

// Below this, next to nothing is left of the body.
bool isValid(const Parameters& p) {
    return p.exponent_p >= 0.05;
}

Extent extent(const Parameters& p) {
    return ball(p.length_a / 2 * std::max(std::pow(3, 0.5 - 0.5 / p.exponent_p), 1.0));
}

double volume(const Parameters& p) {
    const double inverse = 0.5 / p.exponent_p;
    return std::pow(p.length_a * std::tgamma(1 + inverse), 3) / std::tgamma(1 + 3 * inverse);
}

double effectiveRadius(const Parameters& p, int mode) {
    const double inverse = 0.5 / p.exponent_p;
    const double gyration =
        p.length_a * std::tgamma(3 * inverse) * std::sqrt(0.3 / std::tgamma(inverse) / std::tgamma(5 * inverse));
    return pick(mode, {gyration, equalVolumeRadius(volume(p)), p.length_a / 2});
}

double work(const Parameters& p, double q) {
    return 150 * std::pow(innerPoints(q * p.length_a / 2 + 4 + 2 * p.exponent_p), 2);
}

Solids solids(const Parameters& p) {
    return {{p.exponent_p > 2 ? Solid::Box : Solid::Ellipsoid, ball(p.length_a / 2)}};
}

#else

// By the divergence theorem, the amplitude is the flux of q sin(q·r) / q² through the surface. That is 48 mirror images
// of the points w (u, v, 1) with 0 <= v <= u <= 1, where the normal is (u^(m-1), v^(m-1), 1) and m = 2p.
DEVICE vreal amplitude(ParametersAt p, struct Wavevector q) {
    const real m = 2 * p->exponent_p, halfSide = p->length_a / 2;
    // u = t^grading smooths the surface's edge at u = 0.
    const real grading = ceil(3 / m);
    const vreal components[3] = {fmax(fabs(q.a), (vreal)1e-30), fabs(q.b), fabs(q.c)};
    const struct InnerRule rule = innerRule(q, q.length * (halfSide * sqrt(grading)) + (4 + m));
    vreal flux = 0.0;
    for (int i = 0; i < rule.count; ++i) {
        const real u = pow(innerNode(rule, i), grading), uToM = pow(u, m),
                   uWeight = grading * u / innerNode(rule, i) * innerWeight(rule, i);
        for (int j = 0; j <= i; ++j) {
            const real v = pow(innerNode(rule, j), grading), vToM = pow(v, m),
                       vWeight = grading * v / innerNode(rule, j) * innerWeight(rule, j);
            const real norm = 1 + uToM + vToM, w = halfSide * pow(norm, -1 / m);
            const real area = (j < i ? 1 : 0.5) * uWeight * vWeight * w * w / norm;
            const real point[3] = {w * u, w * v, w}, normal[3] = {area * uToM / u, area * vToM / v, area};
            struct Phasor waves[3][3];
            for (int axis = 0; axis < 3; ++axis) {
                for (int k = 0; k < 3; ++k) waves[axis][k] = wave(components[axis] * point[k]);
            }
            for (int axis = 0; axis < 3; ++axis) {
                const struct Phasor *second = waves[(axis + 1) % 3], *third = waves[(axis + 2) % 3];
                for (int k = 0; k < 3; ++k) {
                    const int next = (k + 1) % 3, last = (k + 2) % 3;
                    flux += components[axis] * normal[k] * waves[axis][k].im *
                            (second[next].re * third[last].re + second[last].re * third[next].re);
                }
            }
        }
    }
    return 8 * (p->sld - p->sld_solvent) * flux /
           (squared(components[0]) + squared(components[1]) + squared(components[2]));
}

#endif

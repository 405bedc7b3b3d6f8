/*
label = "Sticky hard spheres"
about = """\
Hard spheres in a narrow attractive well, to first order in its width, after Menon, Manohar and Rao. A lower \
stickiness attracts more strongly."""
derived = ["baxter[3]"]
sketch = "fluid"
parameters = [
    {name = "radius_effective", kind = "length", default = 50, label = "Interaction radius", dispersible = false},
    {name = "volfraction", kind = "number", default = 0.2, min = 0, max = 0.74, slider = [0, 0.55], label = "Volume fraction"},
    {name = "perturb", kind = "number", default = 0.05, min = 0.01, max = 0.1, label = "Relative width of the well"},
    {name = "stickiness", kind = "number", default = 0.2, slider = [0.1, 100], label = "Stickiness τ"},
]
*/
#ifdef ON_HOST

Extent extent(const Parameters& p) {
    return ball(p.radius_effective / (1 - p.perturb));
}

void derive(Parameters& p) {
    const double eta = p.volfraction / std::pow(1 - p.perturb, 3), voids = 1 - eta;
    if (voids <= 0) refuse("The spheres and their wells take up more than the whole volume: lower volfraction.");
    const double linear = p.stickiness + eta / voids, constant = (1 + eta / 2) / (voids * voids);
    const double lambda = 2 * constant / (linear + std::sqrt(linear * linear - eta / 3 * constant));
    const double mu = lambda * eta * voids;
    if (!(mu <= 1 + 2 * eta)) refuse("Spheres this sticky separate into two phases: raise stickiness.");
    const double a = (1 + 2 * eta - mu) / (voids * voids), b = (mu - 3 * eta) / (2 * voids * voids);
    p.baxter[0] = eta * (lambda - 6 * a - 12 * b);
    p.baxter[1] = 12 * eta * b;
    p.baxter[2] = 6 * eta * a;
}

#else

DEVICE vreal intensity(ParametersAt p, struct Wavevector q) {
    return baxterStructure(q.length * (2 * p->radius_effective / (1 - p->perturb)), p->baxter, 0);
}

#endif

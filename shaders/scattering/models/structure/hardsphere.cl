/*
label = "Hard spheres"
about = "Spheres that only exclude each other, in the Percus-Yevick closure."
sketch = "fluid"
parameters = [
    {name = "radius_effective", kind = "length", default = 50, label = "Interaction radius", dispersible = false},
    {name = "volfraction", kind = "number", default = 0.2, min = 0, max = 0.74, label = "Volume fraction"},
]
*/
#ifdef ON_HOST

Extent extent(const Parameters& p) {
    return ball(p.radius_effective);
}

#else

DEVICE vreal intensity(ParametersAt p, struct Wavevector q) {
    const real eta = p->radius_effective > 0 ? p->volfraction : 0, voids2 = (1 - eta) * (1 - eta);
    const real constantTerm = (1 + 2 * eta) * (1 + 2 * eta), linearTerm = -1.5 * eta * (2 + eta) * (2 + eta);
    const vreal x = fmax(q.length * (2 * p->radius_effective), (vreal)SMALLEST_X);
    return 1.0 /
           (1.0 + 24 * eta / (voids2 * voids2) * coreTransform(x, constantTerm, linearTerm, eta * constantTerm / 2));
}

#endif

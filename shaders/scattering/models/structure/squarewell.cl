/*
label = "Square well"
about = """\
Hard spheres in a shallow attractive well, in the mean spherical approximation of Sharma and Sharma. It holds \
for wells under 1.5 kT and volume fractions under 0.08."""
sketch = "fluid"
parameters = [
    {name = "radius_effective", kind = "length", default = 50, label = "Interaction radius", dispersible = false},
    {name = "volfraction", kind = "number", default = 0.04, min = 0, max = 0.08, label = "Volume fraction"},
    {name = "welldepth", kind = "number", default = 1.5, unit = "kT", min = 0, max = 1.5, label = "Depth"},
    {name = "wellwidth", kind = "number", default = 1.2, unit = "diameters", min = 1, slider = [1, 1.4], label = "Reach"},
]
*/
#ifdef ON_HOST

Extent extent(const Parameters& p) {
    return ball(p.radius_effective * p.wellwidth);
}

#else

DEVICE vreal intensity(ParametersAt p, struct Wavevector q) {
    const real eta = p->volfraction, voids2 = (1 - eta) * (1 - eta), reach = p->wellwidth;
    const real constantTerm = ((1 + 2 * eta) * (1 + 2 * eta) + eta * eta * eta * (eta - 4)) / (voids2 * voids2);
    const real linearTerm = -eta / 3 * (18 + eta * (20 + eta * (eta * eta - 12))) / (voids2 * voids2);
    const vreal x = fmax(q.length * (2 * p->radius_effective), (vreal)SMALLEST_X);
    const vreal well = p->welldepth / 3 * (reach * reach * reach * sphereAmplitude(reach * x) - sphereAmplitude(x));
    return 1.0 / (1.0 + 24 * eta * (coreTransform(x, constantTerm, linearTerm, eta * constantTerm / 2) - well));
}

#endif

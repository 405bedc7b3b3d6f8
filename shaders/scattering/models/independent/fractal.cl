/*
label = "Fractal of spheres"
about = "Teixeira's mass-fractal aggregate of uniform spheres, cut off exponentially at a correlation length."
sketch = "aggregate"
parameters = [
    {name = "radius", kind = "length", default = 5, label = "Radius of a block"},
    {name = "fractal_dim", kind = "number", default = 2, min = 0, max = 6, slider = [1, 3], label = "Fractal dimension"},
    {name = "cor_length", kind = "length", default = 100, label = "Correlation length", dispersible = false},
    {name = "volfraction", kind = "number", default = 0.05, min = 0, max = 1, label = "Volume fraction"},
    {name = "sld_block", kind = "sld", default = 2, label = "SLD of a block"},
    {name = "sld_solvent", kind = "sld", default = 6.4, label = "Solvent SLD"},
]
*/
#ifdef ON_HOST

bool isValid(const Parameters& p) {
    return p.radius > 0;
}

Extent extent(const Parameters& p) {
    return ball(p.radius);
}

double volume(const Parameters& p) {
    return sphereVolume(p.radius);
}

#else

DEVICE vreal intensity(ParametersAt p, struct Wavevector q) {
    const vreal block = (p->sld_block - p->sld_solvent) * solidSphere(q.length, p->radius);
    return 1e-4 * p->volfraction * squared(block) * aggregateFactor(q.length, p->radius, p->fractal_dim, p->cor_length);
}

#endif

/*
label = "Face-centred cubic paracrystal"
about = "Spheres on a face-centred cubic lattice whose disorder grows with distance, after Matsuoka."
symmetry = "inversion"
factors = [["radius"], []]
averages_itself = true
sketch = "lattice"
parameters = [
    {name = "radius", kind = "length", default = 40, label = "Sphere radius"},
    {name = "dnn", kind = "length", default = 220, label = "Nearest neighbour", dispersible = false},
    {name = "d_factor", kind = "number", default = 0.06, slider = [0.02, 0.3], label = "Relative disorder"},
    {name = "sld", kind = "sld", default = 4, label = "Sphere SLD"},
    {name = "sld_solvent", kind = "sld", default = 1, label = "Solvent SLD"},
    {name = "theta", kind = "angle", default = 60},
    {name = "phi", kind = "angle", default = 60},
    {name = "psi", kind = "angle", default = 60},
]
*/
#ifdef ON_HOST

bool isValid(const Parameters& p) {
    return p.dnn > 0;
}

Extent extent(const Parameters& p) {
    return ball(p.radius);
}

double volume(const Parameters& p) {
    return sphereVolume(p.radius);
}

double turnRate(const Parameters& p, double q) {
    return latticeTurnRate(q * p.dnn, p.d_factor);
}

Solids solids(const Parameters& p) {
    return rowOfPearls(p.radius, p.dnn - 2 * p.radius, 3);
}

#else

DEVICE void intensityFactor(int factor, ParametersAt p, struct Wavevector q, vreal* terms) {
    const struct Lattice lattice = {.edge = p->dnn * sqrt(2.0), .spread = p->dnn * p->d_factor, .own = 0, .other = 0.5};
    terms[0] = factor == 0 ? latticeSpheres(q.length, p->radius, p->sld - p->sld_solvent, 4, lattice)
                           : latticeFactor(q, lattice);
}

#endif

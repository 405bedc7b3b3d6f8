/*
label = "Two Yukawa terms"
about = """\
Hard spheres with a potential k₁ exp(−z₁(r − 1))/r + k₂ exp(−z₂(r − 1))/r, for r in diameters, in the mean \
spherical approximation. A positive k repels."""
derived = ["baxter[9]"]
sketch = "fluid"
parameters = [
    {name = "radius_effective", kind = "length", default = 50, label = "Interaction radius", dispersible = false},
    {name = "volfraction", kind = "number", default = 0.1, min = 0, slider = [0, 0.6], label = "Volume fraction"},
    {name = "k1", kind = "number", default = 6, unit = "kT", slider = [-10, 10], label = "First strength"},
    {name = "z1", kind = "number", default = 10, min = 0, slider = [0.1, 50], label = "First decay rate"},
    {name = "k2", kind = "number", default = -2, unit = "kT", slider = [-10, 10], label = "Second strength"},
    {name = "z2", kind = "number", default = 2, min = 0, slider = [0.1, 50], label = "Second decay rate"},
]
*/
#ifdef ON_HOST

Extent extent(const Parameters& p) {
    return ball(p.radius_effective);
}

void derive(Parameters& p) {
    constexpr double kSlowestDecay = 0.01;
    if (p.volfraction >= 1) refuse("The volume fraction must be below 1.");
    YukawaFluid<2> fluid(p.volfraction, {std::max(p.z1, kSlowestDecay), std::max(p.z2, kSlowestDecay)});
    // Repulsion comes first, since attraction alone might pass the spinodal on the way.
    if (!fluid.reach({std::max(p.k1, 0.0), std::max(p.k2, 0.0)}) || !fluid.reach({p.k1, p.k2})) {
        refuse("With this much attraction the spheres separate into two phases: raise k1 or k2.");
    }
    fluid.writeBaxter(p.baxter);
}

#else

DEVICE vreal intensity(ParametersAt p, struct Wavevector q) {
    return baxterStructure(q.length * (2 * p->radius_effective), p->baxter, 2);
}

#endif

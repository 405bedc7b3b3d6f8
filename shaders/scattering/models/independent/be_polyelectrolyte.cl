/*
label = "Polyelectrolyte"
about = "A solution of weakly charged chains, in the random phase approximation of Borue and Erukhimovich."
sketch = "blend"
parameters = [
    {name = "contrast_factor", kind = "number", default = 10, unit = "barn", slider = [0.1, 1000], label = "Contrast"},
    {name = "bjerrum_length", kind = "length", default = 7.1, label = "Bjerrum length", dispersible = false},
    {name = "virial_param", kind = "number", default = 12, unit = "Å³", slider = [-50, 50], label = "Virial parameter"},
    {name = "monomer_length", kind = "length", default = 10, label = "Monomer length", dispersible = false},
    {name = "salt_concentration", kind = "number", default = 0, unit = "mol/L", slider = [0, 1], label = "Salt"},
    {name = "ionization_degree", kind = "number", default = 0.05, min = 0, slider = [0.001, 1], label = "Ionisation"},
    {name = "polymer_concentration", kind = "number", default = 0.7, unit = "mol/L", min = 0, slider = [0.01, 5], label = "Polymer"},
]
*/
#ifdef ON_HOST

bool isValid(const Parameters& p) {
    return p.polymer_concentration > 0;
}

#else

DEVICE vreal intensity(ParametersAt p, struct Wavevector q) {
    const real perCubicAngstrom = 6.02214076e-4, monomers = p->polymer_concentration * perCubicAngstrom;
    const real ions = 2 * p->salt_concentration * perCubicAngstrom + p->ionization_degree * monomers;
    const real coupling = 4 * PI * p->bjerrum_length;
    const vreal q2 = squared(q.length), screened = q2 + coupling * ions;
    const vreal neutral = q2 * (p->monomer_length * p->monomer_length / (12 * monomers)) - p->virial_param;
    return p->contrast_factor * screened /
           (coupling * p->ionization_degree * p->ionization_degree + screened * neutral);
}

#endif

/*
label = "Mass and surface fractal"
about = """\
Hurd's mass-fractal cluster of primary particles with a fractal surface. The two dimensions add up to 6 at most."""
sketch = "aggregate"
parameters = [
    {name = "fractal_dim_mass", kind = "number", default = 1.8, min = 0, max = 6, slider = [1, 3], label = "Mass dimension"},
    {name = "fractal_dim_surf", kind = "number", default = 2.3, min = 0, max = 6, slider = [2, 3], label = "Surface dimension"},
    {name = "rg_cluster", kind = "length", default = 4000, slider = [10, 30000], label = "Rg of the cluster", dispersible = false},
    {name = "rg_primary", kind = "length", default = 86.7, label = "Rg of a primary particle", dispersible = false},
]
*/
#ifdef ON_HOST

bool isValid(const Parameters& p) {
    return p.fractal_dim_mass + p.fractal_dim_surf <= 6;
}

Extent extent(const Parameters& p) {
    return ball(p.rg_primary);
}

#else

// Fisher and Burford's form, which goes from a Guinier law to q^-dimension.
DEVICE vreal rollOff(vreal q, real rg, real dimension) {
    if (dimension <= 0) return 1.0;
    return power(1.0 + squared(q * rg) / (1.5 * dimension), -dimension / 2);
}

DEVICE vreal intensity(ParametersAt p, struct Wavevector q) {
    return rollOff(q.length, p->rg_cluster, p->fractal_dim_mass) *
           rollOff(q.length, p->rg_primary, 6 - p->fractal_dim_mass - p->fractal_dim_surf);
}

#endif

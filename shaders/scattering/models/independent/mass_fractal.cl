/*
label = "Mass fractal"
about = "Mildner and Hall's mass fractal of spheres, cut off exponentially. Its scale is arbitrary."
sketch = "aggregate"
parameters = [
    {name = "radius", kind = "length", default = 10, label = "Radius of a block", dispersible = false},
    {name = "fractal_dim_mass", kind = "number", default = 1.9, min = 1, max = 6, slider = [1, 3], label = "Dimension"},
    {name = "cutoff_length", kind = "length", default = 100, label = "Cut-off length", dispersible = false},
]
*/
#ifdef ON_HOST

Extent extent(const Parameters& p) {
    return ball(p.cutoff_length);
}

#else

DEVICE vreal intensity(ParametersAt p, struct Wavevector q) {
    return squared(sphereAmplitude(q.length * p->radius)) *
           fractalTransform(q.length, p->fractal_dim_mass, p->cutoff_length);
}

#endif

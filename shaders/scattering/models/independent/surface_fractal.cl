/*
label = "Surface fractal"
about = """\
Mildner and Hall's surface fractal of spheres, cut off exponentially. It holds only well above 1 / cut-off, and \
is 0 where it would be negative."""
sketch = "aggregate"
parameters = [
    {name = "radius", kind = "length", default = 10, label = "Radius of a block", dispersible = false},
    {name = "fractal_dim_surf", kind = "number", default = 2, min = 1, max = 3, label = "Dimension"},
    {name = "cutoff_length", kind = "length", default = 500, label = "Cut-off length", dispersible = false},
]
*/
#ifdef ON_HOST

Extent extent(const Parameters& p) {
    return ball(p.radius);
}

#else

DEVICE vreal intensity(ParametersAt p, struct Wavevector q) {
    const vreal surface = -fractalTransform(q.length, 6 - p->fractal_dim_surf, p->cutoff_length);
    return squared(sphereAmplitude(q.length * p->radius)) * fmax(surface, (vreal)0.0);
}

#endif

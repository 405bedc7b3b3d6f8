/*
label = "Guinier"
about = """\
exp(−q²Rg²/3): how any dilute particle scatters while q·Rg is below about 1.3. A negative Rg turns the slope \
over."""
parameters = [
    {name = "rg", kind = "number", default = 60, unit = "Å", slider = [1, 3000], label = "Radius of gyration"},
]
*/
#ifdef ON_HOST

Extent extent(const Parameters& p) {
    return ball(std::abs(p.rg));
}

#else

DEVICE vreal intensity(ParametersAt p, struct Wavevector q) {
    return decay(squared(q.length) * (fabs(p->rg) * p->rg / 3));
}

#endif

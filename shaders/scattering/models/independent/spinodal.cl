/*
label = "Spinodal decomposition"
about = """\
Furukawa's peak of height 1, for the late stage of phase separation. γ is 4 for a droplet mixture and 6 for a \
critical one."""
sketch = "two phases"
parameters = [
    {name = "gamma", kind = "number", default = 3, slider = [0.5, 8], label = "Exponent γ"},
    {name = "q_0", kind = "number", default = 0.1, unit = "1/Å", slider = [0.001, 1], label = "Peak position"},
]
*/
#ifdef ON_HOST

bool isValid(const Parameters& p) {
    return p.q_0 > 0;
}

#else

DEVICE vreal intensity(ParametersAt p, struct Wavevector q) {
    const vreal x = q.length / p->q_0;
    return (1 + p->gamma / 2) * x * x / (p->gamma / 2 + power(x, 2 + p->gamma));
}

#endif

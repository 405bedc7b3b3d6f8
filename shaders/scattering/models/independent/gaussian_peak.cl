/*
label = "Gaussian peak"
about = "A Gaussian peak of height 1."
parameters = [
    {name = "peak_pos", kind = "number", default = 0.05, unit = "1/Å", slider = [0.001, 1], label = "Position"},
    {name = "sigma", kind = "number", default = 0.005, unit = "1/Å", min = 0, slider = [1e-4, 0.3], label = "Standard deviation"},
]
*/
#ifdef ON_HOST

bool isValid(const Parameters& p) {
    return p.sigma > 0;
}

#else

DEVICE vreal intensity(ParametersAt p, struct Wavevector q) {
    return decay(0.5 * squared((q.length - p->peak_pos) / p->sigma));
}

#endif

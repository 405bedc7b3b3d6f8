/*
label = "Two power laws"
about = "One power law below a crossover and another above it, which meet there."
parameters = [
    {name = "coefficent_1", kind = "number", default = 1, slider = [1e-8, 100], label = "First coefficient"},
    {name = "crossover", kind = "number", default = 0.04, unit = "1/Å", min = 0, slider = [0.001, 1], label = "Crossover"},
    {name = "power_1", kind = "number", default = 1, min = 0, slider = [0, 6], label = "Exponent below"},
    {name = "power_2", kind = "number", default = 4, min = 0, slider = [0, 6], label = "Exponent above"},
]
*/
#ifdef ON_HOST

bool isValid(const Parameters& p) {
    return p.crossover > 0;
}

#else

DEVICE vreal intensity(ParametersAt p, struct Wavevector q) {
    return powerLaw(p->coefficent_1, q.length, p->power_1) *
           power(fmax(q.length / p->crossover, (vreal)1.0), p->power_1 - p->power_2);
}

#endif

/*
label = "Lorentzian peak"
about = "A Lorentzian peak of height 1."
parameters = [
    {name = "peak_pos", kind = "number", default = 0.05, unit = "1/Å", slider = [0.001, 1], label = "Position"},
    {name = "peak_hwhm", kind = "number", default = 0.005, unit = "1/Å", slider = [1e-4, 0.3], label = "Half width"},
]
*/
#ifdef ON_HOST

bool isValid(const Parameters& p) {
    return p.peak_hwhm != 0;
}

#else

DEVICE vreal intensity(ParametersAt p, struct Wavevector q) {
    return 1.0 / (1.0 + squared((q.length - p->peak_pos) / p->peak_hwhm));
}

#endif

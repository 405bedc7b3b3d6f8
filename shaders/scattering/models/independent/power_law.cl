/*
label = "Power law"
about = "1 / q^power."
parameters = [
    {name = "power", kind = "number", default = 4, slider = [0, 6], label = "Exponent"},
]
*/
#ifndef ON_HOST

DEVICE vreal intensity(ParametersAt p, struct Wavevector q) {
    return power(q.length, -p->power);
}

#endif

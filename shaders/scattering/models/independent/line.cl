/*
label = "Straight line"
about = "intercept + slope · q, for a sloping background. On a map it depends on |q| alone."
parameters = [
    {name = "intercept", kind = "number", default = 1, unit = "1/cm", slider = [-10, 10], label = "Intercept"},
    {name = "slope", kind = "number", default = 1, unit = "Å/cm", slider = [-10, 10], label = "Slope"},
]
*/
#ifndef ON_HOST

DEVICE vreal intensity(ParametersAt p, struct Wavevector q) {
    return p->intercept + p->slope * q.length;
}

#endif

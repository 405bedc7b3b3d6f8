/*
label = "Porod"
about = "1 / q⁴, from smooth and sharp interfaces. The scale is 2π Δρ² times their area in a unit of volume."
sketch = "two phases"
parameters = []
*/
#ifndef ON_HOST

DEVICE vreal intensity(ParametersAt p, struct Wavevector q) {
    (void)p;
    return 1.0 / squared(squared(q.length));
}

#endif

/*
label = "Two Lorentzians"
about = "The sum of two terms scale / (1 + (qξ)^exponent)."
sketch = "blend"
parameters = [
    {name = "lorentz_scale_1", kind = "number", default = 10, slider = [0.01, 1e4], label = "First scale"},
    {name = "lorentz_length_1", kind = "length", default = 100, label = "First length", dispersible = false},
    {name = "lorentz_exp_1", kind = "number", default = 3, slider = [0, 5], label = "First exponent"},
    {name = "lorentz_scale_2", kind = "number", default = 1, slider = [0.01, 1e4], label = "Second scale"},
    {name = "lorentz_length_2", kind = "length", default = 10, label = "Second length", dispersible = false},
    {name = "lorentz_exp_2", kind = "number", default = 2, slider = [0, 5], label = "Second exponent"},
]
*/
#ifndef ON_HOST

DEVICE vreal intensity(ParametersAt p, struct Wavevector q) {
    return p->lorentz_scale_1 / (1.0 + power(q.length * p->lorentz_length_1, p->lorentz_exp_1)) +
           p->lorentz_scale_2 / (1.0 + power(q.length * p->lorentz_length_2, p->lorentz_exp_2));
}

#endif

/*
label = "Lorentz"
about = "The Ornstein-Zernike form 1 / (1 + (qξ)²), for density fluctuations with one correlation length."
sketch = "blend"
parameters = [
    {name = "cor_length", kind = "length", default = 50, label = "Correlation length", dispersible = false},
]
*/
#ifdef ON_HOST

Extent extent(const Parameters& p) {
    return ball(p.cor_length);
}

#else

DEVICE vreal intensity(ParametersAt p, struct Wavevector q) {
    const vreal x = q.length * p->cor_length;
    return 1.0 / mulAdd(x, x, 1.0);
}

#endif

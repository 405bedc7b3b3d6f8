/*
label = "Debye-Anderson-Brumberger"
about = "ξ³ / (1 + (qξ)²)²: two phases mixed at random, with smooth interfaces and one correlation length."
sketch = "two phases"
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
    const real length = p->cor_length;
    return length * length * length / squared(1.0 + squared(q.length * length));
}

#endif

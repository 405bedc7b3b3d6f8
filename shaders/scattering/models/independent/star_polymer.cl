/*
label = "Star polymer"
about = "Benoit's star of equal Gaussian arms, joined at one point."
sketch = "star"
parameters = [
    {name = "rg_squared", kind = "number", default = 100, unit = "Å²", min = 0, slider = [1, 1e6], label = "Rg² of the star"},
    {name = "arms", kind = "count", default = 3, min = 1, max = 6, label = "Number of arms"},
]
*/
#ifdef ON_HOST

Extent extent(const Parameters& p) {
    return ball(std::sqrt(p.rg_squared));
}

#else

DEVICE vreal intensity(ParametersAt p, struct Wavevector q) {
    const real arms = roundedCount(p->arms);
    const vreal x = squared(q.length) * (p->rg_squared * arms / (3 * arms - 2));
    return (debye(x) + (arms - 1) * squared(chainAmplitude(x))) / arms;
}

#endif

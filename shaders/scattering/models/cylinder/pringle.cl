/*
label = "Pringle"
about = "A disc bent into a saddle or a bowl, whose height is r² (α + β cos 2φ), after Alexandrov and Edler."
symmetry = "axial"
factors = [["radius", "alpha", "beta"], ["thickness"]]
radii = ["Equal excluded volume", "Equal volume", "Radius"]
sketch = "saddle"
parameters = [
    {name = "radius", kind = "length", default = 60, slider = [1, 300], label = "Radius"},
    {name = "thickness", kind = "length", default = 10, label = "Thickness"},
    {name = "alpha", kind = "number", default = 0.001, slider = [-0.03, 0.03], dispersible = true, label = "Bowl α"},
    {name = "beta", kind = "number", default = 0.02, slider = [-0.03, 0.03], dispersible = true, label = "Saddle β"},
    {name = "sld", kind = "sld", default = 1, label = "Particle SLD"},
    {name = "sld_solvent", kind = "sld", default = 6.3, label = "Solvent SLD"},
]
*/
#ifdef ON_HOST

Extent extent(const Parameters& p) {
    return {p.radius, p.radius, p.thickness / 2 + p.radius * p.radius * (std::abs(p.alpha) + std::abs(p.beta))};
}

double volume(const Parameters& p) {
    return cylinderVolume(p.radius, p.thickness);
}

double effectiveRadius(const Parameters& p, int mode) {
    return cylinderRadius(p.radius, p.thickness, mode);
}

double work(const Parameters& p, double q) {
    const double height = extent(p)[2];
    return 10 * innerPoints(q * (p.radius + 2 * height)) * (q * (p.radius + height) + 20);
}

Solids solids(const Parameters& p) {
    return {{Solid::Cylinder, {p.radius, p.radius, p.thickness / 2}}};
}

#else

enum { kOrdersAtOnce = 32 };

// The intensity of the curved surface, averaged about c, is the sum over all whole n of
// |2π ∫ r exp(i α qc r²) J_n(β qc r²) J_2n(qab r) dr|².
ROUTINE vreal surfaceIntensity(ParametersAt p, struct Wavevector q) {
    const real area = p->radius * p->radius;
    const vreal across = q.ab * p->radius, bowl = q.c * (p->alpha * area), saddle = fabs(q.c * (p->beta * area));
    const vreal lastOrder = fmin(lastBesselOrder(saddle), 0.5 * lastBesselOrder(across));
    const struct InnerRule rule = innerRule(q, across + 2.0 * (fabs(bowl) + saddle) + 2.0);
    vreal total = 0.0;
    for (int first = 0; anyLane(lastOrder >= (real)first); first += kOrdersAtOnce) {
        int count = 1;
        while (count < kOrdersAtOnce && anyLane(lastOrder >= (real)(first + count))) ++count;
        struct Phasor sums[kOrdersAtOnce];
        for (int k = 0; k < count; ++k) sums[k] = phasor(0.0, 0.0);
        for (int i = 0; i < rule.count; ++i) {
            const real r = innerNode(rule, i);
            vreal alongC[kOrdersAtOnce], inPlane[kOrdersAtOnce];
            besselOrders(saddle * (r * r), 1, first, count, alongC);
            besselOrders(across * r, 2, first, count, inPlane);
            const struct Phasor ring = scaled(wave(bowl * (r * r)), 2 * PI * area * r * innerWeight(rule, i));
            for (int k = 0; k < count; ++k) sums[k] = plus(sums[k], scaled(ring, alongC[k] * inPlane[k]));
        }
        for (int k = 0; k < count; ++k) total += (first + k == 0 ? 1.0 : 2.0) * squaredModulus(sums[k]);
    }
    return total;
}

DEVICE void intensityFactor(int factor, ParametersAt p, struct Wavevector q, vreal* terms) {
    terms[0] =
        factor == 0 ? surfaceIntensity(p, q) : 1e-4 * squared((p->sld - p->sld_solvent) * solidSlab(q.c, p->thickness));
}

#endif

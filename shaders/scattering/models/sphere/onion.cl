/*
label = "Onion"
about = """\
A core inside up to ten shells. Across each, the SLD goes from its inner to its outer value as exp(A·z), for z \
from 0 to 1. A = 0 keeps the inner value throughout."""
radii = ["Outer radius"]
parameters = [
    {name = "radius_core", kind = "length", default = 200, label = "Core radius"},
    {name = "sld_core", kind = "sld", default = 1, label = "Core SLD"},
    {name = "sld_solvent", kind = "sld", default = 6.4, label = "Solvent SLD"},
    {name = "n_shells", kind = "count", default = 1, max = 10, label = "Number of shells"},
    {name = "thickness", copies = 10, counted_by = "n_shells", kind = "length", default = 40, label = "Thickness of shell"},
    {name = "sld_in", copies = 10, counted_by = "n_shells", kind = "sld", default = 1.7, label = "Inner SLD of shell"},
    {name = "sld_out", copies = 10, counted_by = "n_shells", kind = "sld", default = 2, label = "Outer SLD of shell"},
    {name = "A", copies = 10, counted_by = "n_shells", kind = "number", default = 1, min = -500, max = 500, slider = [-10, 10], label = "Decay rate in shell"},
]
*/
#ifdef ON_HOST

double outerRadius(const Parameters& p) {
    return std::accumulate(p.thickness, p.thickness + std::lround(p.n_shells), p.radius_core);
}

Extent extent(const Parameters& p) {
    return ball(outerRadius(p));
}

double volume(const Parameters& p) {
    return sphereVolume(outerRadius(p));
}

double effectiveRadius(const Parameters& p, int) {
    return outerRadius(p);
}

double work(const Parameters& p, double q) {
    return 40 + 40 * p.n_shells * innerPoints(q * (outerRadius(p) - p.radius_core) / std::max(p.n_shells, 1.0));
}

Solids solids(const Parameters& p) {
    return concentricSpheres(p.radius_core, p.thickness, p.n_shells);
}

#else

// The shells are integrated by rule, since their closed form cancels where both A and q are small.
DEVICE vreal amplitude(ParametersAt p, struct Wavevector q) {
    vreal sum = (p->sld_core - p->sld_solvent) * solidSphere(q.length, p->radius_core);
    real inner = p->radius_core;
    for (int shell = 0; shell < roundedCount(p->n_shells); ++shell) {
        const real thickness = p->thickness[shell], rate = p->A[shell];
        const real rise = rate == 0 ? 0 : (p->sld_out[shell] - p->sld_in[shell]) / expm1(rate);
        const struct InnerRule rule = innerRule(q, q.length * thickness + (fabs(rate) + 1));
        for (int i = 0; i < rule.count; ++i) {
            const real z = innerNode(rule, i), radius = inner + z * thickness;
            const real contrast = p->sld_in[shell] + rise * expm1(rate * z) - p->sld_solvent;
            sum += 4 * PI * radius * radius * thickness * innerWeight(rule, i) * contrast * sinc(q.length * radius);
        }
        inner += thickness;
    }
    return sum;
}

#endif

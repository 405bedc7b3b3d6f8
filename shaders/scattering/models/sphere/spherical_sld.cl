/*
label = "Sphere with graded interfaces"
about = """\
Up to ten uniform layers, the core first, each followed by an interface of a chosen profile. An interface is \
drawn as straight steps."""
radii = ["Outer radius"]
parameters = [
    {name = "n_shells", kind = "count", default = 1, min = 1, max = 10, label = "Number of layers"},
    {name = "n_steps", kind = "count", default = 35, min = 1, max = 1000, slider = [1, 100], label = "Steps in an interface"},
    {name = "sld_solvent", kind = "sld", default = 1, label = "Solvent SLD"},
    {name = "thickness", copies = 10, counted_by = "n_shells", kind = "length", default = 100, label = "Thickness of layer"},
    {name = "sld", copies = 10, counted_by = "n_shells", kind = "sld", default = 4.06, label = "SLD of layer"},
    {name = "interface", copies = 10, counted_by = "n_shells", kind = "length", default = 50, label = "Width of interface"},
    {name = "shape", copies = 10, counted_by = "n_shells", kind = "choice", default = 0, label = "Profile of interface", choices = [
        "erf(νz)", "z^ν", "1 − (1 − z)^ν", "exp(−νz)", "exp(νz)", "Boucher"]},
    {name = "nu", copies = 10, counted_by = "n_shells", kind = "number", default = 2.5, min = 1, max = 500, slider = [1, 20], label = "ν of interface"},
]
*/
#ifdef ON_HOST

void derive(Parameters& p) {
    constexpr int kBoucher = 5;
    for (int layer = 0; layer < std::lround(p.n_shells); ++layer) {
        if (p.shape[layer] == kBoucher && p.nu[layer] <= 4) refuse("Boucher's profile needs a nu above 4.");
    }
}

Solids solids(const Parameters& p) {
    std::array<double, 10> widths{};
    std::ranges::transform(p.thickness, p.interface, widths.begin(), std::plus());
    return concentricSpheres(widths[0], widths.data() + 1, p.n_shells - 1);
}

Extent extent(const Parameters& p) {
    return solids(p).back().extent;
}

double volume(const Parameters& p) {
    return sphereVolume(extent(p)[0]);
}

double effectiveRadius(const Parameters& p, int) {
    return extent(p)[0];
}

double work(const Parameters& p, double) {
    return 60 * p.n_shells * (p.n_steps + 1);
}

#else

// Rises from 0 to 1 with z.
ROUTINE real profile(int shape, real nu, real z) {
    switch (shape) {
        case 0:
            return (1 + erf(nu * (2 * z - 1) / sqrt(2.0)) / erf(nu / sqrt(2.0))) / 2;
        case 1:
            return pow(z, nu);
        case 2:
            return 1 - pow(1 - z, nu);
        case 3:
            return expm1(-nu * z) / expm1(-nu);
        case 4:
            return expm1(nu * z) / expm1(nu);
        default:
            return 1 - pow(1 - z * z, nu / 2 - 2);
    }
}

// The amplitude of a density that falls with a slope of 1 to 0 at the radius. Each bend of the profile adds one.
DEVICE vreal radialRamp(vreal q, real radius) {
    const vreal x = q * (radius / 2);
    return PI / 3 * radius * radius * radius * radius * sinc(x) * sphereAmplitude(x);
}

DEVICE vreal amplitude(ParametersAt p, struct Wavevector q) {
    const int layers = roundedCount(p->n_shells), steps = roundedCount(p->n_steps);
    vreal sum = 0.0;
    real radius = 0;
    for (int layer = 0; layer < layers; ++layer) {
        const real width = p->interface[layer],
                   rise = (layer + 1 < layers ? p->sld[layer + 1] : p->sld_solvent) - p->sld[layer];
        radius += p->thickness[layer];
        // The ramps of so thin an interface would cancel.
        const bool isSharp = width <= 1e-5 * radius;
        if (isSharp) sum -= rise * solidSphere(q.length, radius + width / 2);
        real height = 0, slope = 0;
        for (int step = 0; step <= steps && !isSharp; ++step) {
            const real nextHeight =
                step < steps ? profile((int)p->shape[layer], p->nu[layer], (real)(step + 1) / steps) : 1;
            const real nextSlope = rise * (nextHeight - height) * steps / width;
            sum += (nextSlope - slope) * radialRamp(q.length, radius + width * step / steps);
            height = nextHeight;
            slope = nextSlope;
        }
        radius += width;
    }
    return sum;
}

#endif

/*
label = "Charged spheres"
about = """\
Spheres with a screened Coulomb repulsion, in the rescaled mean spherical approximation of Hayter, Penfold and \
Hansen. Counter-ions and salt are monovalent."""
derived = ["diameter", "baxter[6]"]
sketch = "fluid"
parameters = [
    {name = "radius_effective", kind = "length", default = 20.75, label = "Interaction radius", dispersible = false},
    {name = "volfraction", kind = "number", default = 0.0192, min = 0, max = 0.74, label = "Volume fraction"},
    {name = "charge", kind = "number", default = 19, unit = "e", min = 1e-6, max = 200, slider = [0.5, 200], label = "Charge"},
    {name = "temperature", kind = "number", default = 318.16, unit = "K", min = 0, max = 450, slider = [250, 450], label = "Temperature"},
    {name = "concentration_salt", kind = "number", default = 0, unit = "mol/L", min = 0, slider = [0, 0.5], label = "Salt"},
    {name = "dielectconst", kind = "number", default = 71.08, slider = [2, 100], label = "Relative permittivity"},
]
*/
#ifdef ON_HOST

Extent extent(const Parameters& p) {
    return ball(p.radius_effective);
}

// The same potential about a core that is `swelling` times as wide.
YukawaFluid<1> swollenFluid(double fraction, double screening, double contactPotential, double swelling) {
    YukawaFluid<1> fluid(fraction * swelling * swelling * swelling, {screening * swelling});
    if (!fluid.reach({contactPotential * std::exp(screening * (1 - swelling)) / swelling})) {
        refuse("The mean spherical approximation has no solution for these charged spheres.");
    }
    return fluid;
}

void derive(Parameters& p) {
    constexpr double kBjerrumKelvin = 167100.947;  // e² / (4π ε0 k), in Å K
    constexpr double kMolar = 6.02214076e-4;       // in 1 / Å³
    if (p.temperature <= 0 || p.dielectconst <= 0) refuse("Temperature and permittivity must be above 0.");
    p.diameter = 2 * p.radius_effective;
    std::ranges::fill(p.baxter, 0);
    if (p.volfraction == 0 || p.diameter == 0) return;

    const double bjerrum = kBjerrumKelvin / (p.dielectconst * p.temperature);
    const double ions = p.charge * p.volfraction / sphereVolume(p.radius_effective) + 2 * kMolar * p.concentration_salt;
    const double screening = p.diameter * std::sqrt(4 * kPi * bjerrum * ions);
    const double contactPotential = std::pow(p.charge / (1 + screening / 2), 2) * bjerrum / p.diameter;
    const auto fluid = [&](double swelling) {
        return swollenFluid(p.volfraction, screening, contactPotential, swelling);
    };

    // Strong repulsion gives a negative g(r) at contact. The core then swells until that is 0.
    constexpr double kDensest = 0.9;
    const double swelling =
        firstZero([&](double trial) { return fluid(trial).contactValue(); }, 1, std::cbrt(kDensest / p.volfraction));
    p.diameter *= swelling;
    fluid(swelling).writeBaxter(p.baxter);
}

#else

DEVICE vreal intensity(ParametersAt p, struct Wavevector q) {
    return baxterStructure(q.length * p->diameter, p->baxter, 1);
}

#endif

// Rows, stacks and nests of simple solids.
#ifdef ON_HOST

inline Solids concentricSpheres(double core, const double* thicknesses, double count) {
    Solids spheres{{Solid::Ellipsoid, {core, core, core}}};
    for (int shell = 0; shell < std::lround(count); ++shell) {
        const double radius = spheres.back().extent[0] + thicknesses[shell];
        spheres.push_back({Solid::Ellipsoid, {radius, radius, radius}});
    }
    return spheres;
}

inline Solids rowOfPearls(double radius, double gap, double count) {
    constexpr long kMostDrawn = 20;
    const int drawn = int(std::min(std::lround(count), kMostDrawn));
    Solids pearls;
    pearls.reserve(drawn);
    for (int pearl = 0; pearl < drawn; ++pearl) {
        pearls.push_back(
            {Solid::Ellipsoid, {radius, radius, radius}, (pearl - (drawn - 1) / 2.0) * (2 * radius + gap)});
    }
    return pearls;
}

#else

// The structure factor of a stack whose spacings are independent and Gaussian, with a relative deviation of `spread`.
DEVICE vreal stackFactor(vreal phase, real spread, int count) {
    return 2.0 / count * pairSum(scaled(wave(phase), decay(0.5 * squared(phase * spread))), count) - 1.0;
}

#endif

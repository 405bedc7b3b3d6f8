// Rods with an elliptical section, given by their half-extents.
#ifdef ON_HOST

inline double ellipticRodVolume(const Extent& half) {
    return 2 * kPi * half[0] * half[1] * half[2];
}

inline double ellipticBicelleRadius(const Extent& half, double volume, int mode) {
    const auto [a, b, c] = half;
    return pick(mode, {excludedVolumeRadius(std::sqrt(a * b), 2 * c), equalVolumeRadius(volume), (a + b) / 2,
                       std::min(a, b), std::max(a, b), c, std::hypot(std::max(a, b), c)});
}

#else

DEVICE vreal solidEllipse(struct Wavevector q, real a, real b) {
    return (PI * a * b) * discAmplitude(sqrt(squared(q.a * a) + squared(q.b * b)));
}

#endif

#ifdef ON_HOST

/// The sphere with the second virial coefficient of the nearest spheroid (Isihara, J. Chem. Phys. 18, 1446).
inline double curvatureRadius(const Extent& semiAxes) {
    const auto [first, second, polar] = withOddAxisLast(semiAxes);
    const double equatorial = std::sqrt(first * second);
    if (polar * equatorial == 0) return 0;
    const double ratio = std::min(polar, equatorial) / std::max(polar, equatorial);
    const double eccentricity = std::sqrt((1 - ratio) * (1 + ratio));
    if (eccentricity == 0) return polar;
    const double area = 1 + std::asin(eccentricity) / (eccentricity * ratio);
    const double curvature = 1 + ratio * ratio * std::asinh(eccentricity / ratio) / eccentricity;
    return std::cbrt(2 * (0.75 * area * curvature + 1) * polar * equatorial * equatorial) / 2;
}

inline double ellipsoidRadius(const Extent& semiAxes, int mode) {
    if (mode == 1) return curvatureRadius(semiAxes);
    if (mode == 2) return std::cbrt(semiAxes[0] * semiAxes[1] * semiAxes[2]);
    return mode == 3 ? std::ranges::min(semiAxes) : std::ranges::max(semiAxes);
}

#endif

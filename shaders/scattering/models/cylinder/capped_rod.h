// A rod with part of a sphere on each end. The sphere's centre lies `offset` beyond the rod's end.
#ifdef ON_HOST

inline double otherLeg(double hypotenuse, double leg) {
    return std::sqrt(std::max((hypotenuse - leg) * (hypotenuse + leg), 0.0));
}

inline double cappedRodVolume(double radius, double length, double capRadius, double offset) {
    const double height = capRadius + offset;
    return cylinderVolume(radius, length) + 2 * kPi * height * height * (capRadius - height / 3);
}

inline double cappedRodRadius(double radius, double length, const Extent& whole, double volume, int mode) {
    return pick(
        mode, {excludedVolumeRadius(whole[0], 2 * whole[2]), equalVolumeRadius(volume), radius, length / 2, whole[2]});
}

inline double cappedRodWork(double q, double height) {
    return 45 * innerPoints(q * height);
}

inline Solids cappedRodSolids(double radius, double length, double capRadius, double offset) {
    if (offset < 0) {
        const Extent cap{radius, radius, capRadius + offset};
        return {{Solid::Ellipsoid, cap, -length / 2},
                {Solid::Cylinder, {radius, radius, length / 2}},
                {Solid::Ellipsoid, cap, length / 2}};
    }
    return {{Solid::Ellipsoid, ball(capRadius), -length / 2 - offset},
            {Solid::Cylinder, {radius, radius, length / 2}},
            {Solid::Ellipsoid, ball(capRadius), length / 2 + offset}};
}

#else

// A slice of a cap at z beyond the rod's end has the phase qc (L/2 + z). Splitting its cosine leaves two terms, in
// which the length is a factor of its own: sin(qc L/2) / qc, and cos(qc L/2).
DEVICE void cappedRodLength(struct Wavevector q, real length, vreal* terms) {
    const vreal phase = fmax(fabs(q.c) * (length / 2), (vreal)SMALLEST_X);
    vreal sine;
    sineAndCosine(phase, &sine, terms + 1);
    terms[0] = sine / phase * length;
}

DEVICE void cappedRodSection(struct Wavevector q, real contrast, real radius, real capRadius, real offset,
                             vreal* terms) {
    const real height = capRadius + offset;
    // Near its pole, a cap's slices widen faster than they rise.
    const struct InnerRule rule = innerRule(q, q.length * sqrt(2 * capRadius * height));
    vreal sines = 0.0, cosines = 0.0;
    for (int i = 0; i < rule.count; ++i) {
        const real z = height * innerNode(rule, i), belowPole = height - z;
        const vreal slice = solidDisc(q.ab, sqrt(belowPole * (2 * capRadius - belowPole))) * innerWeight(rule, i);
        vreal sine, cosine;
        sineAndCosine(q.c * z, &sine, &cosine);
        sines = mulAdd(slice, sine, sines);
        cosines = mulAdd(slice, cosine, cosines);
    }
    terms[0] = contrast * (solidDisc(q.ab, radius) - height * q.c * sines);
    terms[1] = 2 * contrast * height * cosines;
}

#endif

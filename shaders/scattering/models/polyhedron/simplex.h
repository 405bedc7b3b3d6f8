// The mean of exp(i q·r) over a simplex, given the phases q·r at its corners, is a divided difference of the wave.
#ifdef ON_HOST

inline double regularTetrahedronVolume(double circumradius) {
    return 8.0 / 3 * std::pow(circumradius / std::sqrt(3.0), 3);
}

#else

// Sets the phases at the corners, which are every other corner of a cube, and returns the volume.
DEVICE real regularTetrahedron(struct Wavevector q, real circumradius, vreal* phases) {
    const real halfEdge = circumradius / sqrt(3.0);
    phases[0] = halfEdge * (q.a + q.b + q.c);
    phases[1] = halfEdge * (q.a - q.b - q.c);
    phases[2] = halfEdge * (q.b - q.a - q.c);
    phases[3] = halfEdge * (q.c - q.a - q.b);
    return 8.0 / 3 * halfEdge * halfEdge * halfEdge;
}

// For phases so close that differences would cancel: Taylor's series about the first, whose terms are the complete
// symmetric polynomials of the others.
ROUTINE struct Phasor meanOverSmallSimplex(const vreal* phases, int dimension) {
    enum { kTerms = 9 };
    vreal symmetric[kTerms];
    for (int degree = 0; degree < kTerms; ++degree) symmetric[degree] = degree == 0 ? 1.0 : 0.0;
    for (int corner = 1; corner <= dimension; ++corner) {
        for (int degree = 1; degree < kTerms; ++degree)
            symmetric[degree] += (phases[corner] - phases[0]) * symmetric[degree - 1];
    }
    struct Phasor sum = phasor(0.0, 0.0);
    for (int degree = kTerms - 1; degree >= 0; --degree) {
        const real factor = 1.0 / (dimension + degree + 1);
        sum = phasor(symmetric[degree] - factor * sum.im, factor * sum.re);
    }
    return times(wave(phases[0]), sum);
}

DEVICE void sortPair(vreal* low, vreal* high) {
    const vreal least = fmin(*low, *high);
    *high = fmax(*low, *high);
    *low = least;
}

ROUTINE struct Phasor meanOverTetrahedron(vreal first, vreal second, vreal third, vreal fourth) {
    // Once sorted, each difference is divided by the widest gap among its corners.
    vreal phases[4] = {first, second, third, fourth};
    sortPair(phases + 0, phases + 1);
    sortPair(phases + 2, phases + 3);
    sortPair(phases + 0, phases + 2);
    sortPair(phases + 1, phases + 3);
    sortPair(phases + 1, phases + 2);
    struct Phasor means[3];
    for (int i = 0; i < 3; ++i) {
        means[i] = scaled(wave(0.5 * (phases[i] + phases[i + 1])), sinc(0.5 * (phases[i + 1] - phases[i])));
    }
    for (int dimension = 2; dimension <= 3; ++dimension) {
        for (int i = 0; i + dimension <= 3; ++i) {
            const vreal span = phases[i + dimension] - phases[i];
            const struct Phasor change = scaled(minus(means[i + 1], means[i]), (real)dimension / span);
            means[i] = phasor(change.im, -change.re);
            const vmask isSmall = span < 0.05;
            if (anyLane(isSmall))
                means[i] = choosePhasor(isSmall, meanOverSmallSimplex(phases + i, dimension), means[i]);
        }
    }
    return means[0];
}

#endif

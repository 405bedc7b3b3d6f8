// Along any direction a solid ellipsoid scatters like a sphere. So all sizes together scatter like a mixture of spheres
// on a grid of radii, whatever q is.

// Each lane has a direction and a mixture of its own, so that one addition need not wait for the one before.
DEVICE void spreadSizes(const vreal* direction, int count, GLOBAL const real* RESTRICT sizes, struct SizeTerms terms,
                        struct EvenNodes radii, int taps, GLOBAL real* RESTRICT mixtures, vreal* lowest,
                        vreal* highest) {
    enum { BATCH = LANES == 1 ? 1 : 8 };
    for (int begin = 0; begin < terms.count; begin += BATCH) {
        const int batch = min((int)BATCH, terms.count - begin);
        struct Stencils stencils[BATCH];
        for (int i = 0; i < batch; ++i) {
            GLOBAL const real* fields = sizes + begin + i;
            vreal square = direction[0] * fields[0];
            square = mulAdd(direction[1], fields[terms.stride], square);
            square = mulAdd(direction[2], fields[2 * terms.stride], square);
            const vreal position = (sqrt(square) - radii.start) * (1 / radii.step);
            *lowest = fmin(*lowest, position);
            *highest = fmax(*highest, position);
            const real strength = fields[3 * terms.stride];
            locateStencils(stencils + i, position, radii.count, taps,
                           direction[3] * (terms.power == 2 ? strength * strength : strength));
        }
        for (int i = 0; i < batch; ++i) {
            for (int lane = 0; lane < count; ++lane) {
                vreal weights[MOST_TAPS / LANES];
                stencilWeights(stencils + i, lane, taps, weights);
                GLOBAL real* target = mixtures + lane * radii.count + stencils[i].first[lane];
                UNROLL for (int part = 0; part < taps / LANES; ++part) {
                    storeLanes(target + part * LANES, loadLanes(target + part * LANES) + weights[part]);
                }
            }
        }
    }
}

// Adds the directions [begin, end) of each row to its mixture. `bands` holds the range of radii that each row uses.
KERNEL void spreadOverRadii(struct NodeLayout layout, GLOBAL const real* directions, GLOBAL const real* sizes,
                            struct SizeTerms terms, struct EvenNodes radii, int begin, int end, GLOBAL real* mixtures,
                            GLOBAL int* bands) {
    const int firstRow = GLOBAL_ID * LANES;
    const int count = min(layout.rows - firstRow, LANES);
    if (count <= 0) return;
    mixtures += firstRow * radii.count;
    if (begin == 0) {
        for (int node = 0; node < count * radii.count; ++node) mixtures[node] = 0;
    }

    const vreal rows = fmin(toReal(laneIndex()), (vreal)(real)(count - 1)) + (real)firstRow;
    const vint offsets = toInt(rows * (real)(layout.directionsPerRow * DIRECTION_FIELDS));
    vreal lowest = (real)radii.count, highest = 0.0;
    for (int index = begin; index < end; ++index) {
        GLOBAL const real* fields = directions + index * DIRECTION_FIELDS;
        const vreal direction[DIRECTION_FIELDS] = {gather(fields, offsets), gather(fields + 1, offsets),
                                                   gather(fields + 2, offsets), gather(fields + 3, offsets)};
        if (radii.taps == 8) spreadSizes(direction, count, sizes, terms, radii, 8, mixtures, &lowest, &highest);
        if (radii.taps == 16) spreadSizes(direction, count, sizes, terms, radii, 16, mixtures, &lowest, &highest);
        if (radii.taps == 24) spreadSizes(direction, count, sizes, terms, radii, 24, mixtures, &lowest, &highest);
    }

    real low[LANES], high[LANES];
    storeLanes(low, lowest);
    storeLanes(high, highest);
    for (int lane = 0; lane < count; ++lane) {
        GLOBAL int* band = bands + 2 * (firstRow + lane);
        band[0] = min(max((int)low[lane] - 1, 0), begin == 0 ? radii.count : band[0]);
        band[1] = max(min((int)high[lane] + radii.taps, radii.count), begin == 0 ? 0 : band[1]);
    }
}

// Along any direction a solid ellipsoid scatters like a sphere. So all sizes together scatter like a mixture of spheres
// on a grid of radii, whatever q is.

// Adds the directions [begin, end) of each row to its mixture. `bands` holds the range of radii that each row uses.
KERNEL void spreadOverRadii(struct NodeLayout layout, GLOBAL const real* directions, GLOBAL const real* sizes,
                            struct SizeTerms terms, struct EvenNodes radii, int begin, int end, GLOBAL real* mixtures,
                            GLOBAL int* bands) {
    const int row = GLOBAL_ID;
    if (row >= layout.rows) return;
    GLOBAL real* mixture = mixtures + row * radii.count;
    if (begin == 0) {
        for (int node = 0; node < radii.count; ++node) mixture[node] = 0;
    }
    int lowest = begin == 0 ? radii.count : bands[2 * row];
    int highest = begin == 0 ? 0 : bands[2 * row + 1];

    for (int index = begin; index < end; ++index) {
        GLOBAL const real* direction = directions + (row * layout.directionsPerRow + index) * DIRECTION_FIELDS;
        for (int size = 0; size < terms.count; size += LANES) {
            vreal square = 0.0;
            UNROLL for (int axis = 0; axis < 3; ++axis) {
                square = mulAdd(loadLanes(sizes + axis * terms.stride + size), direction[axis], square);
            }
            vreal strength = loadLanes(sizes + 3 * terms.stride + size);
            if (terms.power == 2) strength *= strength;

            real weights[TAPS * LANES];
            lane_int firsts[LANES];
            const vreal position = (sqrt(square) - radii.start) * (1 / radii.step);
            storeLanes(firsts, stencilAt(position, radii.count, strength * direction[3], weights));
            for (int lane = 0; lane < min(LANES, terms.count - size); ++lane) {
                const int first = (int)firsts[lane];
                lowest = min(lowest, first);
                highest = max(highest, first + TAPS);
                UNROLL for (int tap = 0; tap < TAPS; ++tap) mixture[first + tap] += weights[tap * LANES + lane];
            }
        }
    }
    bands[2 * row] = lowest;
    bands[2 * row + 1] = highest;
}

// Interpolation on even nodes. Its error follows the function's size nearby, which matters when intensities span many
// decades, and it falls with a high power of frequency, which suits fringes that are deepest at low q.
//
// Stencils are located with one point in each lane, and then applied one by one with a tap in each lane. So LANES must
// divide the number of taps, which callers make a constant.

// clang-format off
CONSTANT real kDifferences[48] = {
    -1, 7, -21, 35, -35, 21, -7, 1,
    -1, 15, -105, 455, -1365, 3003, -5005, 6435, -6435, 5005, -3003, 1365, -455, 105, -15, 1,
    -1, 23, -253, 1771, -8855, 33649, -100947, 245157, -490314, 817190, -1144066, 1352078,
    -1352078, 1144066, -817190, 490314, -245157, 100947, -33649, 8855, -1771, 253, -23, 1};
// clang-format on

// A tap's coefficient in the highest difference of its stencil, and those after it.
#define DIFFERENCE(taps, tap) (kDifferences + (taps) / 8 * ((taps) / 8 - 1) * 4 + (tap))

struct Stencils {
    lane_int first[LANES];
    real fraction[LANES];
    real scale[LANES];  // the polynomial that is 0 at all taps, times the caller's factor
};

// `position` is in steps from the start of the nodes.
DEVICE vreal firstTap(vreal position, int nodeCount, int taps) {
    return fmin(fmax(floor(position), (vreal)0.0), (vreal)(real)(nodeCount - taps));
}

// The weights of every lane's stencil, tap after tap. Each lacks one factor of the polynomial that is 0 at all taps,
// and two taps that lie opposite each other share the rest.
DEVICE void weightsByTap(vreal fraction, int taps, real* weights) {
    const vreal pair = fraction * (fraction - 1.0);
    real factorial = 1;
    UNROLL for (int k = 2; k < taps; ++k) factorial *= k;
    vreal inner[MOST_TAPS / 2], outer = 1.0;
    inner[0] = 1 / factorial;
    UNROLL for (int k = 1; k < taps / 2; ++k) inner[k] = inner[k - 1] * (pair - (real)(k * (k - 1)));
    UNROLL for (int k = taps / 2 - 1; k >= 0; --k) {
        const vreal rest = inner[k] * outer * *DIFFERENCE(taps, taps / 2 + k);
        storeLanes(weights + (taps / 2 + k) * LANES, rest * (fraction + (real)k));
        storeLanes(weights + (TAPS_BELOW(taps) - k) * LANES, rest * ((real)(k + 1) - fraction));
        outer *= pair - (real)(k * (k + 1));
    }
}

DEVICE void locateStencils(struct Stencils* stencils, vreal position, int nodeCount, int taps, vreal factor) {
    const vreal first = firstTap(position, nodeCount, taps);
    const vreal fraction = fmin(fmax(position - first, (vreal)1e-30), (vreal)0x1.fffffffffffffp-1);
    const vreal pair = fraction * (fraction - 1.0);
    vreal products[2] = {pair, factor};
    UNROLL for (int k = 1; k < MOST_TAPS / 2; ++k) {
        const real divisor = 2 * k * (2 * k + 1);
        if (k < taps / 2) products[k % 2] *= mulAdd(pair, 1 / divisor, -k * (k + 1) / divisor);
    }
    storeLanes(stencils->first, toInt(first));
    storeLanes(stencils->fraction, fraction);
    storeLanes(stencils->scale, products[0] * products[1]);
}

// The barycentric weights of one lane's stencil, LANES at a time. All share a single division.
DEVICE void stencilWeights(const struct Stencils* stencils, int lane, int taps, vreal* weights) {
    vreal distances[MOST_TAPS / LANES];
    vreal product = 1.0;
    UNROLL for (int part = 0; part < taps / LANES; ++part) {
        distances[part] = stencils->fraction[lane] - (toReal(laneIndex()) + (real)(part * LANES - TAPS_BELOW(taps)));
        weights[part] = product * loadLanes(DIFFERENCE(taps, part * LANES));
        product *= distances[part];
    }
    product = stencils->scale[lane] / product;
    UNROLL for (int part = taps / LANES - 1; part >= 0; --part) {
        weights[part] *= product;
        product *= distances[part];
    }
}

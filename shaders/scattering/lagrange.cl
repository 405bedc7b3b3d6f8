// Interpolation on even nodes. Its error follows the function's size nearby, which matters when intensities span many
// decades, and it falls with the 16th power of frequency, which suits fringes that are deepest at low q.

// The 15th difference: binomial coefficients with alternating signs.
CONSTANT real kDifference15[TAPS] = {-1,    15,   -105,  455,  -1365, 3003, -5005, 6435,
                                     -6435, 5005, -3003, 1365, -455,  105,  -15,   1};
#define FACTORIAL_15 1307674368000.0

// Finds the stencil for `position`, which is in steps from the start of the nodes. Returns its first node.
// `weights` gets LANES values for each tap, multiplied by `scale`.
DEVICE vint stencilAt(vreal position, int nodeCount, vreal scale, real* weights) {
    const vreal first = fmin(fmax(floor(position), (vreal)0.0), (vreal)(real)(nodeCount - TAPS));
    const vreal offset = position - first + (real)TAPS_BELOW;
    vreal below = scale;
    UNROLL for (int tap = 0; tap < TAPS; ++tap) {
        storeLanes(weights + tap * LANES, below * (kDifference15[tap] / FACTORIAL_15));
        below *= offset - (real)tap;
    }
    vreal above = 1.0;
    UNROLL for (int tap = TAPS - 1; tap >= 0; --tap) {
        storeLanes(weights + tap * LANES, loadLanes(weights + tap * LANES) * above);
        above *= offset - (real)tap;
    }
    return toInt(first);
}

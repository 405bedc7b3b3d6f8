// What a device is asked before it is trusted, and timed.

// Writes five planes: two-sum and its error, two-product and its error, and a b - product, which is 0 unless the
// compiler contracts it.
KERNEL void applyTransforms(GLOBAL const real* a, GLOBAL const real* b, GLOBAL real* results, int count) {
    const int first = GLOBAL_ID * LANES;
    if (first >= count) return;
    const vreal x = loadLanes(a + first);
    const vreal y = loadLanes(b + first);
    vreal error;
    storeLanes(results + first, twoSum(x, y, &error));
    storeLanes(results + count + first, error);
    storeLanes(results + 2 * count + first, twoProduct(x, y, &error));
    storeLanes(results + 3 * count + first, error);
    storeLanes(results + 4 * count + first, x * y - loadLanes(results + 2 * count + first));
}

// Does 2 x `steps` multiply-adds for each element.
KERNEL void spin(GLOBAL real* results, int count, int steps) {
    const int first = GLOBAL_ID * LANES;
    if (first >= count) return;
    vreal x = toReal(laneIndex() + (vint)first);
    vreal y = -x;
    for (int step = 0; step < steps; ++step) {
        x = mulAdd(x, (vreal)REAL(0.75), (vreal)REAL(1.0));
        y = mulAdd(y, (vreal)REAL(0.875), (vreal)REAL(1.0));
    }
    storeLanes(results + first, x + y);
}

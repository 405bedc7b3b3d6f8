// From tables to the points that were asked for.

// The mean of the two 14th differences in a stencil. It peaks where the interpolation's error does.
CONSTANT real kDifference14[TAPS] = {0.5,    -6.5,  38.5,   -136.5, 318.5,  -500.5, 500.5, -214.5,
                                     -214.5, 500.5, -500.5, 318.5,  -136.5, 38.5,   -6.5,  0.5};

// The azimuth of the line through (x, y), from -π/2 to π/2. The polynomial is a minimax fit, good to 3e-14.
DEVICE vreal lineAzimuth(vreal x, vreal y) {
    const vreal smaller = fmin(fabs(x), fabs(y));
    const vreal larger = fmax(fmax(fabs(x), fabs(y)), (vreal)1e-300);
    const vmask nearDiagonal = smaller > larger * 0.41421356237309503;
    const vreal t = choose(nearDiagonal, smaller - larger, smaller) / choose(nearDiagonal, smaller + larger, larger);
    const vreal t2 = t * t;
    vreal sum = mulAdd(t2, 0.030660553362531068, -0.058743839156979755);
    sum = mulAdd(sum, t2, 0.07563671793605889);
    sum = mulAdd(sum, t2, -0.09078387777920731);
    sum = mulAdd(sum, t2, 0.11110384726094209);
    sum = mulAdd(sum, t2, -0.14285690410969262);
    sum = mulAdd(sum, t2, 0.19999999604639704);
    sum = mulAdd(sum, t2, -0.3333333333080158);
    sum = mulAdd(sum, t2, 0.9999999999999732);
    vreal angle = mulAdd(sum, t, choose(nearDiagonal, (vreal)0.7853981633974483, (vreal)0.0));
    angle = choose(fabs(y) > fabs(x), 1.5707963267948966 - angle, angle);
    return choose(x * y < 0.0, -angle, angle);
}

// Fills in the points of the table's ring. One whose value is doubtful, in a deep minimum, gets -1.
// `scales` has a value for each column of the table.
KERNEL void resampleRing(GLOBAL const real* qx, GLOBAL const real* qy, struct PointLayout layout,
                         struct PolarTable ring, GLOBAL const real* RESTRICT table, GLOBAL const real* RESTRICT scales,
                         GLOBAL real* RESTRICT values) {
    const struct PointSpan points = pointsOfItem(qx, qy, layout);
    const vreal square = mulAdd(points.qx, points.qx, points.qy * points.qy);
    const vmask inside = firstLanes(points.count) & (square >= ring.lowSquare) & (square < ring.highSquare);
    if (!anyLane(inside)) return;

    real columnWeights[TAPS * LANES], rowWeights[TAPS * LANES];
    lane_int firstColumns[LANES], firstRows[LANES];
    const vreal turns = (lineAzimuth(points.qx, points.qy) - ring.azimuths.start) * 0.3183098861837907;
    const vreal row = (turns - floor(turns)) * (real)(ring.azimuths.count - TAPS);
    const vreal column = (sqrt(square) - ring.q.start) * (1 / ring.q.step);
    storeLanes(firstRows, stencilAt(row, ring.azimuths.count, 1.0, rowWeights));
    storeLanes(firstColumns, stencilAt(column, ring.q.count, 1.0, columnWeights));

    for (mm_ulong lanes = laneBits(inside); lanes != 0; lanes &= lanes - 1) {
        const int lane = lowestLane(lanes);
        GLOBAL const real* stencil = table + firstRows[lane] * ring.q.count + firstColumns[lane];
        real alongQ[TAPS] = {0};
        real azimuthDifference = 0;
        for (int i = 0; i < TAPS; ++i, stencil += ring.q.count) {
            const real weight = rowWeights[i * LANES + lane];
            UNROLL for (int tap = 0; tap < TAPS; ++tap) alongQ[tap] = fma(weight, stencil[tap], alongQ[tap]);
            azimuthDifference = fma(kDifference14[i], stencil[TAPS_BELOW], azimuthDifference);
        }
        real value = 0, qDifference = 0;
        UNROLL for (int tap = 0; tap < TAPS; ++tap) {
            value = fma(columnWeights[tap * LANES + lane], alongQ[tap], value);
            qDifference = fma(kDifference14[tap], alongQ[tap], qDifference);
        }
        const real doubt = ring.doubt * (fabs(qDifference) + fabs(azimuthDifference)) +
                           ring.noise * fabs(scales[firstColumns[lane] + TAPS_BELOW]);
        values[points.first + lane] = value + ring.slack < doubt ? -1 : fmax(value, 0.0);
    }
}

KERNEL void resampleCurve(GLOBAL const real* q, int count, struct EvenNodes nodes, GLOBAL const real* table,
                          GLOBAL real* values) {
    const int first = GLOBAL_ID * LANES;
    if (first >= count) return;
    const vreal length = loadFirst(q + first, count - first);
    real weights[TAPS * LANES];
    lane_int firstNodes[LANES];
    storeLanes(firstNodes, stencilAt((length - nodes.start) * (1 / nodes.step), nodes.count, 1.0, weights));
    for (int lane = 0; lane < min(LANES, count - first); ++lane) {
        real value = 0;
        UNROLL for (int tap = 0; tap < TAPS; ++tap) value +=
            weights[tap * LANES + lane] * table[firstNodes[lane] + tap];
        values[first + lane] = value;
    }
}

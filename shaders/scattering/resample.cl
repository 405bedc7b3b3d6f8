// From tables to the points that were asked for.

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

// The two highest differences in a stencil are a quarter period apart, so together they measure a fringe's amplitude
// wherever it is in its period. `moment` is the highest one weighted with the distance from the middle.
DEVICE real doubtFrom(struct PolarTable ring, real highest, real moment) {
    return ring.doubtPerDifference * fabs(highest) + ring.doubtPerMoment * fabs(moment);
}

// The weights of one point's stencil.
struct PointWeights {
    real rows[MOST_TAPS];
    real columns[MOST_TAPS];
};

DEVICE real resamplePoint(struct PolarTable ring, int taps, const struct PointWeights* weights, int firstRow,
                          int firstColumn, GLOBAL const real* table, GLOBAL const real* scales) {
    vreal alongQ[MOST_TAPS / LANES];
    UNROLL for (int part = 0; part < taps / LANES; ++part) alongQ[part] = 0.0;
    GLOBAL const real* stencil = table + firstRow * ring.q.count + firstColumn;
    for (int row = 0; row < taps; ++row) {
        UNROLL for (int part = 0; part < taps / LANES; ++part) {
            alongQ[part] =
                mulAdd(loadLanes(stencil + row * ring.q.count + part * LANES), weights->rows[row], alongQ[part]);
        }
    }
    vreal sum = 0.0;
    UNROLL for (int part = 0; part < taps / LANES; ++part) sum =
        mulAdd(loadLanes(weights->columns + part * LANES), alongQ[part], sum);
    const real value = max(sumLanes(sum), 0.0);
    if (ring.doubtPerDifference == 0) return value;

    const real middle = (taps - 1) / 2.0;
    vreal qHighest = 0.0, qMoment = 0.0;
    UNROLL for (int part = 0; part < taps / LANES; ++part) {
        const vreal term = alongQ[part] * loadLanes(DIFFERENCE(taps, part * LANES));
        qHighest += term;
        qMoment = mulAdd(term, toReal(laneIndex()) + (part * LANES - middle), qMoment);
    }
    real highest = 0, moment = 0;
    stencil += TAPS_BELOW(taps);
    UNROLL for (int row = 0; row < taps / 2; ++row) {
        const real before = stencil[row * ring.q.count], after = stencil[(taps - 1 - row) * ring.q.count];
        highest += *DIFFERENCE(taps, row) * (before - after);
        moment += *DIFFERENCE(taps, row) * (row - middle) * (before + after);
    }
    const real doubt = doubtFrom(ring, sumLanes(qHighest), sumLanes(qMoment)) + doubtFrom(ring, highest, moment) +
                       ring.doubtPerScale * fabs(scales[firstColumn + TAPS_BELOW(taps)]);
    return value + ring.slack < doubt ? -1 : value;
}

DEVICE void storeWeights(const struct Stencils* stencils, int lane, int taps, real* destination) {
    vreal weights[MOST_TAPS / LANES];
    stencilWeights(stencils, lane, taps, weights);
    UNROLL for (int part = 0; part < taps / LANES; ++part) storeLanes(destination + part * LANES, weights[part]);
}

// Each step is a long chain of dependent operations, so it is done for a whole run of points before the next.
DEVICE void resampleRun(GLOBAL const real* qx, GLOBAL const real* qy, struct PointLayout layout, struct PolarTable ring,
                        int taps, GLOBAL const real* table, GLOBAL const real* scales, GLOBAL real* values) {
    enum { RUN = LANES == 1 ? 1 : RESAMPLE_RUN };
    // On a grid the run goes down, since a compact patch of points shares most of its stencils.
    const int width = layout.isGrid ? LANES : RUN * LANES, itemsPerRow = (layout.columns + width - 1) / width;
    const int firstRow = GLOBAL_ID / itemsPerRow * RUN, firstColumn = GLOBAL_ID % itemsPerRow * width;
    const real columnsPerUnit = 1 / ring.q.step, rowsPerTurn = 3.141592653589793 / ring.azimuths.step;
    real memberX[RUN * LANES] = {0}, memberY[RUN * LANES] = {0};
    int members[RUN * LANES], count = 0;
    for (int i = 0; i < RUN; ++i) {
        const struct PointSpan points = layout.isGrid ? pointsAt(qx, qy, layout, firstRow + i, firstColumn)
                                                      : pointsAt(qx, qy, layout, firstRow, firstColumn + i * LANES);
        const vreal square = mulAdd(points.qx, points.qx, points.qy * points.qy);
        const vmask inside = firstLanes(points.count) & (square >= ring.lowSquare) & (square < ring.highSquare);
        real x[LANES], y[LANES];
        storeLanes(x, points.qx);
        storeLanes(y, points.qy);
        for (mm_ulong lanes = laneBits(inside); lanes != 0; lanes &= lanes - 1, ++count) {
            members[count] = points.first + lowestLane(lanes);
            memberX[count] = x[lowestLane(lanes)];
            memberY[count] = y[lowestLane(lanes)];
        }
    }
    if (count == 0) return;

    struct Stencils rows[RUN], columns[RUN];
    for (int i = 0; i * LANES < count; ++i) {
        const vreal x = loadLanes(memberX + i * LANES), y = loadLanes(memberY + i * LANES);
        const vreal turns = (lineAzimuth(x, y) - ring.azimuths.start) * 0.3183098861837907;
        const vreal row = (ring.mirrored ? fabs(turns - rint(turns)) : turns - floor(turns)) * rowsPerTurn;
        const vreal column = (sqrt(mulAdd(x, x, y * y)) - ring.q.start) * columnsPerUnit;
        locateStencils(rows + i, row, ring.azimuths.count, taps, 1.0);
        locateStencils(columns + i, column, ring.q.count, taps, 1.0);
    }
    struct PointWeights weights[RUN * LANES];
    for (int k = 0; k < count; ++k) {
        storeWeights(rows + k / LANES, k % LANES, taps, weights[k].rows);
        storeWeights(columns + k / LANES, k % LANES, taps, weights[k].columns);
    }
    for (int k = 0; k < count; ++k) {
        values[members[k]] = resamplePoint(ring, taps, weights + k, (int)rows[k / LANES].first[k % LANES],
                                           (int)columns[k / LANES].first[k % LANES], table, scales);
    }
}

// Fills in the points of the table's ring. One whose value is doubtful, in a deep minimum, gets -1.
// `scales` has a value for each column of the table.
KERNEL void resampleRing(GLOBAL const real* qx, GLOBAL const real* qy, struct PointLayout layout,
                         struct PolarTable ring, GLOBAL const real* RESTRICT table, GLOBAL const real* RESTRICT scales,
                         GLOBAL real* RESTRICT values) {
    if (ring.q.taps == 8) resampleRun(qx, qy, layout, ring, 8, table, scales, values);
    if (ring.q.taps == 16) resampleRun(qx, qy, layout, ring, 16, table, scales, values);
    if (ring.q.taps == 24) resampleRun(qx, qy, layout, ring, 24, table, scales, values);
}

KERNEL void resampleCurve(GLOBAL const real* q, int count, struct EvenNodes nodes, GLOBAL const real* table,
                          GLOBAL real* values) {
    const int first = GLOBAL_ID * LANES;
    if (first >= count) return;
    struct Stencils stencils;
    const vreal position = (loadFirst(q + first, count - first) - nodes.start) * (1 / nodes.step);
    locateStencils(&stencils, position, nodes.count, CURVE_TAPS, 1.0);
    for (int lane = 0; lane < min(LANES, count - first); ++lane) {
        vreal weights[MOST_TAPS / LANES], sum = 0.0;
        stencilWeights(&stencils, lane, CURVE_TAPS, weights);
        UNROLL for (int part = 0; part < CURVE_TAPS / LANES; ++part) {
            sum = mulAdd(weights[part], loadLanes(table + stencils.first[lane] + part * LANES), sum);
        }
        values[first + lane] = sumLanes(sum);
    }
}

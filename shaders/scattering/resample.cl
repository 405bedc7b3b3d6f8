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

DEVICE real resamplePoint(struct PolarTable ring, int taps, const struct Stencils* rows, const struct Stencils* columns,
                          int lane, GLOBAL const real* table, GLOBAL const real* scales) {
    vreal weights[MOST_TAPS / LANES], alongQ[MOST_TAPS / LANES];
    real rowWeights[MOST_TAPS];
    stencilWeights(rows, lane, taps, weights);
    UNROLL for (int part = 0; part < taps / LANES; ++part) {
        storeLanes(rowWeights + part * LANES, weights[part]);
        alongQ[part] = 0.0;
    }
    GLOBAL const real* stencil = table + rows->first[lane] * ring.q.count + columns->first[lane];
    for (int row = 0; row < taps; ++row) {
        UNROLL for (int part = 0; part < taps / LANES; ++part) {
            alongQ[part] =
                mulAdd(loadLanes(stencil + row * ring.q.count + part * LANES), rowWeights[row], alongQ[part]);
        }
    }
    stencilWeights(columns, lane, taps, weights);
    vreal sum = 0.0;
    UNROLL for (int part = 0; part < taps / LANES; ++part) sum = mulAdd(weights[part], alongQ[part], sum);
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
                       ring.doubtPerScale * fabs(scales[columns->first[lane] + TAPS_BELOW(taps)]);
    return value + ring.slack < doubt ? -1 : value;
}

DEVICE void resamplePoints(struct PolarTable ring, int taps, vreal row, vreal column, vmask inside,
                           GLOBAL const real* table, GLOBAL const real* scales, GLOBAL real* values) {
    struct Stencils rows, columns;
    locateStencils(&rows, row, ring.azimuths.count, taps, 1.0);
    locateStencils(&columns, column, ring.q.count, taps, 1.0);
    for (mm_ulong lanes = laneBits(inside); lanes != 0; lanes &= lanes - 1) {
        values[lowestLane(lanes)] = resamplePoint(ring, taps, &rows, &columns, lowestLane(lanes), table, scales);
    }
}

// Fills in the points of the table's ring. One whose value is doubtful, in a deep minimum, gets -1.
// A work-item takes `run` vectors of points. `scales` has a value for each column of the table.
KERNEL void resampleRing(GLOBAL const real* qx, GLOBAL const real* qy, struct PointLayout layout, int run,
                         struct PolarTable ring, GLOBAL const real* RESTRICT table, GLOBAL const real* RESTRICT scales,
                         GLOBAL real* RESTRICT values) {
    const int itemsPerRow = (layout.columns + run * LANES - 1) / (run * LANES);
    const int gridRow = GLOBAL_ID / itemsPerRow, firstColumn = GLOBAL_ID % itemsPerRow * run * LANES;
    for (int i = 0; i < run; ++i) {
        const struct PointSpan points = pointsAt(qx, qy, layout, gridRow, firstColumn + i * LANES);
        const vreal square = mulAdd(points.qx, points.qx, points.qy * points.qy);
        const vmask inside = firstLanes(points.count) & (square >= ring.lowSquare) & (square < ring.highSquare);
        if (!anyLane(inside)) continue;

        const int taps = ring.q.taps;
        const vreal turns = (lineAzimuth(points.qx, points.qy) - ring.azimuths.start) * 0.3183098861837907;
        const vreal row = (turns - floor(turns)) * (real)(ring.azimuths.count - taps);
        const vreal column = (sqrt(square) - ring.q.start) * (1 / ring.q.step);
        if (taps == 8) resamplePoints(ring, 8, row, column, inside, table, scales, values + points.first);
        if (taps == 16) resamplePoints(ring, 16, row, column, inside, table, scales, values + points.first);
        if (taps == 24) resamplePoints(ring, 24, row, column, inside, table, scales, values + points.first);
    }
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

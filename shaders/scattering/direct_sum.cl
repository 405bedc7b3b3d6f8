// Sums of the form factor, term by term. A launch adds the terms [begin, end), sizes fastest, to the sum so far, so
// the result does not depend on how the work is sliced.

// Adds the sizes [begin, end) for q with the squared components `squares` along a, b and c. Where the lanes share one
// direction, `squares` is that of a unit vector and `q` their lengths, which saves the square roots.
DEVICE vreal addSizeRange(vreal sum, real weight, const vreal* squares, const real* direction, vreal q,
                          bool sharedDirection, GLOBAL const real* sizes, struct SizeTerms terms, int begin, int end) {
    for (int size = begin; size < end; ++size) {
        vreal x[2] = {0.0, 0.0};
        real strength[2] = {0, 0};
        UNROLL for (int layer = 0; layer < 2; ++layer) {
            if (layer >= terms.layers) continue;
            GLOBAL const real* fields = sizes + layer * LAYER_FIELDS * terms.stride + size;
            const real a2 = fields[0], b2 = fields[terms.stride], c2 = fields[2 * terms.stride];
            strength[layer] = fields[3 * terms.stride];
            if (sharedDirection) {
                x[layer] = mulAdd(q, sqrt(a2 * direction[0] + b2 * direction[1] + c2 * direction[2]), SMALLEST_X);
            } else {
                const vreal alongA = mulAdd(squares[0], a2, SMALLEST_X * SMALLEST_X);
                x[layer] = sqrt(mulAdd(squares[2], c2, mulAdd(squares[1], b2, alongA)));
            }
        }
        sum = mulAdd(particleTerm(x, strength, terms), weight, sum);
    }
    return sum;
}

// The same, with a loop compiled for each of the common kinds of term.
DEVICE vreal addSizes(vreal sum, real weight, const vreal* squares, const real* direction, vreal q,
                      bool sharedDirection, GLOBAL const real* sizes, struct SizeTerms terms, int begin, int end) {
    if (terms.power != 2 || terms.fadeSlope != 0) {
        return addSizeRange(sum, weight, squares, direction, q, sharedDirection, sizes, terms, begin, end);
    }
    const struct SizeTerms solid = {terms.count, terms.stride, 1, 2, 0, 0, 0};
    const struct SizeTerms coated = {terms.count, terms.stride, 2, 2, 0, 0, 0};
    if (terms.layers == 1) {
        return addSizeRange(sum, weight, squares, direction, q, sharedDirection, sizes, solid, begin, end);
    }
    return addSizeRange(sum, weight, squares, direction, q, sharedDirection, sizes, coated, begin, end);
}

// Every size in every orientation, at points on the detector.
KERNEL void sumAtPoints(GLOBAL const real* qx, GLOBAL const real* qy, struct PointLayout layout,
                        GLOBAL const real* frames, GLOBAL const real* sizes, struct SizeTerms terms, mm_long begin,
                        mm_long end, GLOBAL real* sums) {
    const int itemsPerRow = (layout.columns + LANES - 1) / LANES;
    const struct PointSpan points = pointsAt(qx, qy, layout, GLOBAL_ID / itemsPerRow, GLOBAL_ID % itemsPerRow * LANES);
    if (points.count == 0) return;
    vreal sum = begin > 0 ? loadFirst(sums + points.first, points.count) : (vreal)0.0;
    GLOBAL const real* frame = frames + begin / terms.count * FRAME_FIELDS;
    for (mm_long start = begin - begin % terms.count; start < end; start += terms.count, frame += FRAME_FIELDS) {
        vreal squares[3];
        UNROLL for (int axis = 0; axis < 3; ++axis) {
            const vreal component = mulAdd(points.qx, frame[2 * axis], points.qy * frame[2 * axis + 1]);
            squares[axis] = component * component;
        }
        const real unused[3] = {0, 0, 0};
        sum = addSizes(sum, frame[6], squares, unused, 0.0, false, sizes, terms, (int)max(begin - start, (mm_long)0),
                       (int)min(end - start, (mm_long)terms.count));
    }
    storeFirst(sums + points.first, sum, points.count);
}

// Every size along each row's directions, at every q.
KERNEL void sumAtNodes(GLOBAL const real* q, struct NodeLayout layout, GLOBAL const real* directions,
                       GLOBAL const real* sizes, struct SizeTerms terms, mm_long begin, mm_long end,
                       GLOBAL real* sums) {
    const int itemsPerRow = (layout.columns + LANES - 1) / LANES;
    const int row = GLOBAL_ID / itemsPerRow;
    const int column = GLOBAL_ID % itemsPerRow * LANES;
    if (row >= layout.rows) return;
    const int count = layout.columns - column;
    const vreal length = loadFirst(q + column, count);
    sums += (layout.firstRow + row) * layout.columns + column;
    vreal sum = begin > 0 ? loadFirst(sums, count) : (vreal)0.0;
    directions += (row * layout.directionsPerRow + begin / terms.count) * DIRECTION_FIELDS;
    for (mm_long start = begin - begin % terms.count; start < end; start += terms.count) {
        const real direction[3] = {directions[0], directions[1], directions[2]};
        const vreal unused[3] = {0.0, 0.0, 0.0};
        sum = addSizes(sum, directions[3], unused, direction, length, true, sizes, terms,
                       (int)max(begin - start, (mm_long)0), (int)min(end - start, (mm_long)terms.count));
        directions += DIRECTION_FIELDS;
    }
    storeFirst(sums, sum, count);
}

// The term of a sphere of strength 1, with a row for each radius and a column for each q.
KERNEL void tabulateSphere(GLOBAL const real* q, int columns, struct EvenNodes radii, struct SizeTerms terms,
                           GLOBAL real* table) {
    const int itemsPerRow = (columns + LANES - 1) / LANES;
    const int row = GLOBAL_ID / itemsPerRow;
    const int column = GLOBAL_ID % itemsPerRow * LANES;
    if (row >= radii.count) return;
    const real radius = fabs(radii.start + (row - TAPS_BELOW(radii.taps)) * radii.step);
    const vreal x[2] = {mulAdd(loadFirst(q + column, columns - column), radius, SMALLEST_X), 0.0};
    const real strength[2] = {1, 0};
    terms.layers = 1;
    storeFirst(table + row * columns + column, particleTerm(x, strength, terms), columns - column);
}

// Matrix products. A work-item sums a strip of LANES columns. On a GPU it has one tile of rows. A CPU core has a run of
// tiles, and copies the right matrix's strip piece by piece, so that they all read it from the nearest cache.

enum { RUN_ROWS = LANES == 1 ? TILE_ROWS : TILE_RUN * TILE_ROWS, PACKED_DEPTH = LANES == 1 ? 1 : 2304 / LANES };

struct DepthRange {
    int begin;
    int end;
};

// Outside it, these rows of the left matrix are 0.
DEVICE struct DepthRange depthsOf(struct Product product, GLOBAL const int* bands, int firstRow, int endRow) {
    struct DepthRange range = {0, product.depth};
    if ((product.flags & PRODUCT_TRIANGULAR) != 0) range.begin = max(firstRow + product.depth - product.rows, 0);
    if ((product.flags & PRODUCT_BANDED) == 0) return range;
    struct DepthRange band = {product.depth, 0};
    for (int row = firstRow; row < min(endRow, product.rows); ++row) {
        band.begin = min(band.begin, bands[2 * row]);
        band.end = max(band.end, bands[2 * row + 1]);
    }
    return band;
}

// `strip` starts at depth 0, and `packed` at the depth `firstPacked`.
DEVICE void multiplyTile(struct Product product, int row, int column, struct DepthRange depths, bool adds,
                         GLOBAL const real* RESTRICT left, GLOBAL const real* RESTRICT strip, const vreal* packed,
                         int firstPacked, GLOBAL real* RESTRICT result) {
    GLOBAL const real* leftRows[TILE_ROWS];
    vreal sums[TILE_ROWS];
    UNROLL for (int i = 0; i < TILE_ROWS; ++i) {
        leftRows[i] = left + product.left.offset + min(row + i, product.rows - 1) * product.left.row;
        sums[i] = 0.0;
    }
    for (mm_long k = depths.begin; k < depths.end; ++k) {
        const vreal values = LANES == 1 ? loadLanes(strip + k * product.right.row) : packed[k - firstPacked];
        UNROLL for (int i = 0; i < TILE_ROWS; ++i) {
            sums[i] = mulAdd(values, leftRows[i][k * product.left.column], sums[i]);
        }
    }
    UNROLL for (int i = 0; i < TILE_ROWS; ++i) {
        if (row + i >= product.rows) continue;
        GLOBAL real* target = result + product.result.offset + (row + i) * product.result.row + column;
        if (adds) sums[i] += loadFirst(target, product.columns - column);
        storeFirst(target, sums[i], product.columns - column);
    }
}

// result = left · right, for the runs of tiles [firstRun, endRun). `right` is padded by LANES.
KERNEL void multiplyMatrices(struct Product product, int firstRun, int endRun, GLOBAL const real* RESTRICT left,
                             GLOBAL const real* RESTRICT right, GLOBAL const int* RESTRICT bands,
                             GLOBAL real* RESTRICT result) {
    const int strips = (product.columns + LANES - 1) / LANES;
    const int run = firstRun + GLOBAL_ID / strips, column = GLOBAL_ID % strips * LANES;
    if (run >= endRun) return;
    const int firstRow = run * RUN_ROWS, endRow = min(firstRow + RUN_ROWS, product.rows);
    GLOBAL const real* strip = right + product.right.offset + column;

    const struct DepthRange all = depthsOf(product, bands, firstRow, endRow);
    vreal packed[PACKED_DEPTH];
    int from = all.begin;
    do {
        const int to = LANES == 1 ? all.end : min(from + PACKED_DEPTH, all.end);
        if (LANES > 1) {
            for (int k = from; k < to; ++k) packed[k - from] = loadLanes(strip + k * product.right.row);
        }
        const bool adds = (product.flags & PRODUCT_ADDS) != 0 || from > all.begin;
        for (int row = firstRow; row < endRow; row += TILE_ROWS) {
            const struct DepthRange own = depthsOf(product, bands, row, row + TILE_ROWS);
            const struct DepthRange depths = {max(own.begin, from), min(own.end, to)};
            if (adds && depths.begin >= depths.end) continue;
            multiplyTile(product, row, column, depths, adds, left, strip, packed, from, result);
        }
        from = to;
    } while (from < all.end);
}

// result = left · right, for the rows from `firstRow` on. `right` is padded by LANES.
KERNEL void multiplyMatrices(struct Product product, int firstRow, GLOBAL const real* RESTRICT left,
                             GLOBAL const real* RESTRICT right, GLOBAL const int* RESTRICT bands,
                             GLOBAL real* RESTRICT result) {
    const int strips = (product.columns + LANES - 1) / LANES;
    const int tiles = (product.rows - firstRow + TILE_ROWS - 1) / TILE_ROWS;
    if (GLOBAL_ID >= strips * tiles) return;
    // Neighbours on a GPU should read neighbouring columns. A CPU core should stay on the strip that it has cached.
    const int column = (LANES == 1 ? GLOBAL_ID % strips : GLOBAL_ID / tiles) * LANES;
    const int row = firstRow + (LANES == 1 ? GLOBAL_ID / strips : GLOBAL_ID % tiles) * TILE_ROWS;

    const bool banded = (product.flags & PRODUCT_BANDED) != 0;
    int begin = banded ? product.depth : (product.flags & PRODUCT_TRIANGULAR) != 0 ? row : 0;
    int end = banded ? 0 : product.depth;
    GLOBAL const real* leftRows[TILE_ROWS];
    vreal sums[TILE_ROWS];
    UNROLL for (int i = 0; i < TILE_ROWS; ++i) {
        const int inside = min(row + i, product.rows - 1);
        leftRows[i] = left + product.left.offset + inside * product.left.row;
        sums[i] = 0.0;
        if (banded) {
            begin = min(begin, bands[2 * inside]);
            end = max(end, bands[2 * inside + 1]);
        }
    }

    GLOBAL const real* strip = right + product.right.offset + column;
    for (mm_long k = begin; k < end; ++k) {
        const vreal values = loadLanes(strip + k * product.right.row);
        UNROLL for (int i = 0; i < TILE_ROWS; ++i) {
            sums[i] = mulAdd(values, leftRows[i][k * product.left.column], sums[i]);
        }
    }

    UNROLL for (int i = 0; i < TILE_ROWS; ++i) {
        if (row + i >= product.rows) continue;
        GLOBAL real* target = result + product.result.offset + (row + i) * product.result.row + column;
        if ((product.flags & PRODUCT_ADDS) != 0) sums[i] += loadFirst(target, product.columns - column);
        storeFirst(target, sums[i], product.columns - column);
    }
}

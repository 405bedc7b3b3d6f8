// A work-item's share of the points on the detector.

struct PointSpan {
    vreal qx;
    vreal qy;
    int first;
    int count;  // 0 past the last point
};

DEVICE struct PointSpan pointsOfItem(GLOBAL const real* qx, GLOBAL const real* qy, struct PointLayout layout) {
    const int itemsPerRow = (layout.columns + LANES - 1) / LANES;
    const int row = min(GLOBAL_ID / itemsPerRow, layout.rows - 1);
    const int column = GLOBAL_ID % itemsPerRow * LANES;
    const int count = GLOBAL_ID / itemsPerRow == row ? min(layout.columns - column, LANES) : 0;
    const struct PointSpan span = {loadFirst(qx + column, count),
                                   layout.isGrid ? (vreal)qy[row] : loadFirst(qy + column, count),
                                   row * layout.columns + column, count};
    return span;
}

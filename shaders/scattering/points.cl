// A work-item's share of the points on the detector.

struct PointSpan {
    vreal qx;
    vreal qy;
    int first;
    int count;  // 0 past the last point
};

DEVICE struct PointSpan pointsAt(GLOBAL const real* qx, GLOBAL const real* qy, struct PointLayout layout, int row,
                                 int column) {
    const int count = row < layout.rows ? max(min(layout.columns - column, LANES), 0) : 0;
    const struct PointSpan span = {loadFirst(qx + column, count),
                                   layout.isGrid ? (vreal)qy[min(row, layout.rows - 1)] : loadFirst(qy + column, count),
                                   row * layout.columns + column, count};
    return span;
}

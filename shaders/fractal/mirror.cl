// Fills the lower half of a field that is symmetric about the real axis from its upper half.

KERNEL void mirrorRows(int width, int height, int withDistances, GLOBAL mm_ulong* escapes,
                       GLOBAL DistanceEstimate* distances) {
    for (int y = GROUP_ID; y < height / 2; y += NUM_GROUPS) {
        const mm_long from = (mm_long)y * width, to = (mm_long)(height - 1 - y) * width;
        for (int x = LOCAL_ID; x < width; x += LOCAL_SIZE) escapes[to + x] = escapes[from + x];
        for (int x = LOCAL_ID; withDistances && x < width; x += LOCAL_SIZE) {
            DistanceEstimate distance = distances[from + x];
            distance.escapeAngle = (unsigned short)-distance.escapeAngle;
            distance.away = (unsigned short)-distance.away;
            distances[to + x] = distance;
        }
    }
}

// A formula of one step as a Map, under the names of square_map.cl, so that interior.cl can seek its cycles.

#define MAP_IS_LOCAL 0

typedef struct {
    Complex c;
    GLOBAL const real* frame;
} Map;

DEVICE Point throughStep(const Map* map, Point z) {
    GLOBAL const real* frame = map->frame;
    Point stored = z;
    EACH_INSTRUCTION(instruction) {
        execute(bitsAt(instruction, INSTRUCTION_FLAGS), instruction, &z, &stored, constantPoint(map->c));
    }
    return z;
}

DEVICE Complex applyMap(const Map* map, Complex z) {
    return throughStep(map, constantPoint(z)).value;
}

// The derivative in the direction of `slope`, which a mirror reflects too.
DEVICE Plain mapSlope(const Map* map, Complex z, Plain slope) {
    Point point = constantPoint(z);
    point.across = slope;
    return throughStep(map, point).across;
}

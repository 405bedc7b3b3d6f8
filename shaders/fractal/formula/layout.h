// What the host and the kernels for any formula agree on. Offsets, counts and flags are stored as an integer's bits.

// A map from a pixel's w (see FRAME_ORIGIN) to the plane: origin + across w.x + up w.y. Its slopes are those of a
// Point, in one limb.
enum {
    MAP_ORIGIN = 0,
    MAP_ACROSS = 2 * MOST_LIMBS,
    MAP_UP = 4 * MOST_LIMBS,
    MAP_SLOPES = 6 * MOST_LIMBS,
    MAP_REALS = MAP_SLOPES + 4
};

// These follow the reals that every frame has.
enum {
    FORMULA_PLANE = FRAME_REALS,                       // a map to the pixels' points
    FORMULA_OFFSETS = FORMULA_PLANE + (int)MAP_REALS,  // and one to u, their offsets from the reference, in some unit
    FORMULA_JULIA_CONSTANT = FORMULA_OFFSETS + (int)MAP_REALS,
    FORMULA_IS_JULIA = FORMULA_JULIA_CONSTANT + 2 * MOST_LIMBS,
    FORMULA_UNIT_EXPONENT,
    FORMULA_CYCLE_TOLERANCE,  // plain iteration takes an orbit that comes this near to itself for a cycle
    FORMULA_FOLD_AXIS,
    FORMULA_FIRST_POINT,
    FORMULA_STEPS,  // of the cycle
    FORMULA_CYCLES_PER_BLOCK,
    FORMULA_END,  // of the instructions
    FORMULA_INSTRUCTIONS
};

enum {
    INSTRUCTION_FLAGS,
    INSTRUCTION_DEGREE,   // of its step
    INSTRUCTION_RESTART,  // the point at which an orbit from 0 begins with this step
    INSTRUCTION_FACTOR,
    INSTRUCTION_REALS = INSTRUCTION_FACTOR + 2 * MOST_LIMBS
};

// A reference orbit has one point before each instruction.
enum {
    POINT_NODES = 0,  // the longest that starts here, for each side of a fold axis: 0 for none, -1 at the orbit's end
    POINT_VALUE = 2   // in all limbs; then, with extended exponents, one exponent for each part
};

// A node of the skip table; see core/fractal/formula/formula_skip.h.
enum {
    SKIP_RADIUS,   // log2
    SKIP_SHORTER,  // the next longest node from the same point, or 0
    SKIP_LEAST_LEAN = 2,
    SKIP_RADIUS_AGAIN = 4,  // since fields are loaded in pairs
    SKIP_FLAGS,
    SKIP_LENGTH,
    SKIP_END_POINT,
    SKIP_LINEAR_EXPONENT,
    SKIP_OFFSET_EXPONENT,
    SKIP_SERIES,                     // three complex numbers of one limb
    SKIP_MATRICES = SKIP_SERIES + 6  // the columns of the linear term and of the shift or offset, in all limbs
};

enum {
    IS_SHIFTED = 1,  // u is added before the series, not after the matrix
    IS_DEAD_END = 2  // no node starts where it ends
};

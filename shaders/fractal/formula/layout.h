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
    FORMULA_MAY_MIRROR,
    FORMULA_FOLD_AXIS,
    FORMULA_FIRST_POINT,
    FORMULA_TRACES,  // from here to the reference trails, for trail.cl
    FORMULA_STRIPES,
    FORMULA_BAILOUT_RADIUS,
    FORMULA_BAILOUT_POWER,
    FORMULA_BAILOUT_WEIGHTS,
    // The logarithm of a size, times this, is 1 where the fraction of a count is 0.
    FORMULA_BAILOUT_PER_LOG = FORMULA_BAILOUT_WEIGHTS + 2,
    FORMULA_BAILOUT_SHIFT,     // Bailout::countShift()
    FORMULA_REFERENCE_TRAILS,  // from a point of the orbit to the trail there
    FORMULA_STEPS,             // of the cycle
    FORMULA_CYCLES_PER_BLOCK,
    FORMULA_END,  // of the instructions
    FORMULA_INSTRUCTIONS
};

enum {
    TRACES_STRIPES = 1 << 0,
    TRACES_BAILOUT = 1 << 1,
    AVERAGES_TRIANGLES = 1 << 2,
    SMOOTHS_LINEARLY = 1 << 3,
    CUTS_THE_SET = 1 << 4,
    BY_LARGEST_PART = 1 << 5
};

// Each step has this part in the stripe average, and earlier ones fade. An even mean of a deep orbit would be flat.
enum { STRIPE_MEMORY = 16 };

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

// What the host and the fractal kernels agree on.

enum { TILE_SIDE = 16, TILE_PIXELS = 256 };

// TILE_SIDE x TILE_SIDE pixels, `stride` apart.
typedef struct {
    int x;
    int y;
    int stride;
} Tile;

// One launch. It takes `count` pixels, from the tiles or from a list, and moves each on by at most `steps`. Those that
// need more go to the list `kept`, those that are ready for the next kernel to `passed`, and the rest to the field.
typedef struct {
    mm_long limit;
    mm_long period;  // of the minibrot that pixels are leaving
    int width;       // of the field
    int height;      // of its computed rows
    int firstTile;   // NO_TILE when the pixels come from a list
    int firstInList;
    int count;
    int capacity;  // of each plane of a list
    int passedSoFar;
    int steps;
    int watchCycles;
    int triedPeriod;  // a round starts by seeking cycles of the periods above this, up to the next
    int mostPeriod;   // both are 0 or powers of two
    int extended;     // whether pixels that leave a minibrot need extended exponents
    int skipKnown;    // leaves out the pixels of a tile that the field already has
    int padding;
} Round;

enum { NO_TILE = -1 };

// Among the steps of a round of skips, so many single steps count as one.
enum { STEPS_PER_SKIP = 2 };

enum { COUNT_LOW_BITS = 28 };

// An orbit that returns to itself within a pixel's side, halved so many times, has found an attracting cycle. An
// exterior one moves by at least its distance from the set.
enum { CYCLE_TOLERANCE_BITS = 22 };

enum { TALLY_KEPT, TALLY_PASSED, TALLIES };

// A list has one plane of reals for each of these. z takes two for each limb, and its slope the two after them.
enum { PLANE_X, PLANE_Y, PLANE_COUNT_LOW, PLANE_COUNT_HIGH, PLANE_NODE, PLANE_EXPONENT, PLANE_Z };

// The reals that describe a frame. A complex number is one pair (re, im) for each limb. With
// w = ((x + FRAME_X_SHIFT) FRAME_X_SCALE, (y + FRAME_Y_SHIFT) FRAME_Y_SCALE), a pixel lies at c = FRAME_ORIGIN +
// FRAME_STEP w, which is u = FRAME_OFFSET_ORIGIN + FRAME_OFFSET_STEP w from the reference, in units of
// FRAME_OFFSET_UNIT.
enum {
    MOST_LIMBS = 5,
    FRAME_ORIGIN = 0,
    FRAME_STEP = 2 * MOST_LIMBS,
    FRAME_OFFSET_ORIGIN = 4 * MOST_LIMBS,
    FRAME_OFFSET_STEP = 6 * MOST_LIMBS,
    FRAME_TO_SQUARE = 8 * MOST_LIMBS,  // this and the next seven belong to a MinibrotMap
    FRAME_TO_SQUARE_EXPONENT = 10 * MOST_LIMBS,
    FRAME_MINIBROT_NORM,       // of its domain, or of the largest w that can be squared
    FRAME_MINIBROT_LOG2_NORM,  // of its domain
    FRAME_CARDIOID_MARGIN,
    FRAME_MAP_DEGREE,
    FRAME_MAP_OFFSET_DEGREE,
    FRAME_SLOPE_PHASE,  // a complex number of one limb: the direction of dC/dc, where slopes have left it out
    FRAME_IS_MINIBROT = FRAME_SLOPE_PHASE + 2,  // whether this is a minibrot's own plane
    FRAME_X_SCALE,
    FRAME_Y_SCALE,
    FRAME_X_SHIFT,
    FRAME_Y_SHIFT,
    FRAME_PIXEL,
    FRAME_OFFSET_PIXEL,
    FRAME_OFFSET_UNIT,
    FRAME_HAND_OVER,          // from this |z - Z| on, a pixel does without the reference
    FRAME_HAND_OVER_AT_SKIP,  // no smaller, since further skips may still pay
    FRAME_LINEAR_SHARE,       // below this share of a node's radius, its higher terms are left out
    FRAME_LINEAR_EXPONENT,    // log2 of that
    FRAME_PLAIN_EXPONENT,     // from this exponent on, it does without extended exponents
    FRAME_BLOCK_COLUMNS,
    FRAME_BLOCK_SCALE,  // this pair times w, plus the next, is a pixel's place among the blocks
    FRAME_BLOCK_SHIFT = FRAME_BLOCK_SCALE + 2,
    FRAME_REALS = FRAME_BLOCK_SHIFT + 2
};

// A minibrot's map with higher terms has u for c. Its terms follow the frame's reals: for each power of w^2 those of u,
// highest first.
enum { MOST_MAP_DEGREE = 16 };

// A BlockSeries. Its node and count are stored as the bits of an integer.
enum {
    BLOCK_CENTRE,
    BLOCK_INVERSE_RADIUS = BLOCK_CENTRE + 2,
    BLOCK_EXPONENT,
    BLOCK_NODE,
    BLOCK_COUNT,
    BLOCK_TERMS,
    BLOCK_REALS = BLOCK_TERMS + 16
};

// A node of the skip table; see core/fractal/perturbation/skip_table.h. Offsets and lengths are stored as the bits of
// an integer. A float holds only COUNT_LOW_BITS of a length, and one more pair of reals ends its node with the rest.
// Radii are powers of two, or with extended exponents their log2.
enum {
    NODE_DESCENT,  // the radii of the node and of its next first descendants, which follow it; infinite from a leaf on
    LEVELS_AT_ONCE = 4,
    NODE_RADIUS = NODE_DESCENT + LEVELS_AT_ONCE,
    NODE_LENGTH,
    NODE_NEXT,  // or END_OF_ORBIT
    NODE_RESTART,
    NODE_END_EXPONENT,  // without extended exponents, a leaf has its NODE_FIRST_POINT in the orbit here
    NODE_FIRST_POINT = NODE_END_EXPONENT,
    NODE_REBASE_ABOVE,  // for the larger part of z - Z at its end, in the unit of that Z
    NODE_SERIES_EXPONENT,
    NODE_OFFSET_EXPONENT,
    NODE_HIGHER_TERMS,                       // three complex numbers of one limb
    NODE_WIDE_TERMS = NODE_HIGHER_TERMS + 6  // three of all limbs: the linear term, that of u, and the last Z
};

// No node follows the last ones: all their pixels rebase.
enum { END_OF_ORBIT = -1 };

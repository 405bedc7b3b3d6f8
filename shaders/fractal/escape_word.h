// What is known of a pixel, in one 64-bit word, so that a frame crosses the bus quickly. Shared with the host.
//
// An escaped pixel holds its count N above the fraction log2(ln|z_N|) - FRACTION_FLOOR, in fixed point over [0, 2).
// Counts below 2^38 leave the fraction 25 bits. Longer ones set the top bit and leave it 13.
enum EscapeWord {
    WORD_PENDING = 0,   // not computed yet
    WORD_AT_LIMIT = 1,  // had not escaped at the iteration limit
    WORD_INTERIOR = 2,  // never escapes
    FRACTION_FLOOR = 2,
    SHORT_COUNT_FRACTION_BITS = 25,
    LONG_COUNT_FRACTION_BITS = 13
};

// What is known of an escaped pixel on request. Angles are in the plane, in 65536ths of a turn.
typedef struct {
    float pixels;                // |z| ln|z| / |dz/dc|
    unsigned short escapeAngle;  // of z_N
    unsigned short away;         // the direction in which |z_N| grows fastest, which leads away from the set
} DistanceEstimate;

// Pixels in flight, and their way through lists to the field. Packing the unfinished ones after each round keeps the
// lanes full, and makes every round a point at which a frame can pause or stop.

#define ESCAPE_NORM REAL(65536.0)
#define LOG_OF_TWO REAL(0.6931471805599453)
#define COUNT_LOW_MASK ((1 << COUNT_LOW_BITS) - 1)
// Whether the integer of one lane holds any count.
#define WIDE_COUNTS (sizeof(lane_int) == sizeof(mm_long))
#define PLANE_SLOPE (PLANE_Z + 2 * LIMBS)
#define PLANE_TRAIL (PLANE_SLOPE + 4)

// Every fractal kernel takes the same parameters, so that one loop on the host drives them all. None uses them all.
#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)
#define ROUND_PARAMETERS                                                                                  \
    Round round, GLOBAL const real *frame, GLOBAL const Tile *tiles, GLOBAL const real *nodes,            \
        GLOBAL const real *orbit, GLOBAL const real *blocks, GLOBAL const real *input, GLOBAL real *kept, \
        GLOBAL real *passed, GLOBAL int *tallies, GLOBAL mm_ulong *escapes, GLOBAL DistanceEstimate *distances
#define ROUND_ARGUMENTS round, frame, tiles, nodes, orbit, blocks, input, kept, passed, tallies, escapes, distances

typedef struct {
    vreal planes[TRAIL_PLANES];
} Trail;

typedef struct {
    vint x;
    vint y;
    vint countLow;
    vint countHigh;  // 0 with WIDE_COUNTS
    vint node;
    vreal exponent;
    Complex z;
    Plain slope;  // the derivative of z, per pixel
#if SLOPES == 2
    Plain upSlope;  // where it depends on the direction, `slope` is only that across
    Trail trail;    // see formula/trail.cl
#endif
} Pixels;

// Which planes are in use. Always a constant, so the others cost nothing.
#define WITH_SLOPE 1
#define WITH_NODE 2
#define WITH_EXPONENT 4

DEVICE vint onlyIn(vmask mask, vint a) {
    return choose(mask, a, (vint)0);
}

// The pixels' places in the field, as plain arrays for a loop over lanes.
typedef struct {
    lane_int x[LANES];
    lane_int y[LANES];
} Places;

DEVICE Places placesOf(const Pixels* pixels) {
    Places places;
    storeLanes(places.x, pixels->x);
    storeLanes(places.y, pixels->y);
    return places;
}

DEVICE lane_int placeOf(const Places* places, int lane, Round round) {
    return places->y[lane] * round.width + places->x[lane];
}

DEVICE vmask stillPending(const Pixels* pixels, vmask mask, Round round, GLOBAL const mm_ulong* escapes) {
    const Places places = placesOf(pixels);
    lane_int pending[LANES] = {0};
    for (mm_ulong lanes = laneBits(mask); lanes != 0; lanes &= lanes - 1) {
        pending[lowestLane(lanes)] = escapes[placeOf(&places, lowestLane(lanes), round)] == WORD_PENDING;
    }
    return loadLanes(pending) > (vint)0;
}

DEVICE Pixels blankPixels() {
    Pixels pixels;
    pixels.x = pixels.y = pixels.countLow = pixels.countHigh = pixels.node = 0;
    pixels.exponent = REAL(0.0);
    pixels.slope = makePlain(REAL(0.0), REAL(0.0));
    pixels.z = widen(pixels.slope);
#if SLOPES == 2
    pixels.upSlope = pixels.slope;
    UNROLL for (int i = 0; i < TRAIL_PLANES; ++i) pixels.trail.planes[i] = REAL(0.0);
#endif
    return pixels;
}

// A tile's pixels go in squares of 4 x 4, since neighbours take the same way for longest.
#define COLUMN_IN_TILE(index) (((index)&3) | (((index) >> 2) & 12))
#define ROW_IN_TILE(index) ((((index) >> 2) & 3) | (((index) >> 4) & 12))

// These have a count of 0 and still need their z.
DEVICE Pixels pixelsOfTile(Tile tile, int first) {
    Pixels pixels = blankPixels();
    // `first` and a lane's index have no bits in common.
    pixels.x = toInt(toReal(COLUMN_IN_TILE(laneIndex())) * (real)tile.stride) +
               (vint)(tile.x + COLUMN_IN_TILE(first) * tile.stride);
    pixels.y =
        toInt(toReal(ROW_IN_TILE(laneIndex())) * (real)tile.stride) + (vint)(tile.y + ROW_IN_TILE(first) * tile.stride);
    return pixels;
}

DEVICE Pixels pixelsOfList(int planes, GLOBAL const real* list, int capacity) {
    Pixels pixels = blankPixels();
    pixels.x = asInt(loadLanes(list + PLANE_X * capacity));
    pixels.y = asInt(loadLanes(list + PLANE_Y * capacity));
    pixels.countLow = asInt(loadLanes(list + PLANE_COUNT_LOW * capacity));
    if (!WIDE_COUNTS) pixels.countHigh = asInt(loadLanes(list + PLANE_COUNT_HIGH * capacity));
    if (planes & WITH_NODE) pixels.node = asInt(loadLanes(list + PLANE_NODE * capacity));
    if (planes & WITH_EXPONENT) pixels.exponent = loadLanes(list + PLANE_EXPONENT * capacity);
    EACH_LIMB {
        pixels.z.x[limb] = loadLanes(list + (PLANE_Z + 2 * limb) * capacity);
        pixels.z.y[limb] = loadLanes(list + (PLANE_Z + 2 * limb + 1) * capacity);
    }
    if (planes & WITH_SLOPE) {
        pixels.slope.x = loadLanes(list + PLANE_SLOPE * capacity);
        pixels.slope.y = loadLanes(list + (PLANE_SLOPE + 1) * capacity);
#if SLOPES == 2
        pixels.upSlope.x = loadLanes(list + (PLANE_SLOPE + 2) * capacity);
        pixels.upSlope.y = loadLanes(list + (PLANE_SLOPE + 3) * capacity);
        UNROLL for (int i = 0; i < TRAIL_PLANES; ++i) pixels.trail.planes[i] =
            loadLanes(list + (PLANE_TRAIL + i) * capacity);
#endif
    }
    return pixels;
}

DEVICE bool comesFromTiles(Round round) {
    return round.firstTile != NO_TILE;
}

// The round's pixels from `first` on. Sets *present to the lanes that hold one.
DEVICE Pixels loadPixelsAt(int first, int planes, vmask* present, ROUND_PARAMETERS) {
    if (comesFromTiles(round)) {
        const Pixels pixels = pixelsOfTile(tiles[round.firstTile + first / TILE_PIXELS], first);
        *present = (pixels.x < (vint)round.width) & (pixels.y < (vint)round.height);
        if (round.skipKnown) *present = stillPending(&pixels, *present, round, escapes);
        return pixels;
    }
    Pixels pixels = pixelsOfList(planes, input + round.firstInList + first, round.capacity);
    *present = firstLanes(round.count - first);
    pixels.node = onlyIn(*present, pixels.node);
    return pixels;
}

DEVICE Pixels loadPixels(int planes, vmask* present, ROUND_PARAMETERS) {
    return loadPixelsAt(GLOBAL_ID * LANES, planes, present, ROUND_ARGUMENTS);
}

// Stores the lanes of `mask` next to each other.
DEVICE void storePixels(const Pixels* pixels, vmask mask, int planes, GLOBAL real* list, int capacity) {
    storePacked(list + PLANE_X * capacity, asReal(pixels->x), mask);
    storePacked(list + PLANE_Y * capacity, asReal(pixels->y), mask);
    storePacked(list + PLANE_COUNT_LOW * capacity, asReal(pixels->countLow), mask);
    if (!WIDE_COUNTS) storePacked(list + PLANE_COUNT_HIGH * capacity, asReal(pixels->countHigh), mask);
    if (planes & WITH_NODE) storePacked(list + PLANE_NODE * capacity, asReal(pixels->node), mask);
    if (planes & WITH_EXPONENT) storePacked(list + PLANE_EXPONENT * capacity, pixels->exponent, mask);
    EACH_LIMB {
        storePacked(list + (PLANE_Z + 2 * limb) * capacity, pixels->z.x[limb], mask);
        storePacked(list + (PLANE_Z + 2 * limb + 1) * capacity, pixels->z.y[limb], mask);
    }
    if (planes & WITH_SLOPE) {
        storePacked(list + PLANE_SLOPE * capacity, pixels->slope.x, mask);
        storePacked(list + (PLANE_SLOPE + 1) * capacity, pixels->slope.y, mask);
#if SLOPES == 2
        storePacked(list + (PLANE_SLOPE + 2) * capacity, pixels->upSlope.x, mask);
        storePacked(list + (PLANE_SLOPE + 3) * capacity, pixels->upSlope.y, mask);
        UNROLL for (int i = 0; i < TRAIL_PLANES; ++i)
            storePacked(list + (PLANE_TRAIL + i) * capacity, pixels->trail.planes[i], mask);
#endif
    }
}

DEVICE void appendPixels(const Pixels* pixels, vmask mask, int planes, GLOBAL real* list, GLOBAL int* tally,
                         int capacity) {
    if (anyLane(mask)) storePixels(pixels, mask, planes, list + atomicReserve(tally, countLanes(mask)), capacity);
}

// w; see FRAME_ORIGIN.
DEVICE Plain fromMiddle(const Pixels* pixels, GLOBAL const real* frame) {
    return makePlain((toReal(pixels->x) + frame[FRAME_X_SHIFT]) * frame[FRAME_X_SCALE],
                     (toReal(pixels->y) + frame[FRAME_Y_SHIFT]) * frame[FRAME_Y_SCALE]);
}

// origin + step w, for the pair of the frame that starts at `origin`.
DEVICE Complex locate(const Pixels* pixels, GLOBAL const real* frame, int origin) {
    const Plain w = fromMiddle(pixels, frame);
    return complexMulAdd(broadcastComplex(frame + origin + 2 * MOST_LIMBS), widen(w), broadcastComplex(frame + origin));
}

// The iterations left until the limit; in narrow lanes, within 2^30 of 0.
DEVICE vint iterationsLeft(const Pixels* pixels, mm_long limit) {
    if (WIDE_COUNTS) return (vint)(lane_int)limit - pixels->countLow;
    const vint high = (vint)(lane_int)(limit >> COUNT_LOW_BITS) - pixels->countHigh;
    const vint low = (vint)(lane_int)(limit & COUNT_LOW_MASK) - pixels->countLow;
    const vint left = (high << COUNT_LOW_BITS) + low;
    return choose(high > (vint)3, (vint)(1 << 30), choose(high < (vint)-3, (vint)(-(1 << 30)), left));
}

DEVICE mm_ulong wholeCount(lane_int low, lane_int high) {
    return WIDE_COUNTS ? low : ((mm_ulong)high << COUNT_LOW_BITS) + low;
}

DEVICE void addToCount(Pixels* pixels, vint iterations) {
    const vint low = pixels->countLow + iterations;
    pixels->countLow = WIDE_COUNTS ? low : low & (vint)COUNT_LOW_MASK;
    if (!WIDE_COUNTS) pixels->countHigh += low >> COUNT_LOW_BITS;
}

DEVICE void multiplyCount(Pixels* pixels, vmask mask, mm_long factor) {
    if (WIDE_COUNTS) {
        // No limit comes near 2^51, so the product is exact.
        pixels->countLow = toInt(toReal(pixels->countLow) * (real)factor);
        return;
    }
    lane_int lows[LANES], highs[LANES];
    storeLanes(lows, pixels->countLow);
    storeLanes(highs, pixels->countHigh);
    for (mm_ulong lanes = laneBits(mask); lanes != 0; lanes &= lanes - 1) {
        const int lane = lowestLane(lanes);
        const mm_ulong count = wholeCount(lows[lane], highs[lane]) * factor;
        lows[lane] = (lane_int)(count & COUNT_LOW_MASK);
        highs[lane] = (lane_int)(count >> COUNT_LOW_BITS);
    }
    pixels->countLow = loadLanes(lows);
    pixels->countHigh = loadLanes(highs);
}

DEVICE void markPixels(const Pixels* pixels, vmask mask, int word, Round round, GLOBAL mm_ulong* escapes) {
    if (!anyLane(mask)) return;
    const Places places = placesOf(pixels);
    for (mm_ulong lanes = laneBits(mask); lanes != 0; lanes &= lanes - 1) {
        escapes[placeOf(&places, lowestLane(lanes), round)] = word;
    }
}

// As in a DistanceEstimate; 0 for what is not finite.
DEVICE vint angleOf(Plain a) {
    const vreal ratio = choose(fabs(a.x) > fabs(a.y), a.y / a.x, -a.x / a.y);
    const vreal quarters = choose(fabs(a.x) > fabs(a.y), choose(a.x > REAL(0.0), (vreal)REAL(0.0), (vreal)REAL(2.0)),
                                  choose(a.y > REAL(0.0), (vreal)REAL(1.0), (vreal)REAL(3.0)));
    const vreal steps = mulAdd(atan(ratio), (vreal)REAL(10430.378350470453), quarters * REAL(16384.0));
    return toInt(rint(choose(fabs(ratio) <= REAL(1.0), steps, (vreal)REAL(0.0)))) & (vint)0xFFFF;
}

// `z` is as it escaped, and `away` is any multiple of the gradient of |z| in the plane.
DEVICE void storeDistances(const Places* places, vmask mask, vreal pixels, Plain z, Plain away, Round round,
                           GLOBAL DistanceEstimate* distances) {
    real lengths[LANES];
    lane_int angles[LANES], directions[LANES];
    // A slope that has overflowed belongs to a pixel that all but touches the set.
    storeLanes(lengths, choose(pixels > REAL(0.0), pixels, (vreal)REAL(0.0)));
    storeLanes(angles, angleOf(z));
    storeLanes(directions, angleOf(away));
    for (mm_ulong lanes = laneBits(mask); lanes != 0; lanes &= lanes - 1) {
        const int lane = lowestLane(lanes);
        const DistanceEstimate distance = {
            (float)lengths[lane], (unsigned short)angles[lane], (unsigned short)directions[lane], {0, 0, 0}};
        distances[placeOf(places, lane, round)] = distance;
    }
}

DEVICE bool isShortCount(mm_ulong count) {
    return count >> (63 - SHORT_COUNT_FRACTION_BITS) == 0;
}

DEVICE mm_ulong escapeWord(mm_ulong count, lane_int fraction) {
    if (isShortCount(count)) return count << SHORT_COUNT_FRACTION_BITS | fraction;
    return (mm_ulong)1 << 63 | count << LONG_COUNT_FRACTION_BITS |
           fraction >> (SHORT_COUNT_FRACTION_BITS - LONG_COUNT_FRACTION_BITS);
}

// The lanes of `mask` have escaped at their counts, which may be past the limit. See escape_word.h for `overshoot`.
DEVICE void writeEscapes(int planes, const Pixels* pixels, vmask mask, vreal overshoot, vreal distance, Plain z,
                         Plain away, Round round, GLOBAL mm_ulong* escapes, GLOBAL DistanceEstimate* distances) {
    const vmask inTime = mask & (iterationsLeft(pixels, round.limit) > (vint)-1);
    markPixels(pixels, mask & !inTime, WORD_AT_LIMIT, round, escapes);
    const real one = 1 << (SHORT_COUNT_FRACTION_BITS - 1);
    const vint fraction = toInt(rint((overshoot - (real)FRACTION_FLOOR) * one));
    const Places places = placesOf(pixels);
    if (planes & WITH_SLOPE) storeDistances(&places, inTime, distance, z, away, round, distances);
    lane_int fractions[LANES], lows[LANES], highs[LANES];
    // Mostly a vector can make all its words at once.
    if (LANES > 1 && WIDE_COUNTS && isShortCount(round.limit) && allLanes(inTime)) {
        storeLanes(lows, pixels->countLow << SHORT_COUNT_FRACTION_BITS | fraction);
        UNROLL for (int lane = 0; lane < LANES; ++lane) escapes[placeOf(&places, lane, round)] = lows[lane];
        return;
    }
    storeLanes(fractions, fraction);
    storeLanes(lows, pixels->countLow);
    storeLanes(highs, pixels->countHigh);
    for (mm_ulong lanes = laneBits(inTime); lanes != 0; lanes &= lanes - 1) {
        const int lane = lowestLane(lanes);
        escapes[placeOf(&places, lane, round)] = escapeWord(wholeCount(lows[lane], highs[lane]), fractions[lane]);
    }
}

// Whether a perturbed pixel is back where it was at `start`, and so on an attracting cycle. The tolerance is relative
// to its difference, and 2^8 times the rounding of a pair of floats.
DEVICE vmask hasReturned(int planes, const Pixels* pixels, const Pixels* start) {
    const vmask returned = (pixels->node == start->node) & (largestPart(narrowDifference(pixels->z, start->z)) <=
                                                            largestPart(leading(start->z)) * REAL(0x1p-38));
    if (planes & WITH_EXPONENT) return returned & (pixels->exponent == start->exponent);
    return returned;
}

DEVICE int bitsAt(GLOBAL const real* reals, int index) {
    return (int)firstLane(asInt((vreal)reals[index]));
}

// How a round ended for each lane. The others have more of the same to do.
typedef struct {
    vmask present;
    vmask interior;
    vmask passing;
    vint iterations;
} Outcome;

DEVICE void endRound(Pixels* pixels, Outcome outcome, int keptPlanes, int passedPlanes, ROUND_PARAMETERS) {
    addToCount(pixels, outcome.iterations);
    const vmask open = outcome.present & !outcome.interior;
    const vint left = iterationsLeft(pixels, round.limit);
    // A pixel that passes at the limit may have escaped just there.
    const vmask passing = open & outcome.passing & (left > (vint)-1);
    const vmask staying = open & !outcome.passing & (left > (vint)0);
    markPixels(pixels, outcome.interior, WORD_INTERIOR, round, escapes);
    markPixels(pixels, open & !(passing | staying), WORD_AT_LIMIT, round, escapes);
    appendPixels(pixels, staying, keptPlanes, kept, tallies + TALLY_KEPT, round.capacity);
    appendPixels(pixels, passing, passedPlanes, passed + round.passedSoFar, tallies + TALLY_PASSED, round.capacity);
}
// NOLINTEND(misc-unused-parameters)

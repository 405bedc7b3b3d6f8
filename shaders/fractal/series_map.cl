// A minibrot's map with its higher terms (core/fractal/perturbation/minibrot_map.h), under the names of square_map.cl.

#define MAP_IS_LOCAL 1

// A polynomial in w^2, whose terms are each lane's own.
typedef struct {
    Complex c;
    Complex terms[MOST_MAP_DEGREE];  // from that of w^2 on
    int degree;
    Plain perPixel[MOST_MAP_DEGREE + 1];  // the change of c and of each term
} Map;

DEVICE void locateMap(int planes, Map* map, const Pixels* pixels, GLOBAL const real* frame) {
    const Complex offset = locate(pixels, frame, FRAME_ORIGIN);
    const int offsetDegree = (int)frame[FRAME_MAP_OFFSET_DEGREE];
    GLOBAL const real* term = frame + FRAME_REALS;
    map->degree = (int)frame[FRAME_MAP_DEGREE];
    for (int power = 0; power <= map->degree; ++power, term += 2 * LIMBS) {
        Complex sum = broadcastComplex(term);
        Plain derivative = makePlain(REAL(0.0), REAL(0.0));
        for (int lower = 0; lower < offsetDegree; ++lower) {
            term += 2 * LIMBS;
            derivative = plainMulAdd(derivative, leading(offset), leading(sum));
            sum = complexMulAdd(sum, offset, broadcastComplex(term));
        }
        if (planes & WITH_SLOPE) map->perPixel[power] = plainScale(derivative, frame[FRAME_OFFSET_PIXEL]);
        if (power == 0) {
            map->c = sum;
        } else {
            map->terms[power - 1] = sum;
        }
    }
}

DEVICE Complex applyMap(const Map* map, Complex w) {
    const Complex square = complexMul(w, w);
    Complex sum = map->terms[map->degree - 1];
    for (int power = map->degree - 1; power > 0; --power) sum = complexMulAdd(sum, square, map->terms[power - 1]);
    return complexMulAdd(sum, square, map->c);
}

DEVICE Plain mapSlope(const Map* map, Complex w, Plain slope) {
    const Plain square = plainMul(leading(w), leading(w));
    Plain byW = makePlain(REAL(0.0), REAL(0.0));
    for (int power = map->degree; power > 0; --power) {
        byW = plainMulAdd(byW, square, plainScale(leading(map->terms[power - 1]), (real)(2 * power)));
    }
    return plainMul(plainMul(byW, leading(w)), slope);
}

DEVICE Plain mapPixelSlope(const Map* map, Complex w, Plain slope) {
    const Plain square = plainMul(leading(w), leading(w));
    slope = mapSlope(map, w, slope);
    Plain byPixel = map->perPixel[map->degree];
    for (int power = map->degree; power > 0; --power) byPixel = plainMulAdd(byPixel, square, map->perPixel[power - 1]);
    return makePlain(slope.x + byPixel.x, slope.y + byPixel.y);
}

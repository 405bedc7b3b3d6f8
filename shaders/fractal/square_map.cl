// The map z -> z^2 + c of each lane. series_map.cl gives the same names to a minibrot's map.

// Whether the map holds only for |z|^2 below FRAME_MINIBROT_NORM.
#define MAP_IS_LOCAL 0

typedef struct {
    Complex c;
    real pixel;
} Map;

DEVICE void locateMap(int planes, Map* map, const Pixels* pixels, GLOBAL const real* frame) {
    map->c = locate(pixels, frame, FRAME_ORIGIN);
    map->pixel = planes & WITH_SLOPE ? frame[FRAME_PIXEL] : REAL(0.0);
}

DEVICE Complex applyMap(const Map* map, Complex z) {
    return complexSquareAdd(z, map->c);
}

// `slope` times the derivative in z.
// NOLINTNEXTLINE(misc-unused-parameters): other maps need theirs
DEVICE Plain mapSlope(const Map* map, Complex z, Plain slope) {
    return plainMul(plainScale(narrow(z), REAL(2.0)), slope);
}

// That, plus the derivative in the pixel's position.
DEVICE Plain mapPixelSlope(const Map* map, Complex z, Plain slope) {
    return plainMulAdd(plainScale(narrow(z), REAL(2.0)), slope, makePlain(map->pixel, REAL(0.0)));
}

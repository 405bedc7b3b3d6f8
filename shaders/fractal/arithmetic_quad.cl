// Quad-double on fixed grids: limb k is a whole multiple of 2^-48(k+1), and a fifth double guards the four. For
// |z|, |c| <= 2 a step errs by less than 2^-230. Larger numbers, which are about to escape, keep a double's precision.
//
// Each level is summed in an accumulator that starts from a large offset, so that its last bit is the level's grid.
// A fused multiply-add then rounds a product to the grid, and a second one gives what was cut off, which lies on the
// next grid. No two-sum is needed.

CONSTANT real kGridOffsets[] = {0x1.8p4, 0x1.8p-44, 0x1.8p-92, 0x1.8p-140, 0};

// result = a b + c
DEVICE void productPlus(const vreal* a, const vreal* b, const vreal* c, vreal* result) {
    vreal sums[LIMBS], cutOff[LIMBS];
    EACH_LIMB sums[limb] = c[limb] + kGridOffsets[limb];
    // The levels do not wait for each other: what is cut off joins the next one last.
    UNROLL for (int part = 0; part < LIMBS; ++part) {
        UNROLL for (int limb = LIMBS - 1; limb >= part; --limb) {
            const vreal sum = fma(a[part], b[limb - part], sums[limb]);
            const vreal rest = fms(a[part], b[limb - part], sum - sums[limb]);
            if (part == 0) cutOff[limb] = rest;
            if (part > 0) cutOff[limb] += rest;
            sums[limb] = sum;
        }
    }
    UNROLL for (int limb = 1; limb < LIMBS; ++limb) sums[limb] += cutOff[limb - 1];
    vreal excess = sums[LIMBS - 1];
    UNROLL for (int limb = LIMBS - 1; limb > 0; --limb) {
        const vreal carried = sums[limb - 1] + excess;
        result[limb] = excess - (carried - sums[limb - 1]);
        excess = carried - kGridOffsets[limb - 1];
    }
    result[0] = excess;
}

DEVICE Complex complexMulAdd(Complex a, Complex b, Complex c) {
    productPlus(a.x, b.x, c.x, c.x);
    productPlus(a.x, b.y, c.y, c.y);
    productPlus(a.y, b.x, c.y, c.y);
    EACH_LIMB a.y[limb] = -a.y[limb];
    productPlus(a.y, b.y, c.x, c.x);
    return c;
}

// Limbs on one grid add exactly, so x^2 - y^2 is one product.
DEVICE Complex complexSquareAdd(Complex z, Complex c) {
    vreal sum[LIMBS], difference[LIMBS], twice[LIMBS];
    EACH_LIMB {
        sum[limb] = z.x[limb] + z.y[limb];
        difference[limb] = z.x[limb] - z.y[limb];
        twice[limb] = z.x[limb] + z.x[limb];
    }
    productPlus(sum, difference, c.x, c.x);
    productPlus(twice, z.y, c.y, c.y);
    return c;
}

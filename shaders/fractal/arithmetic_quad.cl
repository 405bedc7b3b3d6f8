// Quad-double on fixed grids: limb k is a whole multiple of 2^-48(k+1), and a fifth double guards the four. For
// |z|, |c| <= 2 a step errs by less than 2^-230. Larger numbers, which are about to escape, keep a double's precision.
//
// Each level is summed in an accumulator that starts from a large offset, so that its last bit is the level's grid.
// A fused multiply-add then rounds a product to the grid, and a second one gives what was cut off, which lies on the
// next grid. No two-sum is needed. An offset lies on the grid above, so it goes there with the carry, and that level
// starts as much lower.

CONSTANT real kGridOffsets[] = {0x1.8p4, 0x1.8p-44, 0x1.8p-92, 0x1.8p-140, 0, 0};

// result = a b + c
DEVICE void productPlus(const vreal* a, const vreal* b, const vreal* c, vreal* result) {
    vreal cutOffAbove;
    // Level by level, few values are alive at once. No level waits for another until its products are summed.
    EACH_LIMB {
        vreal sum = c[limb] + (kGridOffsets[limb] - kGridOffsets[limb + 1]), cutOff;
        UNROLL for (int part = 0; part <= limb; ++part) {
            const vreal next = fma(a[part], b[limb - part], sum);
            const vreal rest = fms(a[part], b[limb - part], next - sum);
            cutOff = part == 0 ? rest : cutOff + rest;
            sum = next;
        }
        if (limb == 0) {
            result[limb] = sum - kGridOffsets[limb];
        } else {
            sum += cutOffAbove;
            const vreal carry = (sum + kGridOffsets[limb - 1]) - kGridOffsets[limb - 1];
            result[limb - 1] += carry;
            result[limb] = sum - carry;
        }
        cutOffAbove = cutOff;
    }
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

DEVICE Complex complexTimesRealAdd(Complex a, const vreal* factor, Complex c) {
    productPlus(a.x, factor, c.x, c.x);
    productPlus(a.y, factor, c.y, c.y);
    return c;
}

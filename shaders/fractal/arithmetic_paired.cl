// Two floats for each part, good to about 2^-46 of the largest term: for devices whose doubles are slow or absent.

// A sum under way: `high` holds what fits, and `low` gathers the rounding errors.
typedef struct {
    vreal high;
    vreal low;
} Sum;

DEVICE Sum startSum(const vreal* a) {
    Sum sum;
    sum.high = a[0];
    sum.low = a[1];
    return sum;
}

DEVICE Sum productOf(const vreal* a, const vreal* b, real factor) {
    Sum product;
    const vreal high = a[0] * factor;
    product.high = twoProduct(high, b[0], &product.low);
    product.low = mulAdd(high, b[1], mulAdd(a[1] * factor, b[0], product.low));
    return product;
}

DEVICE Sum plus(Sum a, Sum b) {
    Sum sum;
    sum.high = twoSum(a.high, b.high, &sum.low);
    sum.low += a.low + b.low;
    return sum;
}

DEVICE Complex finishSums(Sum x, Sum y) {
    Complex result;
    result.x[0] = x.high + x.low;
    result.x[1] = x.low - (result.x[0] - x.high);
    result.y[0] = y.high + y.low;
    result.y[1] = y.low - (result.y[0] - y.high);
    return result;
}

DEVICE Sum realPartOfProduct(Complex a, Complex b) {
    return plus(productOf(a.x, b.x, 1), productOf(a.y, b.y, -1));
}

DEVICE Sum imaginaryPartOfProduct(Complex a, Complex b) {
    return plus(productOf(a.x, b.y, 1), productOf(a.y, b.x, 1));
}

DEVICE Complex complexAdd(Complex a, Complex b) {
    return finishSums(plus(startSum(a.x), startSum(b.x)), plus(startSum(a.y), startSum(b.y)));
}

DEVICE Complex complexMul(Complex a, Complex b) {
    return finishSums(realPartOfProduct(a, b), imaginaryPartOfProduct(a, b));
}

DEVICE Complex complexMulAdd(Complex a, Complex b, Complex c) {
    return finishSums(plus(realPartOfProduct(a, b), startSum(c.x)), plus(imaginaryPartOfProduct(a, b), startSum(c.y)));
}

DEVICE Complex complexSquareAdd(Complex z, Complex c) {
    return finishSums(plus(realPartOfProduct(z, z), startSum(c.x)), plus(productOf(z.x, z.y, 2), startSum(c.y)));
}

DEVICE Complex complexTimesRealAdd(Complex a, const vreal* factor, Complex c) {
    return finishSums(plus(productOf(a.x, factor, 1), startSum(c.x)), plus(productOf(a.y, factor, 1), startSum(c.y)));
}

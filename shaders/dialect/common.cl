// The part of the dialect that is written in the dialect. Every program starts with it.

#define MAX_LOCAL_SIZE 128

#if REAL_BITS == 64
#define MANTISSA_BITS 52
#define EXPONENT_BIAS 1023
#else
#define MANTISSA_BITS 23
#define EXPONENT_BIAS 127
#endif

// Adding this to a small whole number leaves the number in the mantissa's low bits.
#define WHOLE_NUMBER_OFFSET ((real)((lane_int)1 << MANTISSA_BITS))

// Sums across work-items add these with ATOMIC_ADD, so their order cannot change the total. The format is 32.32:
// normalise the terms first.
DEVICE mm_long realToFixedPoint(real x) {
    return (mm_long)rint(x * REAL(0x1p32));
}

DEVICE real fixedPointToReal(mm_long x) {
    return (real)x * REAL(0x1p-32);
}

// 2^exponent for a whole exponent: 0 below the normal range, and the largest power above it.
DEVICE vreal powerOfTwo(vreal exponent) {
    const vreal clamped = fmin(fmax(exponent, (vreal)(real)-EXPONENT_BIAS), (vreal)(real)EXPONENT_BIAS);
    return asReal(asInt(clamped + (WHOLE_NUMBER_OFFSET + EXPONENT_BIAS)) << MANTISSA_BITS);
}

// floor(log2(magnitude)), and -EXPONENT_BIAS for 0.
DEVICE vreal exponentOf(vreal magnitude) {
    const vint biased = asInt(magnitude) >> MANTISSA_BITS;
    return asReal(biased | asInt((vreal)WHOLE_NUMBER_OFFSET)) - (WHOLE_NUMBER_OFFSET + EXPONENT_BIAS);
}

// The error-free transforms: the result plus *error is exact.
DEVICE vreal twoSum(vreal a, vreal b, vreal* error) {
    const vreal sum = a + b;
    const vreal partOfB = sum - a;
    *error = (a - (sum - partOfB)) + (b - partOfB);
    return sum;
}

DEVICE vreal twoProduct(vreal a, vreal b, vreal* error) {
    const vreal product = a * b;
    *error = fms(a, b, product);
    return product;
}

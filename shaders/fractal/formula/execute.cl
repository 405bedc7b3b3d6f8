// One instruction of a formula, applied to a pixel's own z.

DEVICE Point pointSquareAdd(Point z, Point addend) {
    const Plain twice = plainScale(narrow(z.value), REAL(2.0));
    addend.value = complexSquareAdd(z.value, addend.value);
    addend.across = plainMulAdd(twice, z.across, addend.across);
    addend.up = plainMulAdd(twice, z.up, addend.up);
    return addend;
}

DEVICE Point pointMulAdd(Point a, Point b, Point addend) {
    addend.value = complexMulAdd(a.value, b.value, addend.value);
    addend.across = plainMulAdd(narrow(a.value), b.across, plainMulAdd(narrow(b.value), a.across, addend.across));
    addend.up = plainMulAdd(narrow(a.value), b.up, plainMulAdd(narrow(b.value), a.up, addend.up));
    return addend;
}

DEVICE void execute(int flags, GLOBAL const real* instruction, Point* z, Point* stored, Point c) {
    if (flags & STORE_UNFOLDED) *stored = *z;
    foldLike(flags, narrow(z->value), z);
    if (flags & STORE_FOLDED) *stored = *z;
    if (!(flags & ADD_C)) c = zeroPoint();
    if (flags & TIMES_ITSELF) {
        *z = pointSquareAdd(*z, c);
    } else {
        Point factor = *stored;
        if (!(flags & TIMES_STORED)) factor = constantPoint(broadcastComplex(instruction + INSTRUCTION_FACTOR));
        *z = pointMulAdd(*z, factor, c);
    }
}

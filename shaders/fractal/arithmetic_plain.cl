// One float or double for each part.

DEVICE Complex complexAdd(Complex a, Complex b) {
    return widen(makePlain(a.x[0] + b.x[0], a.y[0] + b.y[0]));
}

DEVICE Complex complexMul(Complex a, Complex b) {
    return widen(plainMul(leading(a), leading(b)));
}

DEVICE Complex complexMulAdd(Complex a, Complex b, Complex c) {
    return widen(plainMulAdd(leading(a), leading(b), leading(c)));
}

DEVICE Complex complexSquareAdd(Complex z, Complex c) {
    const Plain a = leading(z);
    return widen(makePlain(mulAdd(a.x, a.x, negMulAdd(a.y, a.y, c.x[0])), mulAdd(a.x + a.x, a.y, c.y[0])));
}

DEVICE Complex complexTimesRealAdd(Complex a, const vreal* factor, Complex c) {
    return widen(makePlain(mulAdd(a.x[0], factor[0], c.x[0]), mulAdd(a.y[0], factor[0], c.y[0])));
}

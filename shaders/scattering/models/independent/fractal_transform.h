#ifndef ON_HOST

// The transform of a correlation r^(dimension - 3) exp(-r / cutOff), over 4π:
// Γ(D - 1) ξ^(D - 1) sin((D - 1) atan qξ) / (q (1 + q²ξ²)^((D - 1) / 2)), without its removable poles.
ROUTINE vreal fractalTransform(vreal q, real dimension, real cutOff) {
    const vreal x = q * cutOff, angleOverX = atanOverX(x);
    return tgamma(dimension) * pow(cutOff, dimension) * angleOverX * sinc((dimension - 1) * x * angleOverX) *
           power(1.0 + x * x, (1 - dimension) / 2);
}

// Teixeira's structure factor.
DEVICE vreal aggregateFactor(vreal q, real radius, real dimension, real cutOff) {
    if (dimension == 0) return 2.0;
    return 1.0 + dimension * pow(radius, -dimension) * fractalTransform(q, dimension, cutOff);
}

#endif

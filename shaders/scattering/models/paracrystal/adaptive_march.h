// Integrates a positive function with sharp peaks from 0 to 1. Each lane marches on in panels of its own width, which
// follows the difference between Gauss's 7-point rule and Kronrod's 15-point extension of it.
#ifndef ON_HOST

enum { kKronrodNodes = 15 };

// On [-1, 1], from an end to the middle.
CONSTANT real kKronrodAbscissae[8] = {
    0.991455371120812639, 0.949107912342758525, 0.864864423359769073, 0.741531185599394440,
    0.586087235467691130, 0.405845151377397167, 0.207784955007898468, 0};
CONSTANT real kKronrodWeights[8] = {0.022935322010529225, 0.063092092629978553, 0.104790010322250184,
                                    0.140653259715525919, 0.169004726639267903, 0.190350578064785410,
                                    0.204432940075298892, 0.209482141084727828};
CONSTANT real kGaussWeights[8] = {0, 0.129484966168869693, 0, 0.279705391489276668,
                                  0, 0.381830050505118945, 0, 0.417959183673469388};

struct March {
    vreal start, width, widest, total, kronrod;
    // The two rules' difference for the function, and for the function times x. Both seldom vanish by chance.
    vreal evenError, oddError;
};

// Peaks lie 2π apart in a phase that changes by up to `phase` on the way. No panel spans more than two.
DEVICE struct March startMarch(vreal phase) {
    struct March march;
    march.start = march.total = march.kronrod = march.evenError = march.oddError = 0.0;
    march.width = march.widest = fmin(4 * PI / phase, (vreal)1.0);
    return march;
}

DEVICE real kronrodAbscissa(int node) {
    return node < 8 ? -kKronrodAbscissae[node] : kKronrodAbscissae[14 - node];
}

DEVICE vreal marchNode(const struct March* march, int node) {
    return mulAdd(march->width, (vreal)((1 + kronrodAbscissa(node)) / 2), march->start);
}

DEVICE void addToMarch(struct March* march, int node, vreal value) {
    const int mirrored = min(node, 14 - node);
    const real difference = kKronrodWeights[mirrored] - kGaussWeights[mirrored];
    march->kronrod += kKronrodWeights[mirrored] * value;
    march->evenError += difference * value;
    march->oddError += difference * kronrodAbscissa(node) * value;
}

// Takes the panel or narrows it. Returns whether any lane has further to go.
DEVICE bool advanceMarch(struct March* march) {
    // Kronrod's error is about the 12/7th power of this one of Gauss's.
    const real tolerance = 2e-4, narrowest = 1e-9;
    const vreal error = (fabs(march->evenError) + fabs(march->oddError)) / (tolerance * march->kronrod + 1e-300);
    const vmask isRejected = (error > 1.0) & (march->width > narrowest);
    const vreal taken = choose(isRejected, (vreal)0.0, march->width);
    march->total += 0.5 * taken * march->kronrod;
    march->start += taken;
    // The eighth root suits the approach to a pole, where the error grows more slowly than the rule's order says.
    const vreal growth = fmin(fmax(0.8 / sqrt(sqrt(sqrt(error))), (vreal)0.2), (vreal)4.0);
    march->width = fmin(fmax(march->width * growth, (vreal)narrowest), fmin(march->widest, 1.0 - march->start));
    march->kronrod = march->evenError = march->oddError = 0.0;
    return anyLane(march->width > 0.0);
}

#endif

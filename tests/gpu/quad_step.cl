// One quad-double step for each element. Planes of `count`: the limbs of z, as pairs, then those of c.
KERNEL void stepOnce(GLOBAL real* planes, int count) {
    if (GLOBAL_ID * LANES >= count) return;
    planes += GLOBAL_ID * LANES;
    Complex z, c;
    EACH_LIMB {
        z.x[limb] = loadLanes(planes + 2 * limb * count);
        z.y[limb] = loadLanes(planes + (2 * limb + 1) * count);
        c.x[limb] = loadLanes(planes + 2 * (LIMBS + limb) * count);
        c.y[limb] = loadLanes(planes + (2 * (LIMBS + limb) + 1) * count);
    }
    z = complexSquareAdd(z, c);
    EACH_LIMB {
        storeLanes(planes + 2 * limb * count, z.x[limb]);
        storeLanes(planes + (2 * limb + 1) * count, z.y[limb]);
    }
}

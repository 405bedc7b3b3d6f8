// Plain iteration for the pixels that a work-item's skips have passed. Most escape soon, and never see a list.
//
// An escape is a long chain of dependent operations. With a loop for each link, the processor overlaps many chains.

/// Longer orbits go on in iterate.cl, which also looks for cycles.
constexpr int kMostQuickSteps = 128;
/// The steps between two looks at an orbit, which double after kShortOrbit. An escape goes through the last stride
/// twice.
constexpr int kQuickStride = 4, kShortOrbit = 32;

/// The offsets' planes hold c here.
DEVICE Map mapAt(Group group, int first, const real* frame) {
    return {offsetsAt(group, first), frame[FRAME_PIXEL]};
}

/// Takes a vector of members on by a stride, except those that escape in them. Returns the others.
template <int planes, int stride>
DEVICE vmask iterateStride(Group group, int first, const real* RESTRICT frame) {
    Pixels pixels = membersAt<planes>(group, first);
    const Map map = mapAt(group, first, frame);
    Complex z = pixels.z;
    Plain slope = pixels.slope;
    UNROLL for (int step = 0; step < stride; ++step) {
        slope = mapPixelSlope(&map, z, slope);
        z = applyMap(&map, z);
    }
    const vmask inside = normOf(leading(z)) <= ESCAPE_NORM;
    pixels.z = complexChoose(inside, z, pixels.z);
    pixels.slope = plainChoose(inside, slope, pixels.slope);
    storeValues<planes>(group, first, pixels);
    storeBits(group, PLANE_COUNT_LOW, first, pixels.countLow + onlyIn(inside, stride));
    return inside;
}

/// Returns the members that have not escaped, and sets the last stride.
template <int planes>
HWY_NOINLINE Subset iterateAll(Group group, int& stride, const real* frame) {
    // The first members of the vectors that still have any.
    int busy[TILE_PIXELS / LANES], busyCount = 0;
    EACH_MEMBER(group) busy[busyCount++] = first;
    mm_ulong inside[TILE_PIXELS / LANES];
    for (int steps = 0; steps < kMostQuickSteps && busyCount > 0; steps += stride) {
        const bool isShort = steps < kShortOrbit;
        stride = isShort ? kQuickStride : 2 * kQuickStride;
        for (const int first : std::span(busy, std::exchange(busyCount, 0))) {
            busy[busyCount] = first;
            inside[busyCount] = laneBits(isShort ? iterateStride<planes, kQuickStride>(group, first, frame)
                                                 : iterateStride<planes, 2 * kQuickStride>(group, first, frame));
            busyCount += inside[busyCount] != 0;
        }
    }
    Subset subset;
    for (int index = 0; index < busyCount; ++index) include(subset, busy[index], inside[index]);
    return subset & wholeOf(group);
}

template <int planes>
HWY_NOINLINE void finishAll(Group group, int stride, ROUND_PARAMETERS) {
    PerVector<vreal> norms, logRadii, overshoots;
    EACH_MEMBER(group) {
        Pixels pixels = membersAt<planes>(group, first);
        const Map map = mapAt(group, first, frame);
        norms[first] = stride == kQuickStride ? stepToEscape(&pixels, true, &map, kQuickStride, false)
                                              : stepToEscape(&pixels, true, &map, 2 * kQuickStride, false);
        storeBits(group, PLANE_COUNT_LOW, first, pixels.countLow);
        if (planes & WITH_SLOPE) storeValues<planes>(group, first, pixels);
    }
    EACH_MEMBER(group) logRadii[first] = logRadiusOf(norms[first]);
    EACH_MEMBER(group) overshoots[first] = seriesLog2(logRadii[first]);
    EACH_MEMBER(group) {
        const Pixels pixels = membersAt<planes>(group, first);
        writeResults(planes, &pixels, firstLanes(group.size - first), logRadii[first], overshoots[first],
                     ROUND_ARGUMENTS);
    }
}

/// Finishes the members that escape soon, and moves the others to `slow`.
template <int planes>
DEVICE void finishQuickMembers(Group group, Group& slow, ROUND_PARAMETERS) {
    EACH_MEMBER(group) {
        const Pixels pixels = membersAt<planes>(group, first);
        storePair(group, kPlaneOffset, first, leading(locate(&pixels, frame, FRAME_ORIGIN)));
    }
    pad<planes>(group);
    int stride = 0;
    const Subset inside = iterateAll<planes>(group, stride, frame);
    addSubset<planes - kWithOffset>(group, inside, slow);
    keepOnly<planes>(group, wholeOf(group) - inside);
    finishAll<planes>(group, stride, ROUND_ARGUMENTS);
}

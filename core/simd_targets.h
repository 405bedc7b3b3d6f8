#pragma once

// Include this before Highway. The instruction sets without fused multiply-add gain little over plain C++, and our
// lanes need vectors of a known size.
#define HWY_DISABLED_TARGETS \
    (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)

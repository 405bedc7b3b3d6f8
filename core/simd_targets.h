#pragma once

// Include this before Highway. The instruction sets without fused multiply-add gain little over plain C++, and our
// lanes need vectors of a known size. Those that we use are named, since each release of Highway adds others.
#define HWY_DISABLED_TARGETS (~(HWY_AVX3 | HWY_AVX2 | HWY_NEON | HWY_EMU128 | HWY_SCALAR))

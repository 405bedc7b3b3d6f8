#pragma once

#include <algorithm>

#include "core/parallel.h"

namespace farfield {

/// Calls `body(begin, end)` on all cores, for consecutive ranges of at most `size` of the indices below `count`.
template <class Body>
void parallelRanges(std::size_t count, std::size_t size, const Body& body) {
    parallelFor((count + size - 1) / size,
                [&](std::size_t range) { body(range * size, std::min((range + 1) * size, count)); });
}

}  // namespace farfield

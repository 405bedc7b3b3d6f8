#pragma once

#include <cstddef>
#include <memory>

namespace farfield {

/// Uninitialised memory, aligned for any vector. Large blocks ask for huge pages, since faulting in small ones can
/// take longer than computing what goes into them.
std::shared_ptr<void> allocateLarge(std::size_t bytes);

}  // namespace farfield

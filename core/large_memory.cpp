#include "core/large_memory.h"

#include <new>

#if __has_include(<sys/mman.h>)
#include <sys/mman.h>
#endif

namespace farfield {

std::shared_ptr<void> allocateLarge(std::size_t bytes) {
    constexpr std::size_t kHugePage = std::size_t(2) << 20;
    const std::size_t alignment = bytes >= kHugePage / 2 ? kHugePage : 128;
    bytes = (bytes + alignment - 1) / alignment * alignment;
    void* memory = ::operator new(bytes, std::align_val_t(alignment));
#ifdef MADV_HUGEPAGE
    if (alignment == kHugePage) madvise(memory, bytes, MADV_HUGEPAGE);
#endif
    return {memory, [alignment](void* block) { ::operator delete(block, std::align_val_t(alignment)); }};
}

}  // namespace farfield

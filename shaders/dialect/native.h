// The kernel dialect as C++: qualifiers, indices and scalars. Included inside a program's namespace, once for each
// instruction set. A work-group has one work-item, so barriers have nothing to do.

#if REAL_BITS == 64
using real = double;
using lane_int = std::int64_t;
#define REAL(literal) literal
#else
using real = float;
using lane_int = std::int32_t;
#define REAL(literal) literal##f
#endif

using mm_long = std::int64_t;
using mm_ulong = std::uint64_t;

#define KERNEL inline
#define DEVICE HWY_INLINE
#define GLOBAL
#define LOCAL
#define LOCAL_ARG
#define CONSTANT constexpr
#define RESTRICT HWY_RESTRICT
#define UNROLL _Pragma("GCC unroll 32")

#define GLOBAL_ID (native::workItem.index)
#define GLOBAL_SIZE (native::workItem.count)
#define LOCAL_ID 0
#define LOCAL_SIZE 1
#define GROUP_ID GLOBAL_ID
#define NUM_GROUPS GLOBAL_SIZE
#define SYNC_THREADS ((void)0)
#define MEM_FENCE std::atomic_thread_fence(std::memory_order_seq_cst)

/// Adds to a 64-bit integer. It has no result.
#define ATOMIC_ADD(destination, value) \
    ((void)std::atomic_ref(*(destination)).fetch_add(value, std::memory_order_relaxed))

/// Claims `count` slots of a list, and returns the first.
DEVICE int atomicReserve(int* used, int count) {
    return std::atomic_ref(*used).fetch_add(count, std::memory_order_relaxed);
}

// Small vectors are only for storage: they have components and constructors, and no arithmetic.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define DEFINE_SMALL_VECTORS(T)                   \
    struct alignas(2 * sizeof(T)) T##2 {          \
        T x, y;                                   \
    };                                            \
    struct alignas(4 * sizeof(T)) T##3 {          \
        T x, y, z;                                \
    };                                            \
    struct alignas(4 * sizeof(T)) T##4 {          \
        T x, y, z, w;                             \
    };                                            \
    DEVICE T##2 make_##T##2(T x, T y) {           \
        return {x, y};                            \
    }                                             \
    DEVICE T##3 make_##T##3(T x, T y, T z) {      \
        return {x, y, z};                         \
    }                                             \
    DEVICE T##4 make_##T##4(T x, T y, T z, T w) { \
        return {x, y, z, w};                      \
    }                                             \
    DEVICE T##3 trimTo3(T##4 v) {                 \
        return {v.x, v.y, v.z};                   \
    }
// NOLINTEND(bugprone-macro-parentheses)
DEFINE_SMALL_VECTORS(short)
DEFINE_SMALL_VECTORS(int)
DEFINE_SMALL_VECTORS(float)
DEFINE_SMALL_VECTORS(double)
DEFINE_SMALL_VECTORS(real)
#undef DEFINE_SMALL_VECTORS

using std::acos, std::asin, std::atan, std::atan2, std::cos, std::exp, std::log, std::pow, std::sin, std::sqrt,
    std::tan;
using std::fabs, std::floor, std::fma, std::fmax, std::fmin, std::max, std::min, std::rint;

DEVICE real rsqrt(real x) {
    return 1 / std::sqrt(x);
}

DEVICE float rsqrtf(float x) {
    return 1 / std::sqrt(x);
}

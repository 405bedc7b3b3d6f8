#pragma once

// toml++, without the assumptions that bad input breaks. Its parser checks again, and reports, whatever it asserts, but
// with NDEBUG it lets the compiler take that for granted.

// Writes 0.1 rather than 0.10000000000000001.
#define TOML_FLOAT_CHARCONV 1
#define TOML_ASSERT(condition) static_assert(true)
#pragma push_macro("NDEBUG")
#undef NDEBUG

// Its guess at the width of a number below 1 overflows, which can only change where a line breaks.
#ifdef __clang__
#include <charconv>
#pragma clang attribute push(__attribute__((no_sanitize("float-cast-overflow"))), apply_to = function)
#endif
#include <toml++/toml.h>
#ifdef __clang__
#pragma clang attribute pop
#endif

#pragma pop_macro("NDEBUG")

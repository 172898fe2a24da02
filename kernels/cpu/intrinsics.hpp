#pragma once

// g++ 12.2 warns about the deliberately undefined values inside its own AVX-512 header.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wuninitialized"
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <immintrin.h>
#pragma GCC diagnostic pop

#include "kernels/inline.hpp"

namespace arcbatt::kernels {

// Tables for the byte shuffle.

ARCBATT_INLINE __m128i nibble_counts() {
  return _mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4);
}
ARCBATT_INLINE __m128i reversed_nibbles() {
  return _mm_setr_epi8(0, 8, 4, 12, 2, 10, 6, 14, 1, 9, 5, 13, 3, 11, 7, 15);
}
ARCBATT_INLINE __m128i reversed_byte_order() {
  return _mm_setr_epi8(3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12);
}

}  // namespace arcbatt::kernels

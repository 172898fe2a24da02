#pragma once

// Only for files named *_avx512.cpp, which the build gives the flags: F, BW, DQ and VL.

#include <cstdint>

#include "kernels/cpu/intrinsics.hpp"
#include "kernels/cpu/vector_lanes.hpp"

namespace arcbatt::kernels {

/// The members mean what `Portable`'s do.
struct Avx512 {
  using Vector [[gnu::vector_size(64)]] = std::uint32_t;
  using Signed [[gnu::vector_size(64)]] = std::int32_t;
  using Unaligned [[gnu::vector_size(64), gnu::aligned(4), gnu::may_alias]] = std::uint32_t;
  static constexpr int kWidth = 16;
  static constexpr bool kPermutesAllRows = true;

  /// Element i is element `index[i] & 31` of `low` followed by `high`.
  ARCBATT_INLINE static Vector permute(Vector low, Vector high, Vector index) {
    return Vector(_mm512_permutex2var_epi32(__m512i(low), __m512i(index), __m512i(high)));
  }

  ARCBATT_INLINE static Vector shift_left(Vector v, Vector n) {
    return Vector(_mm512_sllv_epi32(__m512i(v), __m512i(n)));
  }
  ARCBATT_INLINE static Vector shift_right(Vector v, Vector n) {
    return Vector(_mm512_srlv_epi32(__m512i(v), __m512i(n)));
  }

  template <int kFirst>
  ARCBATT_INLINE static Vector window(Vector low, Vector high) {
    return Vector(_mm512_alignr_epi32(__m512i(high), __m512i(low), kFirst));
  }

  ARCBATT_INLINE static Vector reverse_bits(Vector v) {
    v = look_up(reversed_nibbles(), v) << 4 | look_up(reversed_nibbles(), v >> 4);
    return Vector(_mm512_shuffle_epi8(__m512i(v), _mm512_broadcast_i32x4(reversed_byte_order())));
  }

  ARCBATT_INLINE static std::uint32_t nonzero(Vector v) {
    return _mm512_test_epi32_mask(__m512i(v), __m512i(v));
  }

  ARCBATT_INLINE static bool any(Vector v) { return nonzero(v) != 0; }

  ARCBATT_INLINE static Vector count_by_byte(Vector v) {
    return look_up(nibble_counts(), v) + look_up(nibble_counts(), v >> 4);
  }

  ARCBATT_INLINE static Vector add_bytes(Vector v) {
    return Vector(_mm512_sad_epu8(__m512i(v), _mm512_setzero_si512()));
  }

 private:
  /// For each byte, the entry of `table` at its low nibble.
  ARCBATT_INLINE static Vector look_up(__m128i table, Vector v) {
    return Vector(_mm512_shuffle_epi8(_mm512_broadcast_i32x4(table), __m512i(v & 0x0F0F0F0F)));
  }
};

using Avx512Lanes = VectorLanes<Avx512>;
static_assert(Lanes<Avx512Lanes>);

}  // namespace arcbatt::kernels

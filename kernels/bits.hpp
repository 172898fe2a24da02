#pragma once

#include <cstdint>

#include "kernels/inline.hpp"

namespace arcbatt::kernels {

/// The index of the lowest set bit. `word` is not 0.
ARCBATT_INLINE int lowest_bit(std::uint32_t word) {
#ifdef __CUDA_ARCH__
  return __ffs(static_cast<int>(word)) - 1;
#else
  return __builtin_ctz(word);
#endif
}

/// The index of the highest set bit. `word` is not 0.
ARCBATT_INLINE int highest_bit(std::uint32_t word) {
#ifdef __CUDA_ARCH__
  return 31 - __clz(static_cast<int>(word));
#else
  return 31 - __builtin_clz(word);
#endif
}

ARCBATT_INLINE int bit_count(std::uint32_t word) {
#ifdef __CUDA_ARCH__
  return __popc(word);
#else
  return __builtin_popcount(word);
#endif
}

/// Bits 0 to `count` - 1, for any `count`.
ARCBATT_INLINE std::uint32_t low_bits(int count) {
  if (count <= 0) return 0;
  return count >= 32 ? ~0U : (1U << count) - 1;
}

/// All ones if `condition` holds, else 0.
ARCBATT_INLINE std::uint32_t all_bits_if(bool condition) { return condition ? ~0U : 0U; }

}  // namespace arcbatt::kernels

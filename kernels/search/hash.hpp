#pragma once

#include "kernels/board/masks.hpp"

namespace arcbatt::kernels {

template <class L>
ARCBATT_INLINE Rows<L> scramble(const Rows<L>& words, std::uint32_t odd, int fold) {
  const Rows<L> product = words * L::splat(odd);
  return product ^ product >> fold;
}

template <class L>
ARCBATT_INLINE Rows<L> lane_seeds() {
  return scramble<L>(L::row_index() + L::splat(1), 0x9e3779b1, 15);
}

/// A hash of one set of cells.
template <class L>
ARCBATT_INLINE std::uint32_t code_of(const Rows<L>& cells) {
  return L::sum(scramble<L>(scramble<L>(cells ^ lane_seeds<L>(), 0x85ebca6b, 15), 0xc2b2ae35, 16));
}

/// The first `count` words at `words`, or the first 32, and zeros after them.
template <class L>
ARCBATT_INLINE Rows<L> load_first(const std::uint32_t* words, int count) {
  return L::load_words(words) & L::where_less(L::row_index(), L::splat(count));
}

/// A hash of `count` words, which is not 0. Two values with one key count as one. Among a hundred
/// million that loses a value once in thousands of searches, and never gives a wrong answer.
template <class L>
ARCBATT_INLINE std::uint64_t key_of(const std::uint32_t* words, int count) {
  Rows<L> high = lane_seeds<L>();
  Rows<L> low = ~high;
  for (int n = 0; n < count; n += kSide) {
    const Rows<L> next = load_first<L>(words + n, count - n);
    high = scramble<L>(high ^ next, 0x85ebca6b, 15);
    low = scramble<L>(low + next, 0xc2b2ae35, 13);
  }
  const std::uint64_t upper = L::sum(scramble<L>(high, 0x27d4eb2f, 16));
  return upper << 32 | L::sum(scramble<L>(low, 0x165667b1, 16)) | std::uint64_t{1} << 63;
}

}  // namespace arcbatt::kernels

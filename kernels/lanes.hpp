#pragma once

#include <concepts>
#include <cstdint>

#include "kernels/bits.hpp"
#include "kernels/board.hpp"
#include "kernels/inline.hpp"

namespace arcbatt::kernels {

/// 32 rows of 32 bits in registers: bit j of row i is cell (i, j).
template <class L>
using Rows = typename L::Rows;

struct RowNumber {
  ARCBATT_INLINE int operator()(int i) const { return i; }
};

/// The vocabulary that every algorithm is written in. It is implemented by `PortableLanes`,
/// `Avx2Lanes` and `Avx512Lanes` (cpu/lanes_*.hpp) and `WarpLanes` (cuda/lanes.hpp).
///
/// On a warp, lane i holds row i, and all 32 lanes make every call together. Whatever is not `Rows`
/// is uniform: each lane computes the same scalars and takes the same branches.
template <class L>
concept Lanes = requires(Rows<L> a, Rows<L> b, Mask mask, std::uint32_t word, std::uint64_t key,
                         int n) {
  L::zero();
  L::splat(word);  // `word` in every row.
  L::row_index();  // i in row i.

  // Each lane touches only its own row, so these need no sync between them. Reading or writing a
  // `Mask` in any other way needs `sync` on both sides.
  L::load(mask);
  L::store(mask, a);
  // Stores a uniform value of any plain type in memory that the warp shares. Earlier reads see the
  // old value and later reads the new, on every lane.
  L::store_word(&word, word);
  L::sync();
  // Rows at any address: 32 words must be readable, or writable, there. `store_words` is for the
  // first `n`, and on a CPU spoils the rest. Other lanes' words need a `sync` first.
  L::load_words(&word);
  L::store_words(&word, n, a);
  L::tabulate(n, RowNumber{});  // A function of i in each row i below `n`, and 0 in the others.

  // Atomic, and once for the warp. They give what was there before.
  L::fetch_add(&word, word);
  L::fetch_max(&word, word);
  L::fill_if_zero(&key, key);

  // Row by row. `<<` and `>>` take 0 to 31.
  ~a&(a | b) & (a ^ b) & (a + b) & (a - b) & (a * b) & (a << n) & (a >> n);
  L::shift_left(a, b);   // Each row by its own unsigned count; 32 or more gives 0.
  L::shift_right(a, b);  // Likewise.
  L::where_equal(a, b);  // All ones in the rows that are equal, and 0 in the others.
  L::where_less(a, b);   // Likewise, comparing as signed numbers.
  L::reverse_bits(a);    // (i, j) goes to (i, 31 - j).

  // Moves. Cells that leave are lost, zeros come in, and `n` is any int.
  L::shift_columns(a, n);  // (i, j) goes to (i, j + n).
  L::shift_rows(a, n);     // (i, j) goes to (i + n, j).
  L::up(a);                // `shift_rows(a, -1)`, but cheaper.
  L::down(a);              // `shift_rows(a, 1)`, but cheaper.
  L::reverse_rows(a);      // (i, j) goes to (31 - i, j).
  L::transpose(a);         // (i, j) goes to (j, i).
  L::gather(a, b);         // Row i of `gather(rows, index)` is row `index[i] & 31` of `rows`.

  // To scalars.
  { L::row(a, n) } -> std::same_as<std::uint32_t>;         // `n` is 0 to 31.
  { L::occupied_rows(a) } -> std::same_as<std::uint32_t>;  // Bit i: row i is not 0.
  { L::or_rows(a) } -> std::same_as<std::uint32_t>;        // Bit j: column j has a cell.
  { L::sum(a) } -> std::same_as<std::uint32_t>;
  { L::count(a) } -> std::same_as<int>;
  { L::any(a) } -> std::same_as<bool>;
  { L::equal(a, b) } -> std::same_as<bool>;

  // `L::Half` is the same vocabulary on rows 0 to 15 alone, without the moves that need a square.
  // Where that would be no faster, it is `L` itself.
  L::kRowCount;
  L::Half::load(mask);

  L::kIsWarp;  // On a warp, scalar work leaves 31 lanes idle.
};

}  // namespace arcbatt::kernels

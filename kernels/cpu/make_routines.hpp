#pragma once

#include "kernels/batch.hpp"
#include "kernels/cpu/routines.hpp"

namespace arcbatt::kernels {

// A `Codec` converts one row between bytes and planes:
//   split(cells, width, bits)  sets bit j of bits[p] to bit p of cells[j], and returns the columns
//                              whose colours are out of range; columns from `width` on are garbage
//   join(bits, width, cells)   the reverse
// Unless `kExact`, both may touch 32 cells whatever the width, so they work on a padded copy.

constexpr int kPaddedCells = kSide * kSide + kSide;

template <class L, class Codec>
bool pack_board(const std::int8_t* cells, int height, int width, Board& out) {
  if (height < 1 || height > kSide || width < 1 || width > kSide) return false;
  [[maybe_unused]] std::int8_t padded[kPaddedCells];
  if constexpr (!Codec::kExact) {
    const std::size_t size = static_cast<std::size_t>(height) * width;
    __builtin_memcpy(padded, cells, size);
    __builtin_memset(padded + size, 0, kSide);
    cells = padded;
  }
  for (Mask& plane : out.planes) L::store(plane, L::zero());
  const std::uint32_t columns = low_bits(width);
  std::uint32_t misfits = 0;
  for (int i = 0; i < height; ++i, cells += width) {
    std::uint32_t bits[kPlanes];
    misfits |= Codec::split(cells, width, bits);
    for (int p = 0; p < kPlanes; ++p) out.planes[p].rows[i] = bits[p] & columns;
  }
  out.height = height;
  out.width = width;
  return (misfits & columns) == 0;
}

template <class Codec>
void unpack_board(const Board& board, std::int8_t* cells) {
  const int height = board.height;
  const int width = board.width;
  [[maybe_unused]] std::int8_t padded[kPaddedCells];
  std::int8_t* row = Codec::kExact ? cells : padded;
  for (int i = 0; i < height; ++i, row += width) {
    std::uint32_t bits[kPlanes];
    for (int p = 0; p < kPlanes; ++p) bits[p] = board.planes[p].rows[i];
    Codec::join(bits, width, row);
  }
  if constexpr (!Codec::kExact) __builtin_memcpy(cells, padded, row - padded);
}

template <class L>
std::size_t list_objects(const ObjectsItem& item, Mask* out) {
  return store_objects<L>(item.grid->planes, item.grid->height, item.grid->width, item.mode, out);
}

template <class L>
std::size_t list_fgpartition(const Board* const& grid, Mask* out) {
  Mask* next = out;
  list_item<L>(grid, [&](const Rows<L>& cells) { L::store(*next++, cells); });
  return next - out;
}

template <class L, class Item, class Result>
void run_batch(const Item* items, std::size_t count, Result* out) {
  for (std::size_t k = 0; k < count; ++k) run_item<L>(items[k], out[k]);
}

template <class L, class Codec>
consteval CpuRoutines make_routines() {
  return {.pack = pack_board<L, Codec>,
          .unpack = unpack_board<Codec>,
          .objects = list_objects<L>,
          .fgpartition = list_fgpartition<L>,
          .palette = run_batch<L>,
          .occurrences = run_batch<L>,
          .gravitate = run_batch<L>,
          .orient = run_batch<L>,
          .shift = run_batch<L>,
          .compare = run_batch<L>};
}

}  // namespace arcbatt::kernels

#pragma once

// Values as words. Boards and the items of lists are in the arena and never change, so a word is
// copied freely. Integers, pairs and cells compare as words just as they do in the language.
//
//   integer   itself, within 32 bits
//   pair      i * 2^32 + j
//   cell      i * 2^32 + j * 2^16 + colour
//   list      where its words start, and how many there are; a record is a list too
//   grid      its first plane, its height and its width
//   patch     a mask, the place of that mask's first cell, and either planes or one colour
//
// A patch is thus a window of 32 by 32 that floats: moving or recolouring it touches no memory.

#include "kernels/inline.hpp"
#include "kernels/tape/format.hpp"

namespace arcbatt::kernels::tape {

/// How far from (0, 0) a patch may float.
constexpr int kReach = 1000;

ARCBATT_INLINE bool within(Word number, Word limit) { return number >= -limit && number <= limit; }
ARCBATT_INLINE bool is_color(Word number) { return number >= kMinColor && number <= kMaxColor; }
ARCBATT_INLINE bool is_side(Word number) { return number >= 1 && number <= kSide; }
ARCBATT_INLINE int least(int a, int b) { return a < b ? a : b; }
ARCBATT_INLINE int greatest(int a, int b) { return a > b ? a : b; }

constexpr Word kLargestInteger = 0x7fffffff;
constexpr Word kLargestInCell = 0x3fff;

ARCBATT_INLINE Word pair_word(int i, int j) { return Word{i} * (Word{1} << 32) + j; }
ARCBATT_INLINE Point pair_of(Word word) {
  const auto j = static_cast<std::int32_t>(word);
  return {static_cast<int>((word - j) >> 32), j};
}

ARCBATT_INLINE Word cell_word(int i, int j, int color) { return pair_word(i, j * 65536 + color); }
ARCBATT_INLINE int color_of_cell(Word word) { return static_cast<std::int16_t>(word); }
ARCBATT_INLINE Point place_of_cell(Word word) {
  const Point both = pair_of(word - color_of_cell(word));
  return {both.i, both.j >> 16};
}

struct List {
  int first;
  int size;
};
ARCBATT_INLINE Word list_word(List list) { return Word{list.first} << 32 | list.size; }
ARCBATT_INLINE List list_of(Word word) {
  return {static_cast<int>(word >> 32), static_cast<int>(word & 0xffff)};
}

struct GridHandle {
  int planes;
  int height;
  int width;
};
ARCBATT_INLINE Word grid_word(GridHandle grid) {
  return Word{grid.planes} << 16 | grid.height << 8 | grid.width;
}
ARCBATT_INLINE GridHandle handle_of(Word word) {
  return {static_cast<int>(word >> 16), static_cast<int>(word >> 8 & 0xff),
          static_cast<int>(word & 0xff)};
}

struct Patch {
  int mask;
  int planes;  ///< In the mask's window; 0 if every cell has `color`.
  int color;
  Point origin;
};
ARCBATT_INLINE Word patch_word(const Patch& patch) {
  return Word{patch.origin.i} * (Word{1} << 52) | Word{patch.origin.j & 0xfff} << 40 |
         Word{patch.color & 0xff} << 32 | Word{patch.planes} << 16 | patch.mask;
}
ARCBATT_INLINE Patch patch_of(Word word) {
  return {static_cast<int>(word & 0xffff),
          static_cast<int>(word >> 16 & 0xffff),
          static_cast<std::int8_t>(word >> 32),
          {static_cast<int>(word >> 52), static_cast<std::int16_t>(word >> 36 & 0xfff0) >> 4}};
}

}  // namespace arcbatt::kernels::tape

#pragma once

// What the batch kernels take, one item at a time. Items point at boards that the caller keeps, so
// making a batch copies no cells.

#include "kernels/board.hpp"
#include "kernels/inline.hpp"

namespace arcbatt::kernels {

struct ObjectsItem {
  const Board* grid;
  int mode;  ///< 0 to 7, as in `o_g`.
};

/// The pattern is `colors` at `cells`, and has a cell in row 0 and one in column 0. The shape of
/// `colors` is ignored.
struct OccurrencesItem {
  const Board* grid;
  const Board* colors;
  const Mask* cells;
};

/// Two sets that are not empty, in one frame.
struct GravitateItem {
  const Mask* source;
  const Mask* destination;
};

struct OrientItem {
  const Board* grid;
  Orientation how;
};

/// Cell (i, j) goes to (i + di, j + dj) in a frame of 1 to 32 a side. Vacated cells are 0.
struct ShiftItem {
  const Board* grid;
  int di;
  int dj;
  int height;
  int width;
};

struct CompareItem {
  const Board* a;
  const Board* b;
};

/// Bounds on how many masks `objects` and `fgpartition` give for an item.
ARCBATT_INLINE int most_masks(const ObjectsItem& item) {
  return item.grid->height * item.grid->width;
}
ARCBATT_INLINE int most_masks(const Board* /*grid*/) { return kMaxColor - kMinColor; }

}  // namespace arcbatt::kernels

#pragma once

// How `for_each` splits a grid, so that the search can split demos in the same way.

#include "ops/objects.hpp"

namespace arcbatt::ops {

/// A margin that takes in the whole grid.
constexpr int kWholeGrid = 127;

/// The commonest colour of `grid` where `layer` is clear, or else anywhere.
Colour ground_under(const Grid& grid, const Grid& layer);

/// A piece of a grid for each object of a layer of its shape. Both grids must outlive it.
class Splitter {
 public:
  Splitter(const Grid& grid, const Grid& layer, Reading reading)
      : grid_(grid), objects_(layer, reading), ground_(ground_under(grid, layer)) {}

  [[nodiscard]] const Objects& objects() const { return objects_; }
  [[nodiscard]] Colour ground() const { return ground_; }
  /// Object `n`'s box, grown by the margin as far as the grid goes. It may have no cells.
  [[nodiscard]] Box box(int n, int margin) const;
  /// What the grid has in that box, with the ground in the place of the other objects.
  [[nodiscard]] Grid cut(int n, int margin) const;

 private:
  const Grid& grid_;
  Objects objects_;
  Colour ground_;
};

}  // namespace arcbatt::ops

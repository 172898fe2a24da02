#include "ops/pieces.hpp"

#include "ops/layers.hpp"

namespace arcbatt::ops {

Colour ground_under(const Grid& grid, const Grid& layer) {
  const Colour ground = Census(outside(grid, layer)).commonest();
  return ground != kClear ? ground : Census(grid).commonest();
}

Box Splitter::box(int n, int margin) const {
  const Box& own = objects_[n].box;
  const int top = std::max(own.top - margin, 0);
  const int left = std::max(own.left - margin, 0);
  return {top, left, std::max(std::min(own.bottom() + margin + 1, grid_.height) - top, 0),
          std::max(std::min(own.right() + margin + 1, grid_.width) - left, 0)};
}

Grid Splitter::cut(int n, int margin) const {
  const Box frame = box(n, margin);
  Grid piece = part(grid_, frame);
  for_each_place(piece, [&](Offset place) {
    const int owner = objects_.owner(place + frame.corner());
    if (owner != Objects::kNone && owner != n) at(piece, place) = ground_;
  });
  return piece;
}

}  // namespace arcbatt::ops

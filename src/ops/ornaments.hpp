#pragma once

// Drawing the same marks round each figure that matches a motif.

#include <vector>

#include "ops/brushes.hpp"

namespace arcbatt::ops {

/// In a motif it matches any colour. In a mark, this plus n is the colour of the motif's nth cell.
constexpr Colour kAnyColour = 10;

/// A place where a motif lies, under a turn.
struct Site {
  /// Where the motif's upper left corner lies, and where its steps down and right lead.
  Offset origin;
  Offset down;
  Offset right;
  /// What its cells match, in its reading order.
  std::vector<Colour> colours;
  /// Equal for the turns of one figure.
  Offset figure;

  [[nodiscard]] Offset place(Offset offset) const {
    return origin + down * offset.i + right * offset.j;
  }
  [[nodiscard]] Offset offset(Offset place) const {
    const Offset d = place - origin;
    return {d.i * down.i + d.j * down.j, d.i * right.i + d.j * right.j};
  }
};

/// `figures` are the layer's, read as `kMixedCorners`.
std::vector<Site> sites_of(const Grid& layer, const Objects& figures, const Grid& motif,
                           Turns turns);

}  // namespace arcbatt::ops

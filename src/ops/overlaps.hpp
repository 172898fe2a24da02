#pragma once

// Comparing a layer with itself, turned and moved, a row at a time.

#include <cstdint>
#include <vector>

#include "ops/picture.hpp"

namespace arcbatt::ops {

/// A copy of a layer that is turned, and then laid with its corner at `corner`.
struct Overlay {
  int turn = kNoTurn;
  Offset corner;

  [[nodiscard]] bool is_none() const { return turn == kNoTurn && corner == Offset{}; }
};

/// How well a layer and its copy agree, over the places where neither is clear.
struct Agreement {
  int matches = 0;
  int ink_matches = 0;  ///< Those that lack the commonest colour, and so are seldom chance.
  int clashes = 0;

  [[nodiscard]] int evidence() const { return matches + 3 * ink_matches; }
};

/// A layer in all eight turns as rows of bits, to test many symmetries and periods quickly.
class Overlaps {
 public:
  static constexpr int kWidest = 64;
  static bool can_hold(const Grid& layer) { return std::max(layer.height, layer.width) <= kWidest; }

  explicit Overlaps(const Grid& layer);

  /// The corners at which the copy's cells could meet `box`.
  [[nodiscard]] Box corners(int turn, const Box& box) const;
  /// Within `box`. It gives up when there are more than `most_clashes`.
  [[nodiscard]] Agreement compare(Overlay overlay, const Box& box, int most_clashes) const;
  /// Whether the copy clashes nowhere in `box`. This is quicker than counting.
  [[nodiscard]] bool holds(Overlay overlay, const Box& box) const;
  /// Whether the copy has a cell where the layer is clear, within `box`.
  [[nodiscard]] bool fills(Overlay overlay, const Box& box) const;
  /// The place in the layer from which the copy's cell at `place` comes. It may lie outside.
  [[nodiscard]] Offset origin(Overlay overlay, Offset place) const;

 private:
  struct Row {
    std::uint64_t known = 0;
    std::uint64_t ink = 0;
    std::array<std::uint64_t, 4> planes{};
  };
  struct Copy {
    std::vector<Row> rows;
    int width = 0;
    Box cells;
  };

  /// Calls `visit(own row, where the copy has cells, where they differ)` while that is true.
  template <class Visit>
  bool each_row(Overlay overlay, const Box& box, Visit visit) const;

  std::array<Copy, kTurns> copies_;
};

}  // namespace arcbatt::ops

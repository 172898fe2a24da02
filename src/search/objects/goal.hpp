#pragma once

#include <cstdint>
#include <vector>

#include "learn/bits.hpp"
#include "search/problem.hpp"
#include "search/term.hpp"

namespace arcbatt::search::objects {

/// What the object rules must explain: the cells of all the demos' outputs in one array, and what
/// it is worth to explain each.
struct Goal {
  struct Cell {
    ops::Colour colour = 0;
    /// Its colour never changes, so what is drawn may lie behind it.
    bool is_shielded = false;
    /// 0 where the input is already right. Each patch of change is worth about the same.
    std::int16_t worth = 0;
  };
  struct Demo {
    int first = 0;
    ops::Colour background = 0;
    int total = 0;
    int drawn = 0;
  };

  explicit Goal(const Problem& problem);

  /// A last cell, which no colour matches.
  [[nodiscard]] int impossible() const { return static_cast<int>(cells.size()) - 1; }
  [[nodiscard]] int worth_of(learn::BitSpan some_cells) const;
  [[nodiscard]] Term erasing(const Term& layer) const;

  const std::vector<arc::Grid>& inputs;
  std::vector<ops::Census> censuses;  ///< Of the inputs.
  std::vector<ops::Colour> shared_colours;
  /// The background of every grid, if it is not always the commonest colour. Otherwise clear.
  ops::Colour ground = ops::kClear;
  std::vector<Demo> demos;
  std::vector<Cell> cells;
  learn::Bits changed;  ///< The cells that have any worth.
  /// The cells that are not shielded. It is of no use if there are no bits for it.
  Term exposed;
  double shield_bits = 0;
  bool keeps_foreground = true;
  bool keeps_background = true;
  int total = 0;
  int drawn = 0;  ///< The part of the total that does not turn to background.
};

}  // namespace arcbatt::search::objects

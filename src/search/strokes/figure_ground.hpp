#pragma once

#include <vector>

#include "search/problem.hpp"
#include "search/term.hpp"

namespace arcbatt::search::strokes {

/// A problem that keeps its shape, read as figures on a ground, for the rules that draw on it.
struct FigureGround {
  /// The limit over all the demos, as a cell's features take over a kilobyte.
  static constexpr std::size_t kMostCells = 12000;

  const Problem* problem = nullptr;
  /// Its demos' inputs and outputs, with the ground clear.
  std::vector<arc::Grid> layers;
  std::vector<arc::Grid> targets;
  std::vector<ops::Colour> grounds;
  /// The term that computes `layers`.
  Term layer;
  double bits = 0;
  /// The cells that the demos change.
  int changes = 0;
  /// Those of them that are not ground.
  int figure_changes = 0;

  [[nodiscard]] int demos() const { return static_cast<int>(targets.size()); }
  /// Puts the ground back under a drawing.
  [[nodiscard]] Term finished(const Term& drawing) const;
};

/// One for each choice of ground, the likeliest first. There are none unless the problem keeps its
/// shape and changes some cell.
std::vector<FigureGround> figure_grounds_of(const Problem& problem);

}  // namespace arcbatt::search::strokes

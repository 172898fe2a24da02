#pragma once

// Finding the conditions that tell some cells of the demos from others.

#include <array>
#include <cstdint>
#include <vector>

#include "search/strokes/cell_table.hpp"

namespace arcbatt::search::strokes {

/// The cells from which a stroke would do good, and harm, under each turn that it has.
struct Goal {
  ops::Turns turns = ops::Turns::kUpright;
  std::array<CellSet, ops::kTurns> useful;
  std::array<CellSet, ops::kTurns> harmful;
  /// The steps that the stroke already has, which break its symmetry.
  std::vector<ops::Offset> steps;
  int useful_cells = 0;  ///< Under some turn.
  /// The bits saved for each useful cell.
  double worth = 0;
  /// A conjunction must keep this many of them, and be no longer than this.
  int least_useful = 1;
  double most_bits = 0;
};

struct Conjunction {
  std::vector<ops::Condition> conditions;
  double bits = 0;
};

/// The bits that it takes to pick `useful` cells from among `harmful` others.
double confusion(int useful, int harmful);

/// The best few conjunctions that admit useful cells and no harmful one, by beam search.
std::vector<Conjunction> separate(const CellTable& table, const Goal& goal, int width,
                                  Budget& budget);

/// For conditions that `separate` gave.
CellSet cells_meeting(const CellTable& table, const Conjunction& conjunction, int turn);

}  // namespace arcbatt::search::strokes

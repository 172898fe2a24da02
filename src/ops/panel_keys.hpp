#pragma once

#include <cstdint>
#include <vector>

#include "ops/panels.hpp"

// The help for each is in `panel_keys_family`.

namespace arcbatt::ops {

/// As a ground, it stands for each panel's commonest colour. Clear stands for the sheet's.
constexpr Colour kOwnGround = 14;

/// A sheet (see panels.hpp), cut into its panels.
struct Panels {
  Lattice lattice;
  std::vector<Grid> grids;
  std::vector<Census> censuses;
  std::vector<Colour> grounds;
  Census census;

  Panels(const Grid& sheet, Colour ground);

  [[nodiscard]] int size() const { return lattice.size(); }
  /// How many of a panel's cells are not of its ground.
  [[nodiscard]] int ink(int panel) const;
};

enum class PanelKey : std::uint8_t {
  kNone,
  kHasInk,
  kInk,
  kColourCount,
  kMainInk,
  kCommonest,
  kRarest,
  kTwins,
  kShapeTwins,
  kShape,
  kSymmetry,
  kIsSymmetric,
  kObjects,
  kArea,
  kPlace,
  kRow,
  kColumn,
  kEdges,
  kThirds,
  kChequer,
  kInkInLine,
  kInkBeside,
  kStations,
  kGround,
  kEnd,
};

enum class Placing : std::uint8_t {
  kHighest,
  kLowest,
  kLowestAboveZero,
  kUnique,
  kHighestInRow,
  kHighestInColumn,
  kRank,
  kRankFromLowest,
  kEnd,
};

Numbers keys_of(const Panels& panels, PanelKey key);
Numbers standings(const Numbers& keys, Placing standing);

}  // namespace arcbatt::ops

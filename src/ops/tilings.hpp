#pragma once

#include <cstdint>

#include "ops/picture.hpp"
#include "ops/recipes.hpp"

// The help for each is in `tilings_family`.

namespace arcbatt::ops {

enum class CellKey : std::uint8_t {
  kNone,
  kIsInk,
  kIsCommonest,
  kIsRarest,
  kIsMainInk,
  kColour,
  kRank,
  kPlace,
  kChequer,
  kParities,
  kEdges,
  kDiagonals,
  kLikePlan,  ///< For a tile alone.
  kEnd,
};

enum class Edging : std::uint8_t { kBlank, kSmear, kWrap, kMirror, kBounce, kSides, kEnd };

enum class PlanCount : std::uint8_t {
  kNone,
  kInkColours,
  kColourCount,
  kInkCells,
  kBlackCells,
  kForegroundCells,
  kCommonestCells,
  kRarestCells,
  kObjects,
  kEnd,
};

/// Each is from 0 to 127.
Grid cell_keys(const Grid& layer, CellKey key);

/// What `weave` reads from a tile, and from a plan: a grid with a cell for each copy of the tile.
class TileSource {
 public:
  TileSource(const Grid& plan, const Grid& tile, CellKey tile_key);

  /// Calls `visit(place, slot, roles)` for the cells of one block while it returns true. It is
  /// false if that stopped it, or if the turned tile has another shape.
  template <class Visit>
  bool each_cell(Colour planned, int turn, Visit visit) const {
    const Grid& tile = tiles_[turn];
    if (!same_shape(tile, tiles_[kNoTurn])) return false;
    Roles roles = roles_;
    roles[1] = planned;
    for (int i = 0, n = 0; i < tile.height; ++i) {
      for (int j = 0; j < tile.width; ++j, ++n) {
        roles[0] = tile.cells[n];
        roles[2] = roles[0] == roles[3] ? roles[4] : roles[3];
        const int slot = by_plan_ ? int{roles[0] == planned} : keys_[turn].cells[n];
        if (!visit(Offset{i, j}, slot, roles)) return false;
      }
    }
    return true;
  }

 private:
  std::array<Grid, kTurns> tiles_;
  std::array<Grid, kTurns> keys_;
  Roles roles_{};
  bool by_plan_;
};

Grid weave(const Grid& plan, const Grid& tile, Offset keys, const Numbers& recipe);
/// As `part`, but what lies outside the layer follows the edging.
Grid with_edges(const Grid& layer, const Box& box, Edging edging);

}  // namespace arcbatt::ops

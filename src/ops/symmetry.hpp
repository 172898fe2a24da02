#pragma once

#include <cstdint>

#include "ops/objects.hpp"
#include "ops/picture.hpp"

// The help for each is in `symmetry_family`.

namespace arcbatt::ops {

enum class Group : std::uint8_t {
  kLeftRight,
  kUpDown,
  kBothWays,
  kQuarterTurns,
  kHalfTurn,
  kEveryTurn,
  kDiagonal,
  kCounterDiagonal,
  kEitherWay,
  kFacingSide,
  kEnd,
};

Grid symmetrise(const Grid& layer, Group group, const Grid& anchors, Reading reading);
Grid complete_symmetry(const Grid& layer, Group group, Reading reading);
Grid asymmetry(const Grid& layer, Group group, Reading reading);

}  // namespace arcbatt::ops

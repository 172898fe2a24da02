#pragma once

#include <cstdint>

#include "ops/objects.hpp"
#include "ops/picture.hpp"

// The help for each is in `repair_family`.

namespace arcbatt::ops {

enum class Mending : std::uint8_t {
  kAny,
  kPlain,
  kMirrors,
  kShifts,
  kTile,
  kBricks,
  kTwins,
  kLocal,
  kEnd
};
enum class Ballot : std::uint8_t { kMirrors, kPeriods, kCentre, kRings, kBands, kTwins, kEnd };
enum class Blot : std::uint8_t {
  kLargest,
  kLargestColour,
  kSolidColours,
  kSquares,
  kLastColour,
  kBareRows,
  kBareColumns,
  kBareRim,
  kInsideRim,
  kEnd,
};

Grid mend(const Grid& layer, Mending mending);
Grid outvote(const Grid& layer, Ballot ballot);
Grid mend_each(const Grid& layer, Mending mending, const Grid& regions, Reading reading);
Grid outvote_each(const Grid& layer, Ballot ballot, const Grid& regions, Reading reading);
Grid blots(const Grid& grid, Blot blot, Colour colour);

}  // namespace arcbatt::ops

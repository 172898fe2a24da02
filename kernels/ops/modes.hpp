#pragma once

// The choices that an operation's plain and board definitions both take.

#include <cstdint>

namespace arcbatt::ops {

/// A set of directions. The first eight are up, down, left, right and the diagonals.
enum class Ways : std::uint8_t {
  kVertical = 8,
  kHorizontal,
  kFalling,
  kRising,
  kStraight,
  kDiagonal,
  kAll,
  kEnd,
};

/// The ways to divide the cells of a layer that are not clear into objects.
enum class Reading : std::uint8_t {
  kSides,         ///< One colour, joined by sides.
  kCorners,       ///< One colour, joined by sides or corners.
  kMixedSides,    ///< Any colours, joined by sides.
  kMixedCorners,  ///< Any colours, joined by sides or corners.
  kByColour,      ///< All the cells of one colour.
  kNearby,        ///< Any colours, with gaps of one cell.
  kRows,
  kColumns,
  kWhole,
  kCells,
  kEnd,
};

/// A part of a box.
enum class Zone : std::uint8_t {
  kAll,
  kOutline,
  kInside,
  kCorners,
  kCentre,
  kCross,
  kDiagonals,
  kSideMiddles,
  kMiddleRow,
  kMiddleColumn,
  kTopRow,
  kBottomRow,
  kLeftColumn,
  kRightColumn,
  kTopHalf,
  kBottomHalf,
  kLeftHalf,
  kRightHalf,
  kEvenRows,
  kEvenColumns,
  kRowsFromBottom,
  kColumnsFromRight,
  kChequers,
  kEvenRings,
  kThirdRows,
  kThirdColumns,
  kEnd,
};

enum class Feature : std::uint8_t {
#define FEATURE(name, ...) name,
#include "kernels/ops/features.def"
#undef FEATURE
  kEnd,
};

enum class Relation : std::uint8_t {
#define RELATION(name, ...) name,
#include "kernels/ops/relations.def"
#undef RELATION
  kEnd,
};

/// Ways to derive a number for each object from another, such as its rank by size. They are
/// numbered after the relations, as either can be a step of a trait.
enum class Aspect : std::uint8_t {
  kFromHighest = static_cast<int>(Relation::kEnd),
  kFromLowest,
  kFromHighestAlike,
  kFromLowestAlike,
  kSharers,
  kParity,
  kThirds,
  kIsPositive,
  kEnd,
};

}  // namespace arcbatt::ops

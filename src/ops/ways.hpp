#pragma once

#include <cstdint>
#include <span>

#include "ops/picture.hpp"

namespace arcbatt::ops {

inline std::span<const Offset> steps_of(Ways ways) {
  const auto number = static_cast<std::size_t>(ways);
  const std::span<const Offset> steps = kSteps;
  if (ways < Ways::kVertical) return steps.subspan(number, 1);
  if (ways < Ways::kStraight) return steps.subspan(2 * (number - 8), 2);
  return ways == Ways::kAll ? steps : steps.subspan(4 * (number - 12), 4);
}

/// Visits one step of each pair of opposites.
template <class Visit>
void for_each_axis(Ways ways, Visit visit) {
  const std::span<const Offset> steps = steps_of(ways);
  for (std::size_t n = 0; n < steps.size(); n += 2) visit(steps[n]);
}

/// How many steps can be taken from `place` within the grid.
inline int room_ahead(const Grid& grid, Offset place, Offset step) {
  const int rows = step.i > 0 ? grid.height - 1 - place.i : step.i < 0 ? place.i : kLongestSide;
  const int columns = step.j > 0 ? grid.width - 1 - place.j : step.j < 0 ? place.j : kLongestSide;
  return std::min(rows, columns);
}

}  // namespace arcbatt::ops

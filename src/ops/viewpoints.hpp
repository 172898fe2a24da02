#pragma once

#include <cstdint>
#include <vector>

#include "ops/picture.hpp"

// The help for each is in `viewpoints_family`.

namespace arcbatt::ops {

enum class UprightRule : std::uint8_t { kTall, kGrain, kBelow, kUpperLeft, kEnd };
enum class Precedence : std::uint8_t { kCount, kPlace, kSpread, kEnd };

/// The turn that `upright` makes.
int turn_to(UprightRule stance, const Grid& marks, const Grid& rest);
Grid rank_colours(const Grid& grid, const Grid& model, Precedence precedence,
                  const std::vector<int>& kept);

}  // namespace arcbatt::ops

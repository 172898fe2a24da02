#pragma once

#include <cstdint>
#include <vector>

namespace arcbatt::arc {

/// A rectangle of colours, row by row.
struct Grid {
  int height = 0;
  int width = 0;
  std::vector<std::int8_t> cells;

  bool operator==(const Grid&) const = default;
};

/// Whether `grid` can be an answer: it has cells, and every colour is 0 to 9.
bool is_picture(const Grid& grid);

}  // namespace arcbatt::arc

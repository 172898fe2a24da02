#pragma once

#include <cstdint>
#include <vector>

namespace arcbatt::arc {

/// A rectangle of colours, row by row. It is here, and not in `src/arc/`, because the kernels'
/// plain definitions take it too.
struct Grid {
  int height = 0;
  int width = 0;
  std::vector<std::int8_t> cells;

  [[nodiscard]] int at(int i, int j) const { return cells[i * width + j]; }
  [[nodiscard]] bool contains(int i, int j) const {
    return i >= 0 && i < height && j >= 0 && j < width;
  }
  bool operator==(const Grid&) const = default;
};

}  // namespace arcbatt::arc

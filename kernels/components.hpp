#pragma once

// The plain definition of connected components, for a grid of any size and any kind of cell.

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "kernels/board.hpp"

namespace arcbatt::kernels {

/// The steps to a cell's sides, then to its corners, and then to the rest of the five by five
/// square.
constexpr std::array<Point, 24> kNeighborSteps = [] {
  std::array<Point, 24> steps = {
      {{-1, 0}, {1, 0}, {0, -1}, {0, 1}, {-1, -1}, {1, 1}, {-1, 1}, {1, -1}}};
  int next = 8;
  for (int i = -2; i <= 2; ++i) {
    for (int j = -2; j <= 2; ++j) {
      if (i * i == 4 || j * j == 4) steps[next++] = {i, j};
    }
  }
  return steps;
}();

/// Calls `visit(points)` for each component, in ascending order of first cell, while it returns
/// true. The points are in the order of a breadth-first search by the first `neighbors` steps.
/// `open` marks the cells to divide, row by row, and `joins(first, cell)` says whether a cell may
/// belong with a component's first.
template <class Joins, class Visit>
void flood_components(int height, int width, int neighbors, std::vector<std::uint8_t> open,
                      Joins joins, Visit visit) {
  std::vector<Point> points;
  for (int first = 0; first < height * width; ++first) {
    if (open[first] == 0) continue;
    open[first] = 0;
    points.assign(1, {first / width, first % width});
    for (std::size_t next = 0; next < points.size(); ++next) {
      const Point from = points[next];
      for (const Point step : std::span(kNeighborSteps).first(neighbors)) {
        const Point to{from.i + step.i, from.j + step.j};
        if (to.i < 0 || to.i >= height || to.j < 0 || to.j >= width) continue;
        const int cell = to.i * width + to.j;
        if (open[cell] == 0 || !joins(first, cell)) continue;
        open[cell] = 0;
        points.push_back(to);
      }
    }
    if (!visit(std::span<const Point>(points))) return;
  }
}

}  // namespace arcbatt::kernels

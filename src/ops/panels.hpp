#pragma once

// A *sheet* is a layer whose wholly clear rows and columns part it into panels. The help for each
// primitive is in `panels_family`.

#include <cstdint>
#include <vector>

#include "ops/picture.hpp"

namespace arcbatt::ops {

/// Consecutive rows or columns.
struct Band {
  int start = 0;
  int length = 0;
};

/// Where the panels lie. They are numbered in reading order.
struct Lattice {
  std::vector<Band> rows;
  std::vector<Band> columns;

  [[nodiscard]] int height() const { return static_cast<int>(rows.size()); }
  [[nodiscard]] int width() const { return static_cast<int>(columns.size()); }
  [[nodiscard]] int size() const { return height() * width(); }
  [[nodiscard]] Offset place(int panel) const { return {panel / width(), panel % width()}; }
  [[nodiscard]] Box box(int panel) const {
    const Band row = rows[panel / width()], column = columns[panel % width()];
    return {row.start, column.start, row.length, column.length};
  }
  /// Whether there are panels, and all have one shape.
  [[nodiscard]] bool is_even() const;
};

Lattice lattice_of(const Grid& sheet);
std::vector<Grid> panels_of(const Grid& sheet, const Lattice& lattice);

enum class Ruling : std::uint8_t { kWhole, kEven, kBroken, kEnd };

Grid cut_at_lines(const Grid& grid, Ruling ruling, Colour colour);
Grid cut_evenly(const Grid& grid, Offset parts);
Grid close_up(const Grid& sheet);
Grid fold_panels(const Grid& sheet, Offset flips);

Grid coarse(const Grid& grid);
Grid coarse_like(const Grid& grid, const Grid& model);
Grid refine(const Grid& result, const Grid& grid);

}  // namespace arcbatt::ops

#pragma once

// `o_g` on bytes, as fast as we could make it: the peer that the kernel is timed against. Nothing
// is allocated or bounds-checked, and an object is left in the form that is cheapest to make.

#include <array>
#include <cstdint>
#include <vector>

#include "arc/grid.hpp"
#include "kernels/board.hpp"

namespace arcbatt::peers {

class FloodFill {
 public:
  /// Cell by cell, with no branch on a neighbour, or run by run. Which is faster depends on the
  /// processor.
  enum class Method : std::uint8_t { kCells, kRuns };

  /// For a grid that fits a board and has colours 0 to 9. Returns how many objects there are.
  int extract(const arc::Grid& grid, int mode, Method method);
  /// The last objects, for checking.
  [[nodiscard]] std::vector<kernels::Mask> masks() const;

 private:
  static constexpr int kStride = 64;
  /// A cell outside the grid, of the background, or already in an object.
  static constexpr std::int8_t kClosed = -1;

  /// Cells of one row, from the place `first` on.
  struct Run {
    std::uint16_t first;
    std::uint16_t length;
  };

  void load(const arc::Grid& grid, int mode);
  template <bool kCorners, Method kMethod>
  void scan(int height, int width);
  template <bool kCorners>
  void flood_cells(int start);
  template <bool kCorners>
  void flood_runs(int start);
  int take_run(int place);

  std::array<std::int8_t, (kernels::kSide + 2) * kStride> cells_{};
  /// Each object's runs in turn. While one grows, they are its queue.
  std::array<Run, kernels::kSide * kernels::kSide + 1> runs_{};
  std::array<int, kernels::kSide * kernels::kSide> ends_{};
  int run_count_ = 0;
  int objects_ = 0;
};

}  // namespace arcbatt::peers

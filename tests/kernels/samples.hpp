#pragma once

// Seeded random inputs that crowd the edges.

#include <array>
#include <random>
#include <vector>

#include "kernels/plain.hpp"

namespace arcbatt::kernels {

class Samples {
 public:
  explicit Samples(unsigned seed) : random_(seed) {}

  std::uint32_t word() { return static_cast<std::uint32_t>(random_()); }
  int between(int low, int high) { return low + static_cast<int>(word() % (high - low + 1)); }
  bool one_in(int n) { return between(1, n) == 1; }

  int side() {
    constexpr std::array kEdges{1, 2, 16, 17, 30, 31, 32};
    return one_in(2) ? kEdges[word() % kEdges.size()] : between(1, kSide);
  }

  std::int8_t color() {
    constexpr std::array kEdges{kMinColor, 0, kMaxColor};
    return static_cast<std::int8_t>(one_in(2) ? kEdges[word() % 3] : between(kMinColor, kMaxColor));
  }

  /// From blank to noise, in few colours or many; stripes make colour counts tie.
  arc::Grid grid(int height, int width) {
    std::vector<std::int8_t> colors(one_in(4) ? 24 : between(1, 4));
    for (std::int8_t& c : colors) c = color();
    arc::Grid result{height, width, std::vector(height * width, color())};
    const bool stripes = one_in(6);
    const int percent = between(0, 110);
    for (std::size_t k = 0; k < result.cells.size(); ++k) {
      if (stripes || between(1, 100) <= percent) {
        result.cells[k] = colors[(stripes ? k : word()) % colors.size()];
      }
    }
    return result;
  }

  arc::Grid grid() {
    const int height = side();
    return grid(height, side());
  }

  /// One to a dozen cells, close together, often against an edge of the board.
  plain::Points patch() {
    const Point size{one_in(4) ? side() : between(1, 4), one_in(4) ? side() : between(1, 4)};
    const Point corner{start(size.i), start(size.j)};
    plain::Points points(between(1, 12));
    for (Point& p : points) {
      p = {corner.i + between(0, size.i - 1), corner.j + between(0, size.j - 1)};
    }
    return points;
  }

 private:
  int start(int size) {
    return one_in(2) ? between(0, 1) * (kSide - size) : between(0, kSide - size);
  }

  std::mt19937 random_;
};

/// Grids and their boards.
struct Batch {
  std::vector<arc::Grid> grids;
  std::vector<Board> boards;

  void add(const arc::Grid& grid) {
    grids.push_back(grid);
    boards.push_back(plain::to_board(grid));
  }

  std::vector<const Board*> pointers() const {
    std::vector<const Board*> result;
    result.reserve(boards.size());
    for (const Board& board : boards) result.push_back(&board);
    return result;
  }
};

inline Batch random_batch(Samples& samples, int count) {
  Batch batch;
  for (int k = 0; k < count; ++k) batch.add(samples.grid());
  return batch;
}

/// Every cell is an object of its own in mode 4.
inline arc::Grid checkerboard() {
  arc::Grid grid{kSide, kSide, {}};
  for (int k = 0; k < kSide * kSide; ++k) grid.cells.push_back((k + k / kSide) % 2 != 0 ? 14 : -1);
  return grid;
}

}  // namespace arcbatt::kernels

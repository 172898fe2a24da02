#pragma once

// The vocabulary of the picture primitives. A *layer* is a grid whose cells may be clear, so that
// one type serves for a picture, a selection of cells and a drawing to lay over another.

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <stdexcept>

#include "arc/grid.hpp"
#include "kernels/ops/modes.hpp"

namespace arcbatt::ops {

using arc::Grid;
using Colour = std::int8_t;

constexpr Colour kClear = -1;
/// Colours run from 0 to 14, as on a board. Those above 9 serve as marks.
constexpr int kColours = 15;
constexpr int kLongestSide = 128;

/// A grid of any bytes, such as counts or the rows of a table.
struct Numbers : Grid {};

/// A place or a step.
struct Offset {
  int i = 0;
  int j = 0;

  auto operator<=>(const Offset&) const = default;  // NOLINT(modernize-use-nullptr)
  Offset operator+(Offset other) const { return {i + other.i, j + other.j}; }
  Offset operator-(Offset other) const { return {i - other.i, j - other.j}; }
  Offset operator-() const { return {-i, -j}; }
  Offset operator*(int times) const { return {i * times, j * times}; }
};

/// Up, down, left and right, and then the diagonals. Step `n ^ 1` is the opposite of step `n`.
constexpr std::array<Offset, 8> kSteps = {
    {{-1, 0}, {1, 0}, {0, -1}, {0, 1}, {-1, -1}, {1, 1}, {-1, 1}, {1, -1}}};

struct Box {
  int top = 0;
  int left = 0;
  int height = 0;
  int width = 0;

  bool operator==(const Box&) const = default;
  [[nodiscard]] int bottom() const { return top + height - 1; }
  [[nodiscard]] int right() const { return left + width - 1; }
  [[nodiscard]] int area() const { return height * width; }
  [[nodiscard]] Offset corner() const { return {top, left}; }
  [[nodiscard]] bool contains(Offset place) const {
    return place.i >= top && place.i <= bottom() && place.j >= left && place.j <= right();
  }
  void include(Offset place) {
    if (height == 0) *this = {place.i, place.j, 1, 1};
    const int low = std::max(bottom(), place.i);
    const int far = std::max(right(), place.j);
    top = std::min(top, place.i);
    left = std::min(left, place.j);
    height = low - top + 1;
    width = far - left + 1;
  }
};

inline bool contains(const Grid& grid, Offset place) {
  return static_cast<unsigned>(place.i) < static_cast<unsigned>(grid.height) &&
         static_cast<unsigned>(place.j) < static_cast<unsigned>(grid.width);
}
inline Colour& at(Grid& grid, Offset place) { return grid.cells[place.i * grid.width + place.j]; }
inline Colour at(const Grid& grid, Offset place) {
  return grid.cells[place.i * grid.width + place.j];
}
/// Outside the grid it is `outside`.
inline Colour peek(const Grid& grid, Offset place, Colour outside = kClear) {
  return contains(grid, place) ? at(grid, place) : outside;
}
/// Outside the grid, and for a clear colour, it does nothing.
inline void draw(Grid& grid, Offset place, Colour colour) {
  if (colour != kClear && contains(grid, place)) at(grid, place) = colour;
}
inline bool same_shape(const Grid& a, const Grid& b) {
  return a.height == b.height && a.width == b.width;
}

template <class Visit>
void for_each_place(const Box& box, Visit visit) {
  for (int i = box.top; i < box.top + box.height; ++i) {
    for (int j = box.left; j < box.left + box.width; ++j) visit(Offset{i, j});
  }
}
template <class Visit>
void for_each_place(const Grid& grid, Visit visit) {
  for_each_place(Box{0, 0, grid.height, grid.width}, visit);
}
/// Visits the place and colour of each cell that is not clear.
template <class Visit>
void for_each_cell(const Grid& layer, Visit visit) {
  const int width = layer.width;
  const Colour* row = layer.cells.data();
  for (int i = 0; i < layer.height; ++i, row += width) {
    for (int j = 0; j < width; ++j) {
      // Most layers are mostly clear, so pass over eight such cells at once.
      for (std::uint64_t eight = 0; j + 8 < width; j += 8) {
        std::memcpy(&eight, row + j, sizeof eight);
        if (~eight == 0) continue;
        j += std::countr_one(eight) / 8;
        break;
      }
      if (row[j] != kClear) visit(Offset{i, j}, row[j]);
    }
  }
}

constexpr bool is_allowed_shape(int height, int width) {
  return height > 0 && width > 0 && height <= kLongestSide && width <= kLongestSide;
}
/// Throws `std::length_error`, which fails the primitive, unless the shape is allowed. Where that
/// is common, it is quicker to ask first and to return an empty grid.
Grid blank(int height, int width, Colour colour = kClear);
inline Grid blank_like(const Grid& grid, Colour colour = kClear) {
  return blank(grid.height, grid.width, colour);
}

/// The part of `grid` in `box`, clear where that lies outside. Empty unless its shape is allowed.
Grid part(const Grid& grid, const Box& box);
/// Draws the cells of `layer` that are not clear, with its corner at `corner`.
void draw(Grid& grid, Offset corner, const Grid& layer);
/// Of the cells that are not clear. It has no height if there are none.
Box bounds(const Grid& layer);

/// How many cells have each colour.
struct Census {
  std::array<int, kColours> counts{};

  Census() = default;
  explicit Census(const Grid& layer);

  void add(Colour colour) {
    if (colour != kClear) ++counts[colour];
  }
  /// Ties go to the smaller colour. They are clear if there are no cells.
  [[nodiscard]] Colour commonest() const;
  [[nodiscard]] Colour rarest() const;
  [[nodiscard]] int colours() const;
  [[nodiscard]] int cells() const;
};

/// The eight ways to turn or mirror a grid: 0 to 6 as in `mir_rot_t`, and then none.
constexpr int kTurns = 8;
constexpr int kHmirror = 0, kDmirror = 1, kVmirror = 2, kCmirror = 3;
constexpr int kRot90 = 4, kRot180 = 5, kRot270 = 6, kNoTurn = 7;
constexpr bool swaps_sides(int turn) {
  return turn == kDmirror || turn == kCmirror || turn == kRot90 || turn == kRot270;
}
constexpr int inverse_turn(int turn) {
  return turn == kRot90 ? kRot270 : turn == kRot270 ? kRot90 : turn;
}
/// Where `turn` takes a place in a grid of this height and width. With 1 and 1, it turns a step.
constexpr Offset turned(Offset place, int turn, int height, int width) {
  const int i = place.i, j = place.j, far_i = height - 1 - i, far_j = width - 1 - j;
  switch (turn & 7) {
    case kHmirror: return {far_i, j};
    case kDmirror: return {j, i};
    case kVmirror: return {i, far_j};
    case kCmirror: return {far_j, far_i};
    case kRot90: return {j, far_i};
    case kRot180: return {far_i, far_j};
    case kRot270: return {far_j, i};
    default: return place;
  }
}
Grid turned(const Grid& grid, int turn);
/// Visits the colours of `turned(grid, turn)` in reading order, without making it.
template <class Visit>
void for_each_turned(const Grid& grid, int turn, Visit visit) {
  const bool swaps = swaps_sides(turn & 7);
  const int height = swaps ? grid.width : grid.height, width = swaps ? grid.height : grid.width;
  const auto source = [&](Offset place) {
    const Offset from = turned(place, inverse_turn(turn & 7), height, width);
    return from.i * grid.width + from.j;
  };
  const Colour* const cells = grid.cells.data();
  const int first = source({0, 0}), down = source({1, 0}) - first, right = source({0, 1}) - first;
  for (int i = 0; i < height; ++i) {
    for (int j = 0; j < width; ++j) visit(cells[first + i * down + j * right]);
  }
}

}  // namespace arcbatt::ops

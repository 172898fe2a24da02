#pragma once

#include <cstdint>

// The types in memory. None has a constructor, so that arrays of them cost nothing to make; write
// `Board board{}` for zeros.

namespace arcbatt::kernels {

constexpr int kSide = 32;
constexpr int kPlanes = 4;
constexpr int kMinColor = -1;
constexpr int kMaxColor = 14;

/// A set of cells: bit j of `rows[i]` is cell (i, j).
struct alignas(64) Mask {
  std::uint32_t rows[kSide];

  bool operator==(const Mask&) const = default;
};

/// A grid of 1 to 32 cells a side. Plane p holds bit p of each cell's `colour & 15`, and the cells
/// outside the shape are zero.
struct Board {
  Mask planes[kPlanes];
  int height;
  int width;

  bool operator==(const Board&) const = default;
};

/// A set of colours. Colour c is bit c + 1, so the bits ascend with the colours.
using Palette = std::uint32_t;

/// A place or an offset.
struct Point {
  int i;
  int j;

  bool operator==(const Point&) const = default;
};

struct Box {
  int top;
  int left;
  int height;
  int width;

  bool operator==(const Box&) const = default;
};

struct Comparison {
  bool same_shape;
  int equal_cells;  ///< 0 if the shapes differ.

  bool operator==(const Comparison&) const = default;
};

/// The bits of an `o_g` mode.
constexpr int kWithoutBackground = 1;
constexpr int kDiagonal = 2;
constexpr int kUnivalued = 4;

/// Numbered as the selector of `mir_rot_t`.
enum class Orientation : std::uint8_t {
  kHmirror,
  kDmirror,
  kVmirror,
  kCmirror,
  kRot90,
  kRot180,
  kRot270,
};

}  // namespace arcbatt::kernels

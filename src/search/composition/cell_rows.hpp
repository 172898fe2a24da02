#pragma once

#include <array>
#include <span>
#include <vector>

#include "learn/bit_matrix.hpp"
#include "search/enumeration/values.hpp"

namespace arcbatt::search {

/// The cells of a layer as rows of bits.
struct LayerBits {
  learn::Bits shown;
  std::array<learn::Bits, kernels::kPlanes> planes;
};

/// Turns the values that have the shapes of one framed value into rows, with a bit for each cell.
class CellRows {
 public:
  /// `frame` is that value's grids.
  CellRows(kernels::search::Arena& arena, const Values& values, std::span<const arc::Grid> frame,
           std::size_t demos);

  [[nodiscard]] learn::BitMatrix::Shape shape() const { return shape_; }
  /// Every cell, and those of each demo.
  [[nodiscard]] const learn::Bits& all() const { return all_; }
  [[nodiscard]] const std::vector<learn::Bits>& demos() const { return demos_; }

  /// A launch for projections that are on the device. It has no store yet.
  [[nodiscard]] kernels::search::Launch launch(const kernels::search::Projection* projections,
                                               std::size_t count, bool has_tests) const;
  /// Copies the value at `place` to the host.
  [[nodiscard]] LayerBits read(std::uint32_t place, bool has_tests = true) const;

 private:
  kernels::search::Runner& runner_;
  const Values& values_;
  int grids_;
  learn::BitMatrix::Shape shape_;
  learn::Bits all_;
  std::vector<learn::Bits> demos_;
  kernels::search::Projection* projections_;
  std::uint64_t* rows_;
};

}  // namespace arcbatt::search

#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "search/composition/cell_rows.hpp"

namespace arcbatt::search {

/// The conditions of the composition: the distinct sets of cells that pass a test on some value.
class Masks {
 public:
  struct Mask {
    ValueId value = kNoValue;
    std::uint8_t bits = 0;
    kernels::search::Test test = kernels::search::Test::kShown;
    std::int8_t number = 0;
    bool is_flipped = false;  ///< Its row holds the cells that fail.
  };

  /// Of the values `ids`: those masks of up to `most_bits` that the arena has room for.
  Masks(kernels::search::Arena& arena, const Values& values, const CellRows& rows,
        const std::vector<ValueId>& ids, int most_bits, Budget& budget);

  /// A row for each, those of fewest bits first.
  [[nodiscard]] const learn::BitMatrix& matrix() const { return *matrix_; }
  const Mask& operator[](std::uint32_t row) const { return masks_[row]; }

  /// Whether a literal holds where its mask's term is clear, and not where it is shown.
  [[nodiscard]] bool is_outside(learn::Literal literal) const {
    return literal.is_negated != masks_[literal.row].is_flipped;
  }
  [[nodiscard]] Term term_of(std::uint32_t row) const;

 private:
  const Values& values_;
  std::vector<Mask> masks_;
  std::optional<learn::BitMatrix> matrix_;
};

}  // namespace arcbatt::search

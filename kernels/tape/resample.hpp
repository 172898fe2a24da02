#pragma once

// Dropping and repeating the rows and columns of a board.

#include "kernels/board/grid.hpp"

namespace arcbatt::kernels::tape {

/// Each of the rows, or columns, whose bit is in `kept`, `copies` times over. They fit a board.
struct Sampling {
  std::uint32_t kept;
  int copies;

  ARCBATT_INLINE int size() const { return bit_count(kept) * copies; }
  ARCBATT_INLINE bool changes_nothing() const { return copies == 1 && (kept & (kept + 1)) == 0; }
};

/// Applies a `Sampling` of the rows and one of the columns to a board's planes.
template <class L>
class Resampler {
 public:
  ARCBATT_INLINE Resampler(Sampling rows, Sampling columns)
      : rows_(sources(rows)),
        columns_(sources(columns)),
        area_(rectangle<L>(rows.size(), columns.size())),
        moves_columns_(!columns.changes_nothing()) {}

  ARCBATT_OUTLINE Rows<L> operator()(const Rows<L>& cells) const {
    const Rows<L> tall = L::gather(cells, rows_);
    return area_ & (moves_columns_ ? L::transpose(L::gather(L::transpose(tall), columns_)) : tall);
  }

  ARCBATT_INLINE Planes<L> operator()(Planes<L> planes) const {
    for (Rows<L>& plane : planes.plane) {
      if (L::any(plane)) plane = (*this)(plane);
    }
    return planes;
  }

 private:
  ARCBATT_INLINE static Rows<L> sources(Sampling sampling) {
    if (sampling.changes_nothing()) return L::row_index();
    Rows<L> index = L::zero();
    int start = 0;
    int previous = 0;
    for (std::uint32_t kept = sampling.kept; kept != 0; kept &= kept - 1) {
      const int source = lowest_bit(kept);
      index =
          index + (~L::where_less(L::row_index(), L::splat(start)) & L::splat(source - previous));
      start += sampling.copies;
      previous = source;
    }
    return index;
  }

  Rows<L> rows_;
  Rows<L> columns_;
  Rows<L> area_;
  bool moves_columns_;
};

}  // namespace arcbatt::kernels::tape

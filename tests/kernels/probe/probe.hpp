#pragma once

#include "kernels/batch.hpp"

namespace arcbatt::kernels {

struct ProbeInput {
  Mask a;       ///< Not empty.
  Mask b;       ///< Not empty.
  Mask counts;  ///< Mostly below 40.
  Board board;
  Box box;
  Point place;  ///< On the board.
  int n;
};

struct ProbeOutput {
  Mask arithmetic, shifted_left, shifted_right, equal_rows, less_rows, reversed_bits;
  Mask shifted_columns, shifted_rows, up, down, reversed_rows, transposed, gathered, half;
  Mask rectangle, single_cell, kept_first;
  std::uint32_t row, occupied_rows, or_rows;
  int count, increments;
  bool any, equal, adjacent;
  Box bounds;
  Point first;
  int distance, color, most_common, least_common;
};

template <class L>
ARCBATT_INLINE void probe_vocabulary(const ProbeInput& in, ProbeOutput& out) {
  const Rows<L> a = L::load(in.a);
  const Rows<L> b = L::load(in.b);
  const Rows<L> counts = L::load(in.counts);
  L::store(out.arithmetic, ((a + b) ^ (a - L::row_index())) | (~a << 3 & b >> in.place.j));
  L::store(out.shifted_left, L::shift_left(a, counts));
  L::store(out.shifted_right, L::shift_right(a, counts));
  L::store(out.equal_rows, L::where_equal(a, b));
  L::store(out.less_rows, L::where_less(a, b));
  L::store(out.reversed_bits, L::reverse_bits(a));
  L::store(out.shifted_columns, L::shift_columns(a, in.n));
  L::store(out.shifted_rows, L::shift_rows(a, in.n));
  L::store(out.up, L::up(a));
  L::store(out.down, L::down(a));
  L::store(out.reversed_rows, L::reverse_rows(a));
  L::store(out.transposed, L::transpose(a));
  L::store(out.gathered, L::gather(a, counts));
  L::Half::store(out.half, L::Half::load(in.a));
  L::store_word(&out.row, L::row(a, in.place.i));
  L::store_word(&out.occupied_rows, L::occupied_rows(a));
  L::store_word(&out.or_rows, L::or_rows(a));
  L::store_word(&out.count, L::count(a));
  L::store_word(&out.any, L::any(a & b));
  L::store_word(&out.equal, L::equal(a, b));
  // Right only if `store_word` waits on both sides.
  L::store_word(&out.increments, 0);
  for (int k = 0; k < 5; ++k) L::store_word(&out.increments, out.increments + 1);
}

template <class L>
ARCBATT_INLINE void probe(const ProbeInput& in, ProbeOutput& out) {
  probe_vocabulary<L>(in, out);
  const Rows<L> a = L::load(in.a);
  const Planes<L> planes = load_planes<L>(in.board.planes);
  L::store(out.rectangle, rectangle<L>(in.box));
  L::store(out.single_cell, single_cell<L>(in.box.top, in.box.left));
  L::store(out.kept_first, keep_first_cell<L>(a));
  L::store_word(&out.bounds, bounding_box<L>(a));
  L::store_word(&out.first, first_cell<L>(a));
  L::store_word(&out.distance, manhattan<L>(a, L::load(in.b)));
  L::store_word(&out.adjacent, adjacent<L>(a, L::load(in.b)));
  L::store_word(&out.color, color_at<L>(planes, in.place.i, in.place.j));
  L::store_word(&out.most_common, most_common_color<L>(planes, a));
  L::store_word(&out.least_common, least_common_color<L>(planes, a));
}

void probe_portable(const ProbeInput& in, ProbeOutput& out);
void probe_avx2(const ProbeInput& in, ProbeOutput& out);
void probe_avx512(const ProbeInput& in, ProbeOutput& out);
void probe_warp(const ProbeInput& in, ProbeOutput& out);

}  // namespace arcbatt::kernels

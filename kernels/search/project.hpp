#pragma once

// From values to rows of bits.

#include "kernels/ops/gauges.hpp"
#include "kernels/search/store.hpp"

namespace arcbatt::kernels::search {

template <class L>
ARCBATT_INLINE Rows<L> passing(const Layer<L>& layer, Projection projection, const Word* output) {
  switch (projection.test) {
    case Test::kShown: return layer.shown;
    case Test::kEquals: return board::cells_of<L>(layer, projection.number);
    case Test::kAtLeast: return board::cells_at_least<L>(layer, projection.number);
    case Test::kPlane: return board::plane_of<L>(layer, projection.number);
    default: break;
  }
  Layer<L> expected;
  load_layer<L>(expected, output, 0);
  const Rows<L> right = board::equal_cells<L>(layer, expected);
  return projection.test == Test::kRight ? right : right ^ layer.shown;
}

struct Folded {
  int words;
  bool has_cells;
};

/// Writes one grid's part of a row. With `decides`, it sets `flips` so that the first bit is 0.
template <class L>
ARCBATT_APART Folded project_grid(const Word* words, const Word* output, Projection projection,
                                  bool decides, bool& flips, Word* out) {
  Layer<L> layer;
  load_layer<L>(layer, words, 0);
  Rows<L> cells = passing<L>(layer, projection, output);
  if (decides) flips = L::any(cells & single_cell<L>(0, 0));
  if (flips) cells ^= layer.all();
  // A narrow grid is folded in halves, to fill its words.
  int height = layer.height;
  for (int width = layer.width; 2 * width <= kSide && height > 1; width *= 2) {
    height = (height + 1) / 2;
    cells = (cells & rectangle<L>(height, kSide)) | L::shift_rows(cells, -height) << width;
  }
  L::store_words(out, height, cells);
  return {height, L::any(cells)};
}

template <class L, class Low>
ARCBATT_INLINE void project(const Project& launch, Word unit, Counters* counters,
                            Scratch& scratch) {
  const Projection projection = launch.projections[unit];
  const bool is_distinct = launch.store.slots != nullptr;
  Word* const row = is_distinct ? scratch.staged : launch.store.words + unit * launch.words;
  const Word* words = launch.values + projection.value;
  const Word* output = launch.values + launch.outputs;
  bool flips = false;
  bool has_cells = false;
  int count = 0;
  L::sync();
  for (int grid = 0; grid < launch.grids; ++grid) {
    const Header header = Header::from(*words);
    const bool decides = is_distinct && grid == 0;
    const Folded part =
        header.height <= Low::kRowCount
            ? project_grid<Low>(words, output, projection, decides, flips, row + count)
            : project_grid<L>(words, output, projection, decides, flips, row + count);
    count += part.words;
    has_cells = has_cells || part.has_cells;
    words += header.words();
    if (grid + 1 < launch.demos) output += Header::from(*output).words();
    if (grid + 1 != launch.demos) continue;
    if (is_distinct && !has_cells) return;
    L::store_words(row + count, launch.demo_words - count, L::zero());
    count = launch.demo_words;
  }
  L::store_words(row + count, launch.words - count, L::zero());
  if (!is_distinct) return;
  const Stored stored =
      offer<L>(launch.store, counters, row, launch.words, 2 * unit + (flips ? 1 : 0));
  if (stored.record != kNowhere) L::store_word(&launch.places[stored.record], stored.place);
}

}  // namespace arcbatt::kernels::search

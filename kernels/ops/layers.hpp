#pragma once

// Taking layers from a grid, and putting them together again.

#include "kernels/ops/layer.hpp"

// clang-format off
#define ARCBATT_LAYER_OPERATIONS(X) \
  X(only) X(without) X(foreground) X(only_rank) X(without_rank) X(negative) X(wash) \
  X(swap_ranks) X(overlay) X(within) X(outside) X(agreement) X(disagreement)
// clang-format on

namespace arcbatt::kernels::board {

template <class L>
ARCBATT_APART bool only(Layer<L>& out, const Layer<L>& layer, int color) {
  blank_like<L>(out, layer);
  draw<L>(out, cells_of<L>(layer, color), color);
  return true;
}

template <class L>
ARCBATT_APART bool without(Layer<L>& out, const Layer<L>& layer, int color) {
  keep<L>(out, layer, ~cells_of<L>(layer, color));
  out.colors &= ~color_bit(color);
  return true;
}

template <class L>
ARCBATT_APART bool foreground(Layer<L>& out, const Layer<L>& layer) {
  return without<L>(out, layer, commonest_color<L>(layer, layer.shown));
}

/// The commonest for 0, the rarest for -1, and so on.
ARCBATT_INLINE int ranked_color(const Census& census, int rank) {
  if (rank < 0) rank += bit_count(census.colors);
  if (rank < 0) return kClear;
  Colors among = census.colors;
  for (; rank > 0 && among != 0; --rank) among ^= color_bit(census.commonest(among));
  return census.commonest(among);
}

template <class L>
ARCBATT_APART bool only_rank(Layer<L>& out, const Layer<L>& layer, int rank) {
  return only<L>(out, layer, ranked_color(census_of<L>(layer, layer.shown), rank));
}

template <class L>
ARCBATT_APART bool without_rank(Layer<L>& out, const Layer<L>& layer, int rank) {
  return without<L>(out, layer, ranked_color(census_of<L>(layer, layer.shown), rank));
}

template <class L>
ARCBATT_APART bool negative(Layer<L>& out, const Layer<L>& layer) {
  blank_like<L>(out, layer);
  draw<L>(out, layer.clear(), most(commonest_color<L>(layer, layer.shown), 0));
  return true;
}

template <class L>
ARCBATT_APART bool wash(Layer<L>& out, const Layer<L>& layer, const Layer<L>& source) {
  blank_like<L>(out, layer);
  draw<L>(out, layer.all(), commonest_color<L>(source, source.shown));
  return true;
}

template <class L>
ARCBATT_APART bool swap_ranks(Layer<L>& out, const Layer<L>& layer) {
  const Census census = census_of<L>(layer, layer.shown);
  int order[kColors];
  int count = 0;
  for (Colors left = census.colors; left != 0; left ^= color_bit(order[count++])) {
    order[count] = census.commonest(left);
  }
  blank_like<L>(out, layer);
  for (int n = 0; n < count; ++n) draw<L>(out, cells_of<L>(layer, order[n]), order[count - 1 - n]);
  return true;
}

template <class L>
ARCBATT_APART bool overlay(Layer<L>& out, const Layer<L>& base, const Layer<L>& layer) {
  if (!base.has_shape_of(layer)) return false;
  keep<L>(out, base, base.shown);
  draw<L>(out, layer);
  return true;
}

template <class L>
ARCBATT_APART bool within(Layer<L>& out, const Layer<L>& layer, const Layer<L>& mask) {
  return layer.has_shape_of(mask) && keep<L>(out, layer, mask.shown);
}

template <class L>
ARCBATT_APART bool outside(Layer<L>& out, const Layer<L>& layer, const Layer<L>& mask) {
  return layer.has_shape_of(mask) && keep<L>(out, layer, ~mask.shown);
}

template <class L>
ARCBATT_APART bool agreement(Layer<L>& out, const Layer<L>& a, const Layer<L>& b) {
  return a.has_shape_of(b) && keep<L>(out, a, equal_cells<L>(a, b));
}

template <class L>
ARCBATT_APART bool disagreement(Layer<L>& out, const Layer<L>& a, const Layer<L>& b) {
  return a.has_shape_of(b) && keep<L>(out, a, ~equal_cells<L>(a, b));
}

}  // namespace arcbatt::kernels::board

#pragma once

// Choosing and colouring objects by their traits, which are columns of a number for each object.

#include "kernels/ops/regions.hpp"
#include "kernels/search/hash.hpp"

// clang-format off
#define ARCBATT_TRAIT_OPERATIONS(X) \
  X(having) X(lacking) X(having_over) X(colour_as)
// clang-format on

namespace arcbatt::kernels::board {

/// A feature and up to three relations or aspects, a byte each, plus 1, from the lowest.
struct Trait {
  std::uint32_t words;
};

/// For a feature that has no board definition.
constexpr int kUnmeasured = -2;

/// Whether `outer` holds all of `inner`, and more.
ARCBATT_INLINE bool is_round(const Box& outer, const Box& inner) {
  return outer.top <= inner.top && outer.left <= inner.left &&
         outer.top + outer.height >= inner.top + inner.height &&
         outer.left + outer.width >= inner.left + inner.width &&
         outer.height + outer.width > inner.height + inner.width;
}

/// Each cell next to `cells` counts as often as it is their neighbour.
template <class L>
ARCBATT_APART Census census_around(const Layer<L>& layer, const Rows<L>& cells, WaySet ways) {
  Census total{};
  if (!L::any(neighbors<L>(cells, ways) & ~cells & layer.shown)) return total;
  for_each_way(ways, [&](int way) {
    const Census part = census_of<L>(layer, step<L>(cells, way) & ~cells);
    total.colors |= part.colors;
    for (Colors left = part.colors; left != 0; left &= left - 1) {
      total.counts[lowest_bit(left)] += part.counts[lowest_bit(left)];
    }
  });
  return total;
}

template <class L>
ARCBATT_APART int count_holes(const Rows<L>& cells) {
  const Rows<L> holes = holes_in<L>(cells);
  int count = 0;
  for_each_linked<L>(holes, link_cells<L>(holes, false), false, [&](const Rows<L>&) { ++count; });
  return count;
}

template <class L>
ARCBATT_APART int measure(const Layer<L>& layer, const Objects& objects, int n,
                          ops::Feature feature) {
  using ops::Feature;
  const Box& box = objects.list[n].box;
  const Rows<L> cells = L::load(objects.cells[n]);
  switch (feature) {
    case Feature::kColour: return objects.list[n].color;
    case Feature::kSize: return L::count(cells);
    case Feature::kShape:
      return static_cast<int>(code_of<L>(shift<L>(cells, -box.top, -box.left)) >> 1);
    case Feature::kColourCount: return bit_count(census_of<L>(layer, cells).colors);
    case Feature::kMarks: return L::count(cells & ~cells_of<L>(layer, objects.list[n].color));
    case Feature::kHeight: return box.height;
    case Feature::kWidth: return box.width;
    case Feature::kLongSide: return most(box.height, box.width);
    case Feature::kShortSide: return least(box.height, box.width);
    case Feature::kArea: return box.height * box.width;
    case Feature::kLie: return box.height == box.width ? 0 : box.height > box.width ? 1 : 2;
    case Feature::kIsRectangle: return int{L::count(cells) == box.height * box.width};
    case Feature::kIsSquare:
      return int{L::count(cells) == box.height * box.width && box.height == box.width};
    case Feature::kHoles: return count_holes<L>(cells);
    case Feature::kBorders:
      return int{box.top == 0} + int{box.left == 0} + int{box.top + box.height == layer.height} +
             int{box.left + box.width == layer.width};
    case Feature::kTop: return box.top;
    case Feature::kLeft: return box.left;
    case Feature::kNeighbourColour:
      return census_around<L>(layer, cells, kStraightWays).commonest();
    case Feature::kContactColour: return census_around<L>(layer, cells, kAllWays).rarest();
    case Feature::kContentColour: return commonest_color<L>(layer, rectangle<L>(box) ^ cells);
    case Feature::kDepth: {
      int depth = 0;
      for (int other = 0; other < objects.count; ++other)
        depth += int{is_round(objects.list[other].box, box)};
      return depth;
    }
    default: return kUnmeasured;
  }
}

/// The position of object `n`'s partner, -1 if it has none, or `kUnmeasured`.
template <class L>
ARCBATT_APART int partner_of(Workspace& workspace, const Layer<L>& layer, const Objects& objects,
                             int n, ops::Relation relation) {
  workspace.work += objects.count / 4;
  if (relation == ops::Relation::kEnclosing) {
    int best = -1;
    int least_area = kSide * kSide + 1;
    for (int other = 0; other < objects.count; ++other) {
      const Box& box = objects.list[other].box;
      if (!is_round(box, objects.list[n].box) || box.height * box.width >= least_area) continue;
      best = other;
      least_area = box.height * box.width;
    }
    return best;
  }
  if (relation != ops::Relation::kNearest && relation != ops::Relation::kUnlike) return kUnmeasured;
  Rows<L> near = L::load(objects.cells[n]);
  Rows<L> others = layer.shown ^ near;
  for (int other = 0; relation == ops::Relation::kUnlike && other < objects.count; ++other) {
    if (objects.list[other].color == objects.list[n].color)
      others &= ~L::load(objects.cells[other]);
  }
  if (!L::any(others)) return -1;
  for (; !L::any(near & others); ++workspace.work) near |= edge_neighbors<L>(near);
  int first = 0;
  while (!L::any(near & others & L::load(objects.cells[first]))) ++first;
  return first;
}

/// What a relation or an aspect makes of `values` for object `n`, or `kUnmeasured`.
template <class L>
ARCBATT_APART int derive(Workspace& workspace, const Layer<L>& layer, const Objects& objects,
                         const int* values, int n, int word) {
  if (word < static_cast<int>(ops::Relation::kEnd)) {
    const int partner =
        partner_of<L>(workspace, layer, objects, n, static_cast<ops::Relation>(word));
    return partner < 0 ? partner : values[partner];
  }
  if (static_cast<ops::Aspect>(word) == ops::Aspect::kIsPositive) return int{values[n] > 0};
  if (static_cast<ops::Aspect>(word) != ops::Aspect::kSharers) return kUnmeasured;
  int sharers = 0;
  for (int other = 0; other < objects.count; ++other) sharers += int{values[other] == values[n]};
  return sharers;
}

/// How many different values lie below each, once they are multiplied by `sign`.
ARCBATT_INLINE void rank(const int* values, int count, int sign, int* ranks) {
  for (int n = 0; n < count; ++n) ranks[n] = -1;
  for (int next = 0, left = count; left > 0; ++next) {
    int first = INT32_MAX;
    for (int n = 0; n < count; ++n) first = ranks[n] < 0 ? least(first, sign * values[n]) : first;
    for (int n = 0; n < count; ++n) {
      if (sign * values[n] != first) continue;
      ranks[n] = next;
      --left;
    }
  }
}

/// Fills `values`, and gives the objects. It is null where the trait has no board definition.
template <class L>
ARCBATT_APART const Objects* trait_of(Workspace& workspace, const Layer<L>& layer,
                                      ops::Reading reading, Trait trait, int* values) {
  const auto word = [&](int n) {
    return n < 4 ? static_cast<int>(trait.words >> 8 * n & 255) - 1 : -1;
  };
  const auto feature = static_cast<ops::Feature>(word(0));
  // Codes differ from the plain definition's, so they serve only to count the objects that share
  // one.
  if (feature == ops::Feature::kShape && word(1) != static_cast<int>(ops::Aspect::kSharers))
    return nullptr;
  const Objects* const objects = objects_of<L>(workspace, layer, reading);
  if (objects == nullptr) return nullptr;
  const int count = objects->count;
  for (int n = 0; n < count; ++n) {
    if ((values[n] = measure<L>(layer, *objects, n, feature)) == kUnmeasured) return nullptr;
  }
  for (int k = 1; word(k) >= 0; ++k) {
    int before[kMostObjects];
    for (int n = 0; n < count; ++n) before[n] = values[n];
    const auto aspect = static_cast<ops::Aspect>(word(k));
    if (aspect == ops::Aspect::kFromHighest || aspect == ops::Aspect::kFromLowest) {
      rank(before, count, aspect == ops::Aspect::kFromLowest ? 1 : -1, values);
      continue;
    }
    for (int n = 0; n < count; ++n) {
      values[n] = derive<L>(workspace, layer, *objects, before, n, word(k));
      if (values[n] == kUnmeasured) return nullptr;
    }
  }
  for (int n = 0; n < count; ++n) values[n] = least(values[n], INT8_MAX);
  workspace.work += 3 * count;
  return objects;
}

/// The objects whose trait is from `low` to `high`, or with `is_negated` the others.
template <class L>
ARCBATT_APART bool choose(Layer<L>& out, Workspace& workspace, const Layer<L>& layer,
                          ops::Reading reading, Trait trait, int low, int high, bool is_negated) {
  int values[kMostObjects];
  const Objects* const objects = trait_of<L>(workspace, layer, reading, trait, values);
  if (objects == nullptr) return false;
  Rows<L> chosen = L::zero();
  for (int n = 0; n < objects->count; ++n) {
    if (values[n] >= low && values[n] <= high) chosen |= L::load(objects->cells[n]);
  }
  return keep<L>(out, layer, is_negated ? ~chosen : chosen);
}

template <class L>
ARCBATT_INLINE bool having(Layer<L>& out, Workspace& workspace, const Layer<L>& layer,
                           ops::Reading reading, Trait trait, int value) {
  return choose<L>(out, workspace, layer, reading, trait, value, value, false);
}

template <class L>
ARCBATT_INLINE bool lacking(Layer<L>& out, Workspace& workspace, const Layer<L>& layer,
                            ops::Reading reading, Trait trait, int value) {
  return choose<L>(out, workspace, layer, reading, trait, value, value, true);
}

template <class L>
ARCBATT_INLINE bool having_over(Layer<L>& out, Workspace& workspace, const Layer<L>& layer,
                                ops::Reading reading, Trait trait, int value) {
  return choose<L>(out, workspace, layer, reading, trait, value + 1, INT32_MAX, false);
}

template <class L>
ARCBATT_APART bool colour_as(Layer<L>& out, Workspace& workspace, const Layer<L>& layer,
                             ops::Reading reading, Trait trait) {
  int values[kMostObjects];
  const Objects* const objects = trait_of<L>(workspace, layer, reading, trait, values);
  blank_like<L>(out, layer);
  for (int n = 0; objects != nullptr && n < objects->count; ++n) {
    if (values[n] < kColors) draw<L>(out, L::load(objects->cells[n]), values[n]);
  }
  return objects != nullptr;
}

}  // namespace arcbatt::kernels::board

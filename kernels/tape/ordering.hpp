#pragma once

// The language's order on words, and the instructions that rest on it. Each has its `Ordering` in
// `x`. A comparison gives a number below, at or above 0.

#include "kernels/tape/state.hpp"

namespace arcbatt::kernels::tape {

ARCBATT_INLINE int compare_numbers(Word a, Word b) { return a < b ? -1 : a > b ? 1 : 0; }

template <class L>
ARCBATT_INLINE int compare_colors(const Planes<L>& a, const Planes<L>& b, Point at) {
  return color_at<L>(a, at.i, at.j) - color_at<L>(b, at.i, at.j);
}

/// A number that orders patches by their first cells, and is 0 for one that has none.
template <class L>
ARCBATT_INLINE int first_place(const State<L>& state, const Patch& patch) {
  const Rows<L> cells = state.cells(patch);
  if (!L::any(cells)) return 0;
  const Point first = first_cell<L>(cells);
  return (first.i + patch.origin.i + 2 * kReach) * 4 * kReach + first.j + patch.origin.j;
}

template <class L>
ARCBATT_ROUTINE int compare_patches(State<L>& state, const Patch& a, const Patch& b, bool colored) {
  const int place = first_place(state, a);
  const int order = compare_numbers(place, first_place(state, b));
  if (order != 0 || place == 0) return order;
  Point origin{};
  if (!common_window(state, a, b, origin)) return static_cast<int>(state.leave());
  const Rows<L> in_a = state.cells_at(a, origin);
  const Rows<L> in_b = state.cells_at(b, origin);
  Rows<L> differing = in_a ^ in_b;
  if (colored) {
    const Planes<L> colors_a = state.colors_at(a, origin);
    const Planes<L> colors_b = state.colors_at(b, origin);
    differing |= in_a & in_b & differing_cells<L>(colors_a, colors_b);
    if (L::any(differing) && L::any(keep_first_cell<L>(differing) & in_a & in_b)) {
      return compare_colors<L>(colors_a, colors_b, first_cell<L>(differing));
    }
  }
  if (!L::any(differing)) return 0;
  // The patch that has the first differing cell comes first, unless the other ends before it.
  const Point at = first_cell<L>(differing);
  const bool a_has_it = L::any(single_cell<L>(at.i, at.j) & in_a);
  const Rows<L> earlier = rectangle<L>(at.i, kSide) | rectangle<L>(at.i + 1, at.j);
  return L::any((a_has_it ? in_b : in_a) & ~earlier) == a_has_it ? -1 : 1;
}

template <class L>
ARCBATT_ROUTINE int compare_grids(const Grid<L>& a, const Grid<L>& b) {
  // Rows of unequal length decide the order, so then only the first rows are compared.
  const int rows = a.width == b.width ? least(a.height, b.height) : 1;
  const Rows<L> differing =
      differing_cells<L>(a.planes, b.planes) & rectangle<L>(rows, least(a.width, b.width));
  if (L::any(differing)) return compare_colors<L>(a.planes, b.planes, first_cell<L>(differing));
  return a.width != b.width ? a.width - b.width : a.height - b.height;
}

/// One copy serves every instruction: inlined in each, it would be most of the machine's code.
template <class L>
ARCBATT_OUTLINE int compare_structures(State<L>& state, Word a, Word b, Ordering ordering) {
  const bool is_record = ordering > 15;
  for (int field = 0; ordering != 0; ++field, ordering >>= 4) {
    const Word left = is_record ? state.item(list_of(a), field) : a;
    const Word right = is_record ? state.item(list_of(b), field) : b;
    const bool is_list = (ordering & kListOf) != 0;
    const auto leaf = static_cast<Leaf>(ordering & 7);
    const int shared = is_list ? least(list_of(left).size, list_of(right).size) : 1;
    for (int n = 0; n < shared; ++n) {
      const Word x = is_list ? state.item(list_of(left), n) : left;
      const Word y = is_list ? state.item(list_of(right), n) : right;
      if (x == y) continue;
      const int order = leaf == Leaf::kNumber ? compare_numbers(x, y)
                        : leaf == Leaf::kGrid ? compare_grids<L>(state.grid(x), state.grid(y))
                                              : compare_patches(state, patch_of(x), patch_of(y),
                                                                leaf == Leaf::kObject);
      if (order != 0) return order;
    }
    if (is_list && list_of(left).size != list_of(right).size) {
      return list_of(left).size - list_of(right).size;
    }
  }
  return 0;
}

template <class L>
ARCBATT_INLINE int compare_words(State<L>& state, Word a, Word b, const Call& call) {
  if (call.x == static_cast<int>(Leaf::kNumber)) return compare_numbers(a, b);
  return compare_structures(state, a, b, static_cast<Ordering>(call.x));
}

/// The positions in `keys` by rising key or, with `kOpposite`, by falling key. Ties keep their
/// order. The result is the newest list.
template <class L>
ARCBATT_OUTLINE List sorted_positions(State<L>& state, List keys, const Call& call) {
  const int size = keys.size;
  const int direction = call.has(kOpposite) ? -1 : 1;
  const List result = state.new_list(size);
  List from = result;
  List to = state.new_list(size);
  // Above a patch's position goes its first place, which settles most comparisons.
  const bool are_patches =
      call.x == static_cast<int>(Leaf::kIndices) || call.x == static_cast<int>(Leaf::kObject);
  for (int n = 0; n < size; ++n) {
    const Word place = are_patches ? first_place(state, patch_of(state.item(keys, n))) : 1;
    state.set_item(from, n, place << 32 | n);
  }
  const auto order = [&](Word a, Word b) {
    if (a >> 32 != b >> 32 || a >> 32 == 0) return compare_numbers(a >> 32, b >> 32);
    return compare_words(state, state.item(keys, static_cast<int>(a)),
                         state.item(keys, static_cast<int>(b)), call);
  };
  for (int run = 1; run < size; run *= 2) {
    for (int start = 0; start < size; start += 2 * run) {
      const int middle = least(start + run, size);
      const int end = least(middle + run, size);
      for (int n = start, left = start, right = middle; n < end; ++n) {
        const bool take_left =
            right == end ||
            (left < middle &&
             direction * order(state.item(from, left), state.item(from, right)) <= 0);
        state.set_item(to, n, state.item(from, take_left ? left++ : right++));
      }
    }
    const List filled = to;
    to = from;
    from = filled;
  }
  for (int n = 0; n < size; ++n) {
    state.set_item(result, n, static_cast<int>(state.item(from, n)));
  }
  state.cut(result, size);
  return result;
}

template <class L>
ARCBATT_INLINE Word Equal(State<L>& state, const Call& call) {
  return compare_words(state, call.a, call.b, call) == 0 ? 1 : 0;
}

/// How many items of `a` equal `b`.
template <class L>
ARCBATT_ROUTINE Word Count(State<L>& state, const Call& call) {
  const List list = list_of(call.a);
  // Searching is the tape's own cost, where the interpreter would sort: ticks bound its time too.
  state.ticks += list.size / 16;
  int count = 0;
  for (int n = 0; n < list.size; ++n) {
    count += compare_words(state, state.item(list, n), call.b, call) == 0 ? 1 : 0;
  }
  return count;
}

/// The position of the first smallest item of `a` or, with `kOpposite`, the first largest; or 0.
/// With a variant of 1, it fails on a tie.
template <class L>
ARCBATT_ROUTINE Word Best(State<L>& state, const Call& call) {
  const List keys = list_of(call.a);
  const int direction = call.has(kOpposite) ? -1 : 1;
  int best = 0;
  bool is_tied = false;
  for (int n = 1; n < keys.size; ++n) {
    const int order =
        direction * compare_words(state, state.item(keys, n), state.item(keys, best), call);
    if (order < 0) best = n;
    if (order <= 0) is_tied = order == 0;
  }
  return is_tied && call.variant == 1 ? state.fail(call) : best;
}

/// The items of `a`, in the order of their keys in `b`. With a variant of 1, it fails on a tie.
template <class L>
ARCBATT_ROUTINE Word SortBy(State<L>& state, const Call& call) {
  const List order = sorted_positions(state, list_of(call.b), call);
  const auto key = [&](int n) {
    return state.item(list_of(call.b), static_cast<int>(state.item(order, n)));
  };
  for (int n = 1; call.variant == 1 && n < order.size; ++n) {
    if (compare_words(state, key(n - 1), key(n), call) == 0) return state.fail(call);
  }
  for (int n = 0; n < order.size; ++n) {
    state.set_item(order, n, state.item(list_of(call.a), static_cast<int>(state.item(order, n))));
  }
  return list_word(order);
}

/// The items of `a` as a set.
template <class L>
ARCBATT_ROUTINE Word SortUnique(State<L>& state, const Call& call) {
  const List items = list_of(call.a);
  int rising = 1;
  while (rising < items.size &&
         compare_words(state, state.item(items, rising - 1), state.item(items, rising), call) < 0) {
    ++rising;
  }
  if (rising >= items.size) return call.a;
  const List order = sorted_positions(state, items, call);
  int count = 0;
  for (int n = 0; n < order.size; ++n) {
    const Word item = state.item(items, static_cast<int>(state.item(order, n)));
    if (count == 0 || compare_words(state, state.item(order, count - 1), item, call) != 0) {
      state.set_item(order, count++, item);
    }
  }
  return state.cut(order, count);
}

/// The first copy of each item of `a`.
template <class L>
ARCBATT_ROUTINE Word Dedupe(State<L>& state, const Call& call) {
  const List items = list_of(call.a);
  const List kept = state.new_list(items.size);
  int count = 0;
  for (int n = 0; n < items.size; ++n) {
    const Word item = state.item(items, n);
    int seen = 0;
    while (seen < count && compare_words(state, state.item(kept, seen), item, call) != 0) ++seen;
    state.ticks += seen / 16;
    if (seen == count) state.set_item(kept, count++, item);
  }
  return state.cut(kept, count);
}

}  // namespace arcbatt::kernels::tape

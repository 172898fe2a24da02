#pragma once

#include "kernels/tape/numbers.hpp"

namespace arcbatt::kernels::tape {

/// Copies `from` into `to`, starting at `position`, and returns the position after it.
template <class L>
ARCBATT_INLINE int copy_items(State<L>& state, List from, List to, int position) {
  for (int n = 0; n < from.size; ++n) state.set_item(to, position + n, state.item(from, n));
  return position + from.size;
}

/// The first `variant` of `a`, `b` and `c`.
template <class L>
ARCBATT_INLINE Word MakeList(State<L>& state, const Call& call) {
  const List list = state.new_list(call.variant);
  for (int n = 0; n < list.size; ++n) {
    state.set_item(list, n, n == 0 ? call.a : n == 1 ? call.b : call.c);
  }
  return list_word(list);
}

/// `y` of the constants, from position `x`.
template <class L>
ARCBATT_INLINE Word ConstantList(State<L>& state, const Call& call) {
  const List list = state.new_list(call.y);
  for (int n = 0; n < list.size; ++n) state.set_item(list, n, state.context.constants[call.x + n]);
  return list_word(list);
}

/// Field `x` of the record `a`.
template <class L>
ARCBATT_INLINE Word Field(State<L>& state, const Call& call) {
  return state.item(list_of(call.a), call.x);
}

/// Item `b` of `a`, counted from the end if negative, or else `c`.
template <class L>
ARCBATT_INLINE Word ItemOr(State<L>& state, const Call& call) {
  const List list = list_of(call.a);
  const Word position = call.b < 0 ? call.b + list.size : call.b;
  return position >= 0 && position < list.size ? state.item(list, static_cast<int>(position))
                                               : call.c;
}

/// Like `ItemOr`, but fails where there is no such item.
template <class L>
ARCBATT_INLINE Word Item(State<L>& state, const Call& call) {
  const int size = list_of(call.a).size;
  return call.b >= -size && call.b < size ? ItemOr(state, call) : state.fail(call);
}

template <class L>
ARCBATT_ROUTINE Word Concat(State<L>& state, const Call& call) {
  const List all = state.new_list(list_of(call.a).size + list_of(call.b).size);
  if (all.size != 0)
    copy_items(state, list_of(call.b), all, copy_items(state, list_of(call.a), all, 0));
  return list_word(all);
}

/// The items of the lists in `a`.
template <class L>
ARCBATT_ROUTINE Word Flatten(State<L>& state, const Call& call) {
  const List lists = list_of(call.a);
  int total = 0;
  for (int n = 0; n < lists.size; ++n) total += list_of(state.item(lists, n)).size;
  const List all = state.new_list(total);
  for (int n = 0, position = 0; position < all.size; ++n) {
    position = copy_items(state, list_of(state.item(lists, n)), all, position);
  }
  return list_word(all);
}

/// From `a`, short of `b`, by steps of `c`.
template <class L>
ARCBATT_ROUTINE Word Interval(State<L>& state, const Call& call) {
  if (call.c == 0) return state.fail(call);
  if (!within(call.a - call.b, kLargestInteger)) return state.leave();
  const int count = -floor_divide(static_cast<int>(call.a - call.b), static_cast<int>(call.c));
  const List list = state.new_list(greatest(count, 0));
  for (int n = 0; n < list.size; ++n) state.set_item(list, n, call.a + n * call.c);
  return list_word(list);
}

/// `b` copies of `a`.
template <class L>
ARCBATT_ROUTINE Word Repeat(State<L>& state, const Call& call) {
  const List list = state.new_list(call.b < 0 ? 0 : call.b);
  for (int n = 0; n < list.size; ++n) state.set_item(list, n, call.a);
  return list_word(list);
}

/// The items of `a` whose flags in `b` are not 0.
template <class L>
ARCBATT_ROUTINE Word Filter(State<L>& state, const Call& call) {
  const List items = list_of(call.a);
  const List kept = state.new_list(items.size);
  int count = 0;
  for (int n = 0; n < items.size; ++n) {
    if (state.item(list_of(call.b), n) != 0) state.set_item(kept, count++, state.item(items, n));
  }
  return state.cut(kept, count);
}

}  // namespace arcbatt::kernels::tape

#pragma once

// A loop over a list is
//
//         results = NewList list
//         cursor = LoopBegin
//   head: item = LoopNext list, cursor      past the end, jumps to `done`
//         ...
//         LoopStore results, cursor, value  jumps to `head`
//   done:

#include "kernels/tape/state.hpp"

namespace arcbatt::kernels::tape {

/// The word whose high half is `x` and whose low half is `y`.
template <class L>
ARCBATT_INLINE Word Constant(State<L>& /*state*/, const Call& call) {
  return pair_word(call.x, call.y);
}

/// `b` if `a` is not 0, else `c`.
template <class L>
ARCBATT_INLINE Word Select(State<L>& /*state*/, const Call& call) {
  return call.a != 0 ? call.b : call.c;
}

/// Fails if `a` is 0.
template <class L>
ARCBATT_INLINE Word Require(State<L>& state, const Call& call) {
  return call.a != 0 ? 0 : state.fail(call);
}

template <class L>
ARCBATT_INLINE Word Move(State<L>& /*state*/, const Call& call) {
  return call.a;
}

template <class L>
ARCBATT_INLINE Word Jump(State<L>& state, const Call& call) {
  state.next += call.x;
  return 0;
}

/// Jumps unless `a` is `y`.
template <class L>
ARCBATT_INLINE Word JumpUnless(State<L>& state, const Call& call) {
  if (call.a != call.y) state.next += call.x;
  return 0;
}

/// A list as long as `a`, for a loop to fill.
template <class L>
ARCBATT_INLINE Word NewList(State<L>& state, const Call& call) {
  return list_word(state.new_list(list_of(call.a).size));
}

/// A cursor: how many items have been taken, and how full the arena was before the first.
template <class L>
ARCBATT_INLINE Word LoopBegin(State<L>& state, const Call& /*call*/) {
  return Word{state.words_used} << 32 | Word{state.blocks_used} << 16;
}

/// The next item of `a`, for which the body costs `y` ticks. With `kOpposite` the body keeps
/// nothing, so the arena is wound back. With a variant of 1, to run out of items is to fail.
template <class L>
ARCBATT_INLINE Word LoopNext(State<L>& state, const Call& call) {
  if (call.has(kOpposite)) {
    state.words_used = static_cast<int>(call.b >> 32);
    state.blocks_used = static_cast<int>(call.b >> 16 & 0xffff);
  }
  const List list = list_of(call.a);
  const int taken = static_cast<int>(call.b & 0xffff);
  if (taken == list.size) return call.variant == 1 ? state.fail(call) : Jump(state, call);
  L::store_word(&state.registers[call.b_register], call.b + 1);
  state.ticks += call.y;
  return state.ticks > state.context.tick_limit ? state.leave() : state.item(list, taken);
}

/// Sets the cursor `b`'s item of `a` to `c`, and jumps to a `LoopNext`.
template <class L>
ARCBATT_INLINE Word LoopStore(State<L>& state, const Call& call) {
  state.set_item(list_of(call.a), static_cast<int>(call.b & 0xffff) - 1, call.c);
  return Jump(state, call);
}

/// Counts `y` ticks for each item of the list `a` or, with `kColored`, each cell of that object.
template <class L>
ARCBATT_INLINE Word Charge(State<L>& state, const Call& call) {
  const int items =
      call.has(kColored) ? L::count(state.cells(patch_of(call.a))) : list_of(call.a).size;
  state.ticks += static_cast<std::uint64_t>(call.y) * items;
  return 0;
}

/// Ends with the grid `a`.
template <class L>
ARCBATT_INLINE Word Finish(State<L>& state, const Call& call) {
  state.status = Status::kFinished;
  return call.a;
}

}  // namespace arcbatt::kernels::tape

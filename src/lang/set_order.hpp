#pragma once

#include <optional>

#include "lang/graph.hpp"
#include "lang/machine.hpp"

// Plain sets iterate in ascending order, and Python's by their hashes. These tell where that could
// show, so that only such evaluations need be run again, as ordinary Python. They may say so where
// it does not, but never the other way round.

namespace arcbatt::lang {

/// Whether Python's order is the plain one, however the set was built. It is so for a few small
/// integers. Of functions it differs from run to run, so that any order will do.
bool ascends_in_python(Value set);
inline bool has_unknown_order(Value value) { return value.is_set() && !ascends_in_python(value); }

/// The colour of the most cells of a flat grid or an object, or of the fewest, if no order of a set
/// could make it another.
std::optional<int> commonest_in_any_order(Value element, bool most);
/// Only a place within `grid` counts.
bool has_two_colours_at_a_place(Value grid, Value cells);

/// Whether an operation's result could depend on the order. Those that go by a key or a condition
/// find out for themselves, with `note_order`.
bool reads_order(Op op, Arguments args);

/// Marks the steps of a program that must watch for the order, and returns whether it did. One that
/// uses an extension has no meaning in Python to keep to.
bool watch_order(const Graph& graph, Program& program);

/// Tells a machine that watches for it that the order of `container` counts.
inline void note_order(Machine& machine, Value container) {
  if (machine.watches_order && has_unknown_order(container)) machine.fail(Reason::kSetOrder);
}

}  // namespace arcbatt::lang

#pragma once

#include "lang/python/runtime/sets.hpp"

// The order in which each of arc-dsl's primitives puts its members into a set, and the copies that
// it makes on the way. A set's order in CPython follows from those. The comments say what a
// replay finds in `first` and `second`.

namespace arcbatt::lang::python {

/// Whether a patch's items have colours.
bool has_colours(Vm& vm, Value patch);
/// The places of a patch, which is the patch itself if it has no colours.
Value places_of(Vm& vm, Value patch);

/// In ascending order, and then a copy.
Set& replay_copy(Vm& vm, const Set& set);

// Of a patch: its members in its own order, each turned into one of the result.
Set& replay_recolour(Vm& vm, const Set& set);  ///< The places, and the colour.
Set& replay_cut(Vm& vm, const Set& set);       ///< The places, and the grid.
Set& replay_shift(Vm& vm, const Set& set);     ///< The patch.
Set& replay_hmirror(Vm& vm, const Set& set);   ///< Likewise, as the next two.
Set& replay_vmirror(Vm& vm, const Set& set);
Set& replay_dmirror(Vm& vm, const Set& set);
Set& replay_delta(Vm& vm, const Set& set);    ///< The places.
Set& replay_upscale(Vm& vm, const Set& set);  ///< The object, and the factor.

Set& replay_sides(Vm& vm, const Set& set);  ///< The place, as the next two.
Set& replay_diagonals(Vm& vm, const Set& set);
Set& replay_ring(Vm& vm, const Set& set);
Set& replay_corners(Vm& vm, const Set& set);
Set& replay_outline(Vm& vm, const Set& set);

Set& replay_palette(Vm& vm, const Set& set);    ///< The grid or the object.
Set& replay_objects(Vm& vm, const Set& set);    ///< The grid, and whether diagonals join.
Set& replay_partition(Vm& vm, const Set& set);  ///< The grid, and any colour that is left out.
Set& replay_frontiers(Vm& vm, const Set& set);  ///< The grid.

/// Visits a grid's colours row by row, or those of any other container of cells.
template <class Visit>
void for_each_colour(Vm& vm, Value element, Visit visit) {
  for_each(vm, element, [&](Value item) {
    if (element.is_tuple()) return for_each(vm, item, visit);
    std::array<Value, 2> cell;
    unpack(vm, item, cell);
    visit(cell[0]);
  });
}

/// The item with the most copies, or the fewest. Ties go by the order of a set of them.
Value commonest_of(Vm& vm, Value items, bool most);

}  // namespace arcbatt::lang::python

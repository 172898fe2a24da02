// The primitives on grids and patches whose plain definitions need something added: the order of a
// set that they make, Python's way with a tie, or lists in the place of tuples.

#include <algorithm>
#include <utility>

#include "lang/python/natives/primitives.hpp"
#include "lang/python/natives/replays.hpp"
#include "lang/python/runtime/plain.hpp"
#include "lang/set_order.hpp"

namespace arcbatt::lang::python {
namespace {

/// A result that is not a set with members has no order to tell.
Value with_order(Vm& vm, Plain result, Set::Replay replay, Value first = {}, Value second = {}) {
  if (!result.is_set() || result.size() == 0) return lifted(vm, result);
  return deferred(vm, result, replay, first, second);
}

/// Where the replay needs only the first two arguments.
template <Set::Replay kReplay>
Value ordered_by(Vm& vm, const Call& c) {
  return with_order(vm, plain_result(vm, c.args), kReplay, c[0], c[1]);
}

/// Likewise, where an empty patch is handed back as it is.
template <Set::Replay kReplay>
Value unless_empty(Vm& vm, const Call& c) {
  return length_of(c[0]) == 0 ? c[0] : with_order(vm, plain_result(vm, c.args), kReplay, c[0]);
}

/// Tuples all through, which nothing can change.
Value frozen_grid(Vm& vm, Value grid) {
  return grid.is(Tag::kGrid) ? grid : lifted(vm, lowered(vm, grid));
}

Value by_cells_of(Vm& vm, Value element, bool most) {
  if (element.is(Tag::kGrid) || has_keys(element)) {
    const Plain plain = lowered(vm, element);
    vm.charge(plain.weight());
    if (const auto colour = commonest_in_any_order(plain, most)) return Value::integer(*colour);
  }
  List& colours = vm.make<List>();
  for_each_colour(vm, element, [&](Value colour) { append(vm, colours, colour); });
  const Value best = commonest_of(vm, value_of(colours), most);
  discard(vm, colours);
  return best;
}

Value background_of(Vm& vm, Value grid) { return by_cells_of(vm, grid, true); }

/// Whether the plain definitions take `colour` for the grid's background too.
bool is_plain_background(Vm& vm, Plain grid, Value colour) {
  // They take the smallest on ties, and no colour is usually smaller than 0.
  const bool is_smallest =
      grid.kind() == Kind::kGrid && colour.number() == 0 && std::ranges::min(grid.cells()) == 0;
  return is_smallest || lang::equal(run_plain(vm, Op::kMostColour, {grid}), lowered(vm, colour));
}

/// The cells as `paint` takes them: in their order, where two are at one place.
Plain in_painting_order(Vm& vm, Plain grid, Value cells) {
  if (!cells.is_set()) return lowered(vm, cells.is(Tag::kIterator) ? tuple_of(vm, cells) : cells);
  const Plain sorted = lowered_set(vm, cells);
  return has_two_colours_at_a_place(grid, sorted) ? lowered(vm, tuple_of(vm, cells)) : sorted;
}

Value filled(Vm& vm, Op op, Value grid, Value colour, Value patch) {
  require(!patch.is(Tag::kIterator), Reason::kNotContainer);
  return lifted(vm,
                run_plain(vm, op, {lowered(vm, grid), lowered(vm, colour), lowered(vm, patch)}));
}

Value painted(Vm& vm, Op op, Value grid, Value cells) {
  const Plain canvas = lowered(vm, grid);
  return lifted(vm, run_plain(vm, op, {canvas, in_painting_order(vm, canvas, cells)}));
}

Value underpainted(Vm& vm, Value grid, Value cells, Value background) {
  Plain result = lowered(vm, grid);
  const Plain wanted = lowered(vm, background);
  for (const Plain cell : in_painting_order(vm, result, cells)) {
    require(cell.size() == 2, Reason::kNotObject);
    if (!lang::equal(run_plain(vm, Op::kIndex, {result, cell[1]}), wanted)) continue;
    result = run_plain(vm, Op::kPaint, {result, run_plain(vm, Op::kMakeTuple, {cell})});
  }
  return lifted(vm, result);
}

Value recoloured_patch(Vm& vm, const Call& c) {
  return with_order(vm, run_plain(vm, Op::kRecolour, {lowered(vm, c[0]), lowered(vm, c[1])}),
                    replay_recolour, places_of(vm, c[1]), c[0]);
}

Value find_objects(Vm& vm, const Call& c) {
  const Value grid = frozen_grid(vm, c[0]);
  Plain searched = lowered(vm, grid);
  int mode = (is_true(c[1]) ? 4 : 0) + (is_true(c[2]) ? 2 : 0);
  if (is_true(c[3])) {
    const Value background = background_of(vm, c[0]);
    if (is_plain_background(vm, searched, background)) {
      ++mode;
    } else {
      // Cells of None belong to no object.
      searched = run_plain(vm, Op::kReplace, {searched, lowered(vm, background), Plain()});
    }
  }
  return with_order(vm, run_plain(vm, Op::kObjects, {searched, Plain::integer(mode)}),
                    replay_objects, grid, Value::boolean(is_true(c[2])));
}

Value foreground_parts(Vm& vm, const Call& c) {
  const Value background = background_of(vm, c[0]);
  const Plain grid = lowered(vm, c[0]);
  if (is_plain_background(vm, grid, background)) {
    return with_order(vm, plain_result(vm, c.args), replay_partition, c[0], background);
  }
  const Plain places = run_plain(vm, Op::kOfColour, {grid, lowered(vm, background)});
  const Plain others = run_plain(
      vm, Op::kRemove,
      {run_plain(vm, Op::kToObject, {places, grid}), run_plain(vm, Op::kPartition, {grid})});
  return with_order(vm, others, replay_partition, c[0], background);
}

/// `result` with rows that are lists, if `grid`'s are: slicing and adding keep a row's type.
Value with_rows_like(Vm& vm, Value grid, Value result) {
  if (grid.is(Tag::kGrid) || !grid.is_sequence() || !is_true(grid) ||
      !item_of(vm, grid, 0).is_list()) {
    return result;
  }
  List& rows = vm.make<List>();
  for_each(vm, result, [&](Value row) { append(vm, rows, value_of(list_of(vm, row))); });
  return freeze(vm, rows);
}

template <std::size_t kGrid>
Value keeping_rows(Vm& vm, const Call& c) {
  return with_rows_like(vm, c[kGrid], lifted(vm, plain_result(vm, c.args)));
}

Value mirrored(Vm& vm, Op op, Set::Replay replay, Value patch) {
  return with_order(vm, run_plain(vm, op, {lowered_set(vm, patch)}), replay, patch);
}

/// A grid's own, at no cost.
Value side_of(Vm& vm, Op op, Value piece) {
  if (!piece.is_tuple()) return lifted(vm, run_plain(vm, op, {lowered_set(vm, piece)}));
  return Value::integer(op == Op::kHeight || piece.size() == 0 ? piece.size()
                                                               : length_of(piece[0]));
}

/// Whether a patch is as long one way as it has items, and one cell across.
template <Op kAlong, Op kAcross>
Value is_line(Vm& vm, const Call& c) {
  return Value::boolean(std::cmp_equal(side_of(vm, kAlong, c[0]).number(), length_of(c[0])) &&
                        side_of(vm, kAcross, c[0]).number() == 1);
}

Value cell_at(Vm& vm, const Call& c) {
  if (!c[1].is(Tag::kPair) || !c[0].is(Tag::kGrid, Tag::kList) || !is_true(c[0])) {
    return lifted(vm, plain_result(vm, c.args));
  }
  const auto i = static_cast<std::size_t>(c[1].i());
  const auto j = static_cast<std::size_t>(c[1].j());
  if (j >= length_of(item_at(c[0], 0)) || i >= length_of(c[0])) return Value::none();
  return item_of(vm, item_at(c[0], i), Value::integer(j));
}

constexpr auto kPatchPrimitives = std::to_array<Native>({
    {"height", [](Vm& vm, const Call& c) { return side_of(vm, Op::kHeight, c[0]); }},
    {"width", [](Vm& vm, const Call& c) { return side_of(vm, Op::kWidth, c[0]); }},
    {"shape",
     [](Vm& vm, const Call& c) { return pair_of(vm, side_of(vm, Op::kHeight, c[0]), side_of(vm, Op::kWidth, c[0])); }},
    {"vline", is_line<Op::kHeight, Op::kWidth>},
    {"hline", is_line<Op::kWidth, Op::kHeight>},
    {"index", cell_at},
    {"centerofmass",
     [](Vm& vm, const Call& c) { return lifted(vm, run_plain(vm, Op::kCenterOfMass, {lowered(vm, c[0])})); }},
    {"mostcolor", [](Vm& vm, const Call& c) { return by_cells_of(vm, c[0], true); }},
    {"leastcolor", [](Vm& vm, const Call& c) { return by_cells_of(vm, c[0], false); }},
    {"colorcount",
     [](Vm& vm, const Call& c) {
       if (c[0].is(Tag::kGrid) || c[0].is_set()) return lifted(vm, plain_result(vm, c.args));
       std::size_t count = 0;
       for_each_colour(vm, c[0], [&](Value colour) { count += equal(vm, colour, c[1]) ? 1 : 0; });
       return Value::integer(count);
     }},

    {"toindices", [](Vm& vm, const Call& c) { return places_of(vm, c[0]); }},
    {"recolor", recoloured_patch},
    {"toobject",
     [](Vm& vm, const Call& c) {
       const Plain cells = plain_result(vm, c.args);
       return with_order(vm, cells, replay_cut, places_of(vm, c[0]), frozen_grid(vm, c[1]));
     }},
    {"delta",
     [](Vm& vm, const Call& c) {
       const Value places = places_of(vm, c[0]);
       require(places.is(Tag::kSet, Tag::kView), Reason::kNotSet);
       return with_order(vm, plain_result(vm, c.args), replay_delta, places);
     }},
    {"shift", unless_empty<replay_shift>},
    {"normalize", unless_empty<replay_shift>},
    {"box", [](Vm& vm, const Call& c) {
       return length_of(c[0]) == 0 ? c[0] : with_order(vm, plain_result(vm, c.args), replay_outline);
     }},
    {"inbox", [](Vm& vm, const Call& c) { return with_order(vm, plain_result(vm, c.args), replay_outline); }},
    {"outbox", [](Vm& vm, const Call& c) { return with_order(vm, plain_result(vm, c.args), replay_outline); }},
    {"occurrences", [](Vm& vm, const Call& c) { return with_order(vm, plain_result(vm, c.args), replay_copy); }},
    {"corners", [](Vm& vm, const Call& c) { return with_order(vm, plain_result(vm, c.args), replay_corners); }},
    {"dneighbors", ordered_by<replay_sides>},
    {"ineighbors", ordered_by<replay_diagonals>},
    {"neighbors", ordered_by<replay_ring>},
    {"upscale", ordered_by<replay_upscale>},
    {"palette", ordered_by<replay_palette>},
    {"partition",
     [](Vm& vm, const Call& c) {
       require(c[0].is_tuple() || !is_true(c[0]), Reason::kValueError);
       return ordered_by<replay_partition>(vm, c);
     }},
    {"fgpartition", foreground_parts},
    {"objects", find_objects},
    {"frontiers",
     [](Vm& vm, const Call& c) {
       require(c[0].is_tuple(), Reason::kNotGrid);
       return ordered_by<replay_frontiers>(vm, c);
     }},

    {"hmirror",
     [](Vm& vm, const Call& c) {
       if (c[0].is(Tag::kGrid) || !c[0].is_tuple()) return ordered_by<replay_hmirror>(vm, c);
       return slice_of(vm, c[0], {}, {}, Value::integer(-1));
     }},
    {"vmirror",
     [](Vm& vm, const Call& c) { return c[0].is_tuple() ? keeping_rows<0>(vm, c) : ordered_by<replay_vmirror>(vm, c); }},
    {"dmirror", ordered_by<replay_dmirror>},
    {"cmirror",
     [](Vm& vm, const Call& c) {
       if (c[0].is_tuple()) return lifted(vm, plain_result(vm, c.args));
       const Value once = mirrored(vm, Op::kVerticalMirror, replay_vmirror, c[0]);
       const Value twice = mirrored(vm, Op::kDiagonalMirror, replay_dmirror, once);
       return mirrored(vm, Op::kVerticalMirror, replay_vmirror, twice);
     }},
    {"crop", keeping_rows<0>},
    {"trim", keeping_rows<0>},
    {"hconcat",
     [](Vm& vm, const Call& c) {
       if (c[0].is(Tag::kGrid) && c[1].is(Tag::kGrid)) return lifted(vm, plain_result(vm, c.args));
       List& rows = vm.make<List>();
       for_each(vm, iterator_of(vm, Iterator::Kind::kZip, c.args), [&](Value halves) {
         append(vm, rows, binary(vm, Operator::kAdd, halves[0], halves[1]));
       });
       return freeze(vm, rows);
     }},
    {"vupscale", keeping_rows<0>},
    {"subgrid", keeping_rows<1>},
    {"vconcat",
     [](Vm& vm, const Call& c) {
       const bool is_flat = c[0].is(Tag::kGrid) && c[1].is(Tag::kGrid);
       return is_flat ? lifted(vm, plain_result(vm, c.args)) : binary(vm, Operator::kAdd, c[0], c[1]);
     }},
    {"tophalf", [](Vm& vm, const Call& c) { return slice_of(vm, c[0], {}, Value::integer(length_of(c[0]) / 2)); }},
    {"bottomhalf",
     [](Vm& vm, const Call& c) { return slice_of(vm, c[0], Value::integer((length_of(c[0]) + 1) / 2), {}); }},

    {"fill", [](Vm& vm, const Call& c) { return filled(vm, Op::kFill, c[0], c[1], c[2]); }},
    {"paint", [](Vm& vm, const Call& c) { return painted(vm, Op::kPaint, c[0], c[1]); }},
    {"cover", [](Vm& vm, const Call& c) { return filled(vm, Op::kFill, c[0], background_of(vm, c[0]), c[1]); }},
    {"move",
     [](Vm& vm, const Call& c) {
       const Value covered = filled(vm, Op::kFill, c[0], background_of(vm, c[0]), c[1]);
       const Value shift = primitive_value(id_of(Op::kShift));
       return painted(vm, Op::kPaint, covered, call(vm, shift, c[1], c[2]));
     }},
    {"underfill",
     [](Vm& vm, const Call& c) {
       const Value background = background_of(vm, c[0]);
       if (is_plain_background(vm, lowered(vm, c[0]), background)) {
         return filled(vm, Op::kUnderfill, c[0], c[1], c[2]);
       }
       return underpainted(vm, c[0], recoloured_patch(vm, {c.args.subspan(1)}), background);
     }},
    {"underpaint",
     [](Vm& vm, const Call& c) {
       const Value background = background_of(vm, c[0]);
       const bool is_plain = is_plain_background(vm, lowered(vm, c[0]), background);
       return is_plain ? painted(vm, Op::kUnderpaint, c[0], c[1]) : underpainted(vm, c[0], c[1], background);
     }},
});

}  // namespace

std::span<const Native> patch_primitives() { return kPatchPrimitives; }

}  // namespace arcbatt::lang::python

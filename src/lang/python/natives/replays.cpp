#include "lang/python/natives/replays.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "lang/plain/patch_view.hpp"
#include "lang/python/runtime/plain.hpp"
#include "lang/set_order.hpp"

namespace arcbatt::lang::python {
namespace {

using plain::Bounds;
using plain::Wide;

Value place_at(Vm& vm, Wide i, Wide j) { return pair_of(vm, Value::integer(i), Value::integer(j)); }

Bounds bounds_of(Vm& vm, Plain patch) {
  vm.charge(patch.size());
  const Bounds box = plain::PatchView(vm.machine, patch).bounds();
  vm.check();
  return box;
}

/// The set of what `turn` makes of each item.
template <class Turn>
Set& mapped(Vm& vm, Value items, Turn turn) {
  Set& result = new_set(vm);
  for_each(vm, items, [&](Value item) { add(vm, result, turn(item)); });
  return result;
}

/// The patch with each place moved by `move(i, j)`.
template <class Move>
Set& moved_patch(Vm& vm, Value patch, Move move) {
  const auto moved = [&](Value place) {
    std::array<Value, 2> at{Value::integer(place.i()), Value::integer(place.j())};
    if (!place.is(Tag::kPair)) unpack(vm, place, at);
    const auto [i, j] = move(Wide{integer_of(at[0])}, Wide{integer_of(at[1])});
    return place_at(vm, i, j);
  };
  if (!has_colours(vm, patch)) return mapped(vm, patch, moved);
  return mapped(vm, patch, [&](Value cell) {
    return pair_of(vm, item_of(vm, cell, 0), moved(item_of(vm, cell, 1)));
  });
}

Set& shifted_patch(Vm& vm, Value patch, Wide down, Wide right) {
  return moved_patch(vm, patch, [&](Wide i, Wide j) { return std::pair(i + down, j + right); });
}

Set& replay_places(Vm& vm, const Set& set) {
  return mapped(vm, set.first, [&](Value cell) { return item_of(vm, cell, 1); });
}

/// `a | b`, of sets that nothing else holds.
Set& united(Vm& vm, Set& a, Set& b) {
  Set& both = copied(vm, a);
  update(vm, both, value_of(b));
  discard(vm, b);
  return both;
}

Set& frozen_places(Vm& vm, std::initializer_list<std::pair<Wide, Wide>> places) {
  Set& set = new_set(vm);
  for (const auto& [i, j] : places) add(vm, set, place_at(vm, i, j));
  return copied(vm, set);
}

Set& sides_of(Vm& vm, Wide i, Wide j) {
  return frozen_places(vm, {{i - 1, j}, {i + 1, j}, {i, j - 1}, {i, j + 1}});
}

Set& diagonals_of(Vm& vm, Wide i, Wide j) {
  return frozen_places(vm, {{i - 1, j - 1}, {i - 1, j + 1}, {i + 1, j - 1}, {i + 1, j + 1}});
}

Set& ring_of(Vm& vm, Wide i, Wide j) {
  return united(vm, sides_of(vm, i, j), diagonals_of(vm, i, j));
}

template <Set& (*kAround)(Vm&, Wide, Wide)>
Set& around_first(Vm& vm, const Set& set) {
  return kAround(vm, integer_of(item_of(vm, set.first, 0)), integer_of(item_of(vm, set.first, 1)));
}

/// For each place of a grid, row by row, when it comes in the set of them all.
const std::vector<std::uint32_t>& turns_in_grid(Vm& vm, std::int64_t height, std::int64_t width) {
  constexpr std::int64_t kLongestKept = 32;
  thread_local std::map<std::pair<std::int64_t, std::int64_t>, std::vector<std::uint32_t>> kept;
  const bool is_kept = std::max(height, width) <= kLongestKept;
  std::vector<std::uint32_t>& turns = kept[{is_kept ? height : 0, is_kept ? width : 0}];
  if (is_kept && !turns.empty()) return turns;
  if (!is_kept) vm.charge(8 * kStepWork * height * width);
  std::vector<std::int64_t> hashes;
  hashes.reserve(std::size_t(height * width));
  for (std::int64_t i = 0; i < height; ++i) {
    for (std::int64_t j = 0; j < width; ++j) hashes.push_back(hash_of_place(i, j));
  }
  turns.resize(hashes.size());
  std::uint32_t turn = 0;
  for (const std::uint32_t n : iteration_order(hashes)) turns[n] = turn++;
  return turns;
}

/// How `objects` walked a grid. Its objects share it.
struct Walk {
  static constexpr std::uint32_t kNobody = ~0U;

  Value grid;  ///< First, so that the walk is also a box of it.
  std::int64_t height = 0;
  std::int64_t width = 0;
  bool joins_diagonals = false;
  /// For each place, how many cells had been taken when its object was met.
  std::uint32_t* owners = nullptr;
  bool* is_taken = nullptr;  ///< By its own object's replay.

  [[nodiscard]] std::int64_t cell_at(Value place) const { return place.i() * width + place.j(); }
  [[nodiscard]] bool holds(Value place) const {
    return place.i() >= 0 && place.i() < height && place.j() >= 0 && place.j() < width;
  }
};

void add_places_around(Vm& vm, const Walk& walk, Value place, Set& places) {
  Set& around = (walk.joins_diagonals ? ring_of : sides_of)(vm, place.i(), place.j());
  Set& inside = new_set(vm);
  for_each(vm, value_of(around), [&](Value next) {
    if (walk.holds(next)) add(vm, inside, next);
  });
  update(vm, places, value_of(inside));
  discard(vm, inside);
  discard(vm, around);
}

/// An object grows from its seed, `second`, in waves. Each is the set of the places around the last
/// wave's cells, less the set of all that this object and the earlier ones have taken.
Set& replay_object(Vm& vm, const Set& set) {
  const Walk& walk = set.first.as<Walk>();
  const std::uint32_t owner = walk.owners[walk.cell_at(set.second)];
  Set& cells = new_set(vm);
  Set* wave = &new_set(vm);
  add(vm, *wave, set.second);
  while (cells.used < set.plain.size() && wave->used != 0) {
    Set& around = new_set(vm);
    for_each(vm, value_of(*wave), [&](Value place) {
      if (walk.owners[walk.cell_at(place)] != owner) return;
      add(vm, cells, pair_of(vm, walk.grid[place.i()][place.j()], place));
      walk.is_taken[walk.cell_at(place)] = true;
      if (cells.used < set.plain.size()) add_places_around(vm, walk, place, around);
    });
    discard(vm, *wave);
    wave = &without(vm, around, owner + cells.used, [&](Value place) {
      const std::int64_t cell = walk.cell_at(place);
      return walk.owners[cell] < owner || (walk.owners[cell] == owner && walk.is_taken[cell]);
    });
    discard(vm, around);
  }
  discard(vm, *wave);
  return copied(vm, cells);
}

}  // namespace

bool has_colours(Vm& vm, Value patch) {
  if (has_keys(patch) && length_of(patch) != 0) return patch.as<Set>().plain[0][1].is_tuple();
  bool is_coloured = false;
  any_item(vm, patch,
           [&](Value item) { return is_coloured = item_of(vm, item, 1).is_tuple(), true; });
  return is_coloured;
}

Value places_of(Vm& vm, Value patch) {
  if (length_of(patch) == 0) return value_of(new_set(vm));
  if (!has_colours(vm, patch)) return patch;
  const Plain cells = patch.is_set() ? lowered_set(vm, patch) : lowered(vm, patch);
  return deferred(vm, run_plain(vm, Op::kToIndices, {cells}), replay_places, patch);
}

Set& replay_copy(Vm& vm, const Set& set) { return copied(vm, replay_ascending(vm, set)); }

Set& replay_recolour(Vm& vm, const Set& set) {
  return mapped(vm, set.first, [&](Value place) { return pair_of(vm, set.second, place); });
}

Set& replay_cut(Vm& vm, const Set& set) {
  const Value grid = set.second;
  Set& cells = new_set(vm);
  for_each(vm, set.first, [&](Value place) {
    std::array<Value, 2> at;
    unpack(vm, place, at);
    const auto is_below = [](Value n, Value whole) {
      return static_cast<std::size_t>(integer_of(n)) < length_of(whole);
    };
    if (!is_below(at[0], grid) || !is_below(at[1], item_of(vm, grid, 0))) return;
    add(vm, cells, pair_of(vm, item_of(vm, item_of(vm, grid, at[0]), at[1]), tuple_of(vm, at)));
  });
  return cells;
}

Set& replay_shift(Vm& vm, const Set& set) {
  const Bounds from = bounds_of(vm, lowered_set(vm, set.first));
  const Bounds to = bounds_of(vm, set.plain);
  return shifted_patch(vm, set.first, Wide{to.top} - from.top, Wide{to.left} - from.left);
}

Set& replay_hmirror(Vm& vm, const Set& set) {
  const Bounds box = bounds_of(vm, set.plain);
  return moved_patch(vm, set.first,
                     [&](Wide i, Wide j) { return std::pair(box.top - i + box.bottom, j); });
}

Set& replay_vmirror(Vm& vm, const Set& set) {
  const Bounds box = bounds_of(vm, set.plain);
  return moved_patch(vm, set.first,
                     [&](Wide i, Wide j) { return std::pair(i, box.left - j + box.right); });
}

Set& replay_dmirror(Vm& vm, const Set& set) {
  const Bounds box = bounds_of(vm, set.plain);
  return moved_patch(vm, set.first, [&](Wide i, Wide j) {
    return std::pair(j - box.left + box.top, i - box.top + box.left);
  });
}

Set& replay_delta(Vm& vm, const Set& set) {
  const Plain all = run_plain(vm, Op::kBackdrop, {lowered_set(vm, set.first)});
  return without(vm, deferred(vm, all, replay_ascending).as<Set>(), length_of(set.first),
                 [&](Value place) { return contains(vm, set.first, place); });
}

Set& replay_upscale(Vm& vm, const Set& set) {
  const Bounds box = bounds_of(vm, lowered_set(vm, set.first));
  const std::int64_t factor = set.second.number();
  Set& grown = new_set(vm);
  for_each(
      vm, value_of(shifted_patch(vm, set.first, -Wide{box.top}, -Wide{box.left})), [&](Value cell) {
        for (std::int64_t n = 0; n < factor * factor; ++n) {
          const auto along = [&](int axis) { return Wide{cell[1][axis].number()} * factor; };
          add(vm, grown,
              pair_of(vm, cell[0], place_at(vm, along(0) + n / factor, along(1) + n % factor)));
        }
      });
  return shifted_patch(vm, value_of(copied(vm, grown)), box.top, box.left);
}

Set& replay_sides(Vm& vm, const Set& set) { return around_first<sides_of>(vm, set); }
Set& replay_diagonals(Vm& vm, const Set& set) { return around_first<diagonals_of>(vm, set); }
Set& replay_ring(Vm& vm, const Set& set) { return around_first<ring_of>(vm, set); }

Set& replay_corners(Vm& vm, const Set& set) {
  if (set.plain[0].size() == 0) return replay_ascending(vm, set);
  const auto [top, left, bottom, right] = bounds_of(vm, set.plain);
  return frozen_places(vm, {{top, left}, {top, right}, {bottom, left}, {bottom, right}});
}

Set& replay_outline(Vm& vm, const Set& set) {
  const Bounds box = bounds_of(vm, set.plain);
  const auto side = [&](std::int64_t at, bool is_column) -> Set& {
    Set& line = new_set(vm);
    for (Wide n = 0; n < (is_column ? box.height() : box.width()); ++n) {
      add(vm, line, is_column ? place_at(vm, box.top + n, at) : place_at(vm, at, box.left + n));
    }
    return line;
  };
  Set& columns = united(vm, side(box.left, true), side(box.right, true));
  return copied(vm, united(vm, columns, united(vm, side(box.top, false), side(box.bottom, false))));
}

Set& replay_palette(Vm& vm, const Set& set) {
  if (ascends_in_python(set.plain)) return replay_copy(vm, set);
  Set& colours = new_set(vm);
  if (set.first.is(Tag::kGrid)) {
    std::array<bool, 256> is_seen{};
    vm.charge(set.first.bytes().size());
    for (const std::int8_t colour : set.first.bytes()) {
      if (!std::exchange(is_seen[colour + 128], true)) add(vm, colours, Value::integer(colour));
    }
  } else {
    for_each_colour(vm, set.first, [&](Value colour) { add(vm, colours, colour); });
  }
  return copied(vm, colours);
}

Set& replay_objects(Vm& vm, const Set& set) {
  const Value grid = set.first;
  Walk& walk = vm.make<Walk>({grid, static_cast<std::int64_t>(grid.size()),
                              static_cast<std::int64_t>(grid[0].size()), is_true(set.second)});
  const auto area = static_cast<std::size_t>(walk.height * walk.width);
  vm.charge(area + 2 * set.plain.weight());
  walk.owners = vm.allocate<std::uint32_t>(area);
  walk.is_taken = vm.allocate<bool>(area);
  std::fill_n(walk.owners, area, Walk::kNobody);
  std::fill_n(walk.is_taken, area, false);
  const auto for_each_place = [&](Plain object, auto visit) {
    plain::PatchView(vm.machine, object).for_each([&](const plain::Point& cell) {
      visit(Value::pair(cell.i, cell.j));
    });
  };
  // An object's seed is its first place in the set of all the grid's places.
  struct Found {
    std::uint32_t turn = ~0U;
    Value seed;
    Plain cells;
  };
  const std::vector<std::uint32_t>& turns = turns_in_grid(vm, walk.height, walk.width);
  std::vector<Found> found;
  for (const Plain object : set.plain) {
    Found& first = found.emplace_back();
    for_each_place(object, [&](Value place) {
      if (turns[walk.cell_at(place)] < first.turn)
        first = {turns[walk.cell_at(place)], place, object};
    });
  }
  std::ranges::sort(found, {}, &Found::turn);
  Set& objects = new_set(vm);
  std::uint32_t taken = 0;
  for (const Found& object : found) {
    for_each_place(object.cells, [&](Value place) { walk.owners[walk.cell_at(place)] = taken; });
    taken += object.cells.size();
    add(vm, objects,
        deferred(vm, object.cells, replay_object, Value::of(Tag::kBox, &walk), object.seed));
  }
  return copied(vm, objects);
}

Set& replay_partition(Vm& vm, const Set& set) {
  const Plain palette = run_plain(vm, Op::kPalette, {lowered(vm, set.first)});
  Set* colours = &deferred(vm, palette, replay_palette, set.first).as<Set>();
  if (set.second.is_given()) {
    colours =
        &without(vm, *colours, 1, [&](Value colour) { return equal(vm, colour, set.second); });
  }
  return mapped(vm, value_of(*colours), [&](Value colour) {
    const Plain wanted = lowered(vm, colour);
    vm.charge(set.plain.size());
    for (const Plain object : set.plain) {
      if (lang::equal(object[0][0], wanted)) return lifted(vm, object);
    }
    raise(Reason::kNotGrid);
  });
}

Set& replay_frontiers(Vm& vm, const Set& set) {
  const auto lines = [&](bool are_rows) -> Set& {
    Set& found = new_set(vm);
    for (const Plain line : set.plain) {
      if (line.size() == 0) return found;
      const Bounds box = bounds_of(vm, line);
      const bool fits = are_rows ? box.height() == 1 && box.width() == length_of(set.first[0])
                                 : box.width() == 1 && box.height() == set.first.size();
      if (fits) add(vm, found, deferred(vm, line, replay_copy));
    }
    return copied(vm, found);
  };
  return set.plain[0].size() == 0 ? replay_ascending(vm, set)
                                  : united(vm, lines(true), lines(false));
}

Value commonest_of(Vm& vm, Value items, bool most) {
  Dict& counts = vm.make<Dict>();
  tally(vm, counts, items);
  Set& distinct = set_of(vm, view_of(counts, View::kKeys));
  std::pair<std::int64_t, Value> best;
  for_each(vm, value_of(distinct), [&](Value item) {
    const std::int64_t score = item_of(vm, value_of(counts), item).number() * (most ? 1 : -1);
    if (!best.second.is_given() || score > best.first) best = {score, item};
  });
  discard(vm, distinct);
  discard(vm, counts);
  require(best.second.is_given(), Reason::kEmpty);
  return best.second;
}

}  // namespace arcbatt::lang::python

// Where patches lie, how large they are, and how two of them relate.

#include <algorithm>
#include <bit>
#include <utility>
#include <vector>

#include "lang/order.hpp"
#include "lang/plain/patch_view.hpp"
#include "lang/plain/table.hpp"

namespace arcbatt::lang::plain {
namespace {

/// How far `gravitate` walks before it gives up.
constexpr int kLongestWalk = 42;

Value length(std::size_t size) { return Value::integer(static_cast<std::int64_t>(size)); }

Value edge(Machine& machine, Value patch, std::int64_t Bounds::*side) {
  const PatchView view(machine, patch);
  if (view.empty() && machine.in_dialect()) return {};
  return Value::integer(view.bounds().*side);
}

Value corner(Machine& machine, Value patch, std::int64_t Bounds::*row,
             std::int64_t Bounds::*column) {
  const PatchView view(machine, patch);
  if (view.empty()) return Value::empty_tuple();
  const Bounds box = view.bounds();
  return pair_of(machine, box.*row, box.*column);
}

Point center_of(Machine& machine, Value patch) {
  const Bounds box = PatchView(machine, patch).bounds();
  // arc-dsl takes the height and width of a tuple of cells as those of a grid.
  const bool as_grid = patch.is_tuple() && !machine.in_dialect();
  const Wide height = as_grid ? patch.size() : box.height();
  const Wide width = as_grid ? 2 : box.width();
  return {narrow(machine, box.top + height / 2), narrow(machine, box.left + width / 2)};
}

template <std::int64_t Point::*kAxis>
[[gnu::noinline]] bool share_far_lines(const PatchView& a, const PatchView& b) {
  std::vector<std::int64_t> lines;
  a.for_each([&](const Point& cell) {
    if (lines.empty() || lines.back() != cell.*kAxis) lines.push_back(cell.*kAxis);
  });
  std::ranges::sort(lines);
  bool shared = false;
  b.for_each([&](const Point& cell) {
    shared = shared || std::ranges::binary_search(lines, cell.*kAxis);
  });
  return shared;
}

template <std::int64_t Point::*kAxis>
bool share(Machine& machine, Value first, Value second) {
  const PatchView a(machine, first);
  const PatchView b(machine, second);
  // Lines 0 to 63, which is nearly always all of them, are the bits of a word.
  std::uint64_t beyond = 0;
  const auto lines = [&](const PatchView& patch) {
    std::uint64_t bits = 0;
    patch.for_each([&](const Point& cell) {
      bits |= std::uint64_t{1} << (cell.*kAxis & 63);
      beyond |= static_cast<std::uint64_t>(cell.*kAxis) >> 6;
    });
    return bits;
  };
  return (lines(a) & lines(b)) != 0 && (beyond == 0 || share_far_lines<kAxis>(a, b));
}

/// Visits the offset from each cell of `a` to each cell of `b`.
template <class Visit>
void for_each_offset(const PatchView& a, const PatchView& b, Visit visit) {
  a.for_each([&](const Point& from) {
    b.for_each([&](const Point& to) { visit(Wide{to.i} - from.i, Wide{to.j} - from.j); });
  });
}

Wide magnitude(Wide number) { return number < 0 ? -number : number; }

int towards(std::int64_t from, std::int64_t to) { return from < to ? 1 : -1; }

Value period(Machine& machine, Value object, bool horizontal) {
  const PatchView view(machine, object);
  if (view.empty()) return Value::integer(0);
  const Bounds box = view.bounds();
  const std::int64_t extent = narrow(machine, horizontal ? box.width() : box.height());
  if (extent > 1 && !machine.require(view.kind() != Kind::kIndices, Reason::kNotObject)) return {};
  std::vector<Point> cells;
  view.for_each([&](const Point& cell) { cells.push_back(cell); });
  const auto before = [](const Point& a, const Point& b) {
    if (a.i != b.i || a.j != b.j) return std::pair(a.i, a.j) < std::pair(b.i, b.j);
    return Ascending()(a.colour, b.colour);
  };
  if (!object.has_keys()) {
    if (!machine.charge_sorting(object)) return {};
    std::ranges::sort(cells, before);
  }
  const auto axis = horizontal ? &Point::j : &Point::i;
  const std::int64_t start = horizontal ? box.left : box.top;
  for (std::int64_t step = 1; step < extent && machine.charge(4 * object.weight()); ++step) {
    const auto repeats = [&](Point cell) {
      if (cell.*axis - start < step) return true;
      cell.*axis -= step;
      return std::ranges::binary_search(cells, cell, before);
    };
    if (std::ranges::all_of(cells, repeats)) return Value::integer(step);
  }
  return Value::integer(extent);
}

}  // namespace

Value Height(Machine& machine, Arguments args) {
  if (machine.container(args[0]).size() == 0 || args[0].is_tuple()) return length(args[0].size());
  return Value::integer(narrow(machine, PatchView(machine, args[0]).bounds().height()));
}

Value Width(Machine& machine, Arguments args) {
  if (machine.container(args[0]).size() == 0) return length(0);
  if (args[0].is_tuple()) {
    return has_first_row(machine, args[0]) ? length(args[0][0].size()) : Value();
  }
  return Value::integer(narrow(machine, PatchView(machine, args[0]).bounds().width()));
}

Value Square(Machine& machine, Arguments args) {
  const Value piece = machine.container(args[0]);
  if (piece.is_tuple()) {
    return Value::boolean(has_first_row(machine, piece) && piece.size() == piece[0].size());
  }
  const Wide height = Height(machine, args).number();
  const Wide width = Width(machine, args).number();
  return Value::boolean(height == width && height * width == piece.size());
}

Value Uppermost(Machine& machine, Arguments args) { return edge(machine, args[0], &Bounds::top); }
Value Lowermost(Machine& machine, Arguments args) {
  return edge(machine, args[0], &Bounds::bottom);
}
Value Leftmost(Machine& machine, Arguments args) { return edge(machine, args[0], &Bounds::left); }
Value Rightmost(Machine& machine, Arguments args) { return edge(machine, args[0], &Bounds::right); }

Value UpperLeft(Machine& machine, Arguments args) {
  return corner(machine, args[0], &Bounds::top, &Bounds::left);
}

Value UpperRight(Machine& machine, Arguments args) {
  return corner(machine, args[0], &Bounds::top, &Bounds::right);
}

Value LowerLeft(Machine& machine, Arguments args) {
  return corner(machine, args[0], &Bounds::bottom, &Bounds::left);
}

Value LowerRight(Machine& machine, Arguments args) {
  return corner(machine, args[0], &Bounds::bottom, &Bounds::right);
}

Value Center(Machine& machine, Arguments args) {
  if (machine.in_dialect() && machine.container(args[0]).size() == 0) return Value::empty_tuple();
  const Point center = center_of(machine, args[0]);
  return pair_of(machine, center.i, center.j);
}

Value CenterOfMass(Machine& machine, Arguments args) {
  // Two colours at one place count once in the sum, and twice in the divisor.
  const PatchView places(machine, ToIndices(machine, args));
  if (places.empty()) return Value::empty_tuple();
  Wide rows = 0;
  Wide columns = 0;
  places.for_each([&](const Point& place) {
    rows += place.i;
    columns += place.j;
  });
  return pair_of(machine, narrow(machine, floor_divide(rows, args[0].size())),
                 narrow(machine, floor_divide(columns, args[0].size())));
}

Value Bordering(Machine& machine, Arguments args) {
  const PatchView patch(machine, args[0]);
  const Value grid = args[1];
  if (patch.empty() && machine.in_dialect()) {
    return has_first_row(machine, grid) ? Value::boolean(false) : Value();
  }
  const Bounds box = patch.bounds();
  return Value::boolean(box.top == 0 || box.left == 0 ||
                        Wide{box.bottom} + 1 == machine.container(grid).size() ||
                        (has_first_row(machine, grid) && Wide{box.right} + 1 == grid[0].size()));
}

Value HorizontalPeriod(Machine& machine, Arguments args) { return period(machine, args[0], true); }
Value VerticalPeriod(Machine& machine, Arguments args) { return period(machine, args[0], false); }

Value ShareRow(Machine& machine, Arguments args) {
  return Value::boolean(share<&Point::i>(machine, args[0], args[1]));
}

Value ShareColumn(Machine& machine, Arguments args) {
  return Value::boolean(share<&Point::j>(machine, args[0], args[1]));
}

Value Manhattan(Machine& machine, Arguments args) {
  const PatchView a(machine, args[0]);
  const PatchView b(machine, args[1]);
  if (a.empty() || b.empty()) return machine.in_dialect() ? Value() : machine.fail(Reason::kEmpty);
  if (args[0].has_keys() && args[1].has_keys()) {
    int nearest = 4 * kKeyBias;
    for (const Key from : args[0].keys()) {
      for (const Key to : args[1].keys()) {
        nearest = std::min(nearest,
                           std::abs(key_i(to) - key_i(from)) + std::abs(key_j(to) - key_j(from)));
      }
    }
    return Value::integer(nearest);
  }
  Wide least = Wide{1} << 100;
  for_each_offset(a, b,
                  [&](Wide i, Wide j) { least = std::min(least, magnitude(i) + magnitude(j)); });
  return Value::integer(narrow(machine, least));
}

Value Position(Machine& machine, Arguments args) {
  const Point a = center_of(machine, ToIndices(machine, args));
  const Point b = center_of(machine, ToIndices(machine, args.subspan(1)));
  if (a.i == b.i) return Value::pair(0, towards(a.j, b.j));
  return Value::pair(towards(a.i, b.i), a.j == b.j ? 0 : towards(a.j, b.j));
}

Value Gravitate(Machine& machine, Arguments args) {
  if (machine.in_dialect() && !args[1].is_true()) return args[0];
  const Point from = center_of(machine, args[0]);
  const Point to = center_of(machine, args[1]);
  const bool vertical = share<&Point::j>(machine, args[0], args[1]);
  const int direction = vertical ? towards(from.i, to.i) : towards(from.j, to.j);
  // Bit n: after n steps, some two cells coincide, or are side by side.
  std::uint64_t overlapping = 0;
  std::uint64_t touching = 0;
  const auto bit = [](Wide steps) {
    return steps >= 0 && steps < kLongestWalk ? std::uint64_t{1} << static_cast<int>(steps) : 0;
  };
  for_each_offset(PatchView(machine, args[0]), PatchView(machine, args[1]), [&](Wide i, Wide j) {
    const Wide ahead = direction * (vertical ? i : j);
    const Wide aside = magnitude(vertical ? j : i);
    if (aside == 0) overlapping |= bit(ahead);
    if (aside == 0) touching |= bit(ahead - 1) | bit(ahead + 1);
    if (aside == 1) touching |= bit(ahead);
  });
  const int steps = std::min(std::countr_zero(touching & ~overlapping), kLongestWalk);
  return vertical ? Value::pair(direction * steps, 0) : Value::pair(0, direction * steps);
}

}  // namespace arcbatt::lang::plain

// Changing the colours of a grid.

#include <algorithm>
#include <optional>

#include "lang/plain/patch_view.hpp"
#include "lang/plain/table.hpp"

namespace arcbatt::lang::plain {
namespace {

enum class Layer : std::uint8_t { kOver, kUnder };

/// Draws `patch` in `colour`, or in its own colours if none is given.
Value draw(Machine& machine, Value canvas, const PatchView& patch, std::optional<Value> colour,
           Layer layer) {
  if (!has_first_row(machine, canvas)) return {};
  Value widest = colour.value_or(Value::integer(0));
  if (!colour) {
    patch.for_each([&](const Point& cell) {
      if (!is_byte(cell.colour)) widest = cell.colour;
    });
  }
  return with_table(machine, canvas, {widest}, [&](const auto& grid) {
    const bool under = layer == Layer::kUnder && !grid.cells().empty();
    if (layer == Layer::kUnder && !under && !machine.in_dialect()) {
      return machine.fail(Reason::kEmpty);
    }
    const auto background = under ? commonest(grid.cells()) : grid.colour(widest);
    auto result = builder_for(machine, grid);
    auto* const cells = result.add_table(grid);
    patch.for_each([&](const Point& cell) {
      if (!has_cell(machine, grid, cell.i, cell.j)) return;
      auto& target = cells[grid.start(cell.i) + cell.j];
      if (under && !machine.charge(to_value(target).weight())) return;
      if (!under || same(target, background)) target = grid.colour(colour.value_or(cell.colour));
    });
    return result.finish();
  });
}

/// Turns `a` into `b`, and `b` into `b_becomes`.
Value recoloured(Machine& machine, Value value, Value a, Value b, Value b_becomes) {
  if (!machine.charge(value.weight() * (a.weight() + b.weight()))) return {};
  return with_table(machine, value, {a, b}, [&](const auto& grid) {
    const auto from = grid.colour(a);
    const auto to = grid.colour(b);
    const auto back = grid.colour(b_becomes);
    auto result = builder_for(machine, grid);
    std::ranges::transform(grid.cells(), result.add_table(grid), [=](auto cell) {
      return same(cell, from) ? to : same(cell, to) ? back : cell;
    });
    return result.finish();
  });
}

template <class Colour>
Value plain_grid(Machine& machine, Value colour, std::uint64_t height, std::uint64_t width) {
  TableBuilder<Colour> result(machine);
  if (!result.has_room(height, width)) return {};
  std::fill_n(result.add_rows(height, width), height * width, Table<Colour>::colour(colour));
  return result.finish();
}

template <class Colour>
Value agreed(Machine& machine, const Table<Colour>& a, const Table<Colour>& b, Colour fallback) {
  TableBuilder<Colour> result(machine);
  if (!machine.require(a.narrowest() == a.width(), Reason::kOutOfRange)) return {};
  for (std::size_t i = 0; i < a.height(); ++i) {
    const auto mine = a.row(i);
    const auto theirs = i < b.height() ? b.row(i) : std::span<const Colour>();
    const std::size_t reach = i < b.height() ? b.width() : 0;
    const std::size_t shared = machine.in_dialect() ? std::min(a.width(), reach) : a.width();
    if (!machine.require(shared <= theirs.size(), Reason::kOutOfRange)) break;
    Colour* const row = result.add_rows(1, a.width());
    for (std::size_t j = 0; j < shared; ++j) row[j] = same(mine[j], theirs[j]) ? mine[j] : fallback;
    std::fill(row + shared, row + a.width(), fallback);
  }
  return result.finish();
}

}  // namespace

Value Canvas(Machine& machine, Arguments args) {
  const Point shape = leading_pair(machine, args[1]);
  if (shape.i <= 0) return Value::empty_tuple();
  const std::int64_t width = std::max<std::int64_t>(shape.j, 0);
  return is_byte(args[0]) ? plain_grid<Byte>(machine, args[0], shape.i, width)
                          : plain_grid<Value>(machine, args[0], shape.i, width);
}

Value Fill(Machine& machine, Arguments args) {
  return draw(machine, args[0], PatchView(machine, args[2]), args[1], Layer::kOver);
}

Value Paint(Machine& machine, Arguments args) {
  return draw(machine, args[0], PatchView::object(machine, args[1]), {}, Layer::kOver);
}

Value Underfill(Machine& machine, Arguments args) {
  return draw(machine, args[0], PatchView(machine, args[2]), args[1], Layer::kUnder);
}

Value Underpaint(Machine& machine, Arguments args) {
  return draw(machine, args[0], PatchView::object(machine, args[1]), {}, Layer::kUnder);
}

Value Replace(Machine& machine, Arguments args) {
  return recoloured(machine, args[0], args[1], args[2], args[2]);
}

Value Switch(Machine& machine, Arguments args) {
  return recoloured(machine, args[0], args[1], args[2], args[1]);
}

Value Cellwise(Machine& machine, Arguments args) {
  const Value a = args[0];
  const Value b = args[1];
  if (a.kind() == Kind::kGrid && b.kind() == Kind::kGrid && is_byte(args[2])) {
    return agreed(machine, Table<Byte>(machine, a), Table<Byte>(machine, b),
                  Table<Byte>::colour(args[2]));
  }
  if (!has_first_row(machine, a)) return {};
  // Python never looks at b when a has no columns.
  const Value other = a[0].size() == 0 ? a : b;
  if (!has_first_row(machine, other) || !has_tuple_rows(machine, a) ||
      !has_tuple_rows(machine, other)) {
    return {};
  }
  const Table<Value> left(machine, a);
  const Table<Value> right(machine, other);
  return machine.failed() ? Value() : agreed(machine, left, right, args[2]);
}

}  // namespace arcbatt::lang::plain

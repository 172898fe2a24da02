// Rolling a grid, and computing with its colours.

#include <algorithm>
#include <functional>

#include "lang/plain/patch_view.hpp"
#include "lang/plain/table.hpp"

namespace arcbatt::lang::plain {
namespace {

constexpr int kColours = 10;

template <class Integer>
std::size_t modulo(Integer n, std::size_t size) {
  const auto divisor = static_cast<Integer>(size);
  return static_cast<std::size_t>((n % divisor + divisor) % divisor);
}

/// Runs `body` on `value` as a table, if it is a rectangle that has cells.
template <class Body>
Value with_rectangle(Machine& machine, Value value, Body body) {
  if (!has_first_row(machine, value) || !has_tuple_rows(machine, value)) return {};
  return with_table(machine, value, {}, [&](const auto& grid) {
    const bool is_rectangle =
        grid.narrowest() == grid.width() && grid.cells().size() == grid.height() * grid.width();
    return machine.require(is_rectangle, Reason::kNotGrid) &&
                   machine.require(grid.width() != 0, Reason::kEmpty)
               ? body(grid)
               : Value();
  });
}

/// A grid of the same shape, whose cell n is `colour(n)`.
template <class Grid, class Colour>
Value computed(Machine& machine, const Grid& model, Colour colour) {
  TableBuilder<Byte> result(machine);
  Byte* const cells = result.add_rows(model.height(), model.width());
  for (std::size_t n = 0; n < model.cells().size(); ++n) cells[n] = static_cast<Byte>(colour(n));
  return machine.failed() ? Value() : result.finish();
}

template <class Operator>
Value arithmetic(Machine& machine, Arguments args, Operator op) {
  const auto digit = [&](auto colour) {
    return static_cast<int>(modulo(machine.integer(to_value(colour)), kColours));
  };
  return with_rectangle(machine, args[0], [&](const auto& a) {
    const auto with = [&](auto other) {
      return computed(machine, a, [&](std::size_t n) {
        return modulo(op(digit(a.cells()[n]), other(n)), kColours);
      });
    };
    if (args[1].is_integer()) return with([b = digit(args[1])](std::size_t) { return b; });
    return with_rectangle(machine, args[1], [&](const auto& b) {
      if (a.height() != b.height() || a.width() != b.width()) {
        return machine.fail(Reason::kShapesDiffer);
      }
      return with([&](std::size_t n) { return digit(b.cells()[n]); });
    });
  });
}

}  // namespace

Value Roll(Machine& machine, Arguments args) {
  return with_rectangle(machine, args[0], [&](const auto& grid) {
    const Point offset = leading_pair(machine, args[1]);
    if (machine.failed()) return Value();
    const std::size_t down = modulo(offset.i, grid.height());
    const std::size_t right = modulo(offset.j, grid.width());
    auto result = builder_for(machine, grid);
    for (std::size_t i = 0; i < grid.height(); ++i) {
      const auto row = grid.row((i + grid.height() - down) % grid.height());
      std::ranges::rotate_copy(row, row.end() - static_cast<std::ptrdiff_t>(right),
                               result.add_rows(1, row.size()));
    }
    return result.finish();
  });
}

Value Threshold(Machine& machine, Arguments args) {
  return with_rectangle(machine, args[0], [&](const auto& grid) {
    const std::int64_t level = machine.integer(args[1]);
    return computed(machine, grid, [&](std::size_t n) {
      return machine.integer(to_value(grid.cells()[n])) > level;
    });
  });
}

Value CellwiseAdd(Machine& machine, Arguments args) {
  return arithmetic(machine, args, std::plus());
}

Value CellwiseSubtract(Machine& machine, Arguments args) {
  return arithmetic(machine, args, std::minus());
}

Value CellwiseMultiply(Machine& machine, Arguments args) {
  return arithmetic(machine, args, std::multiplies());
}

}  // namespace arcbatt::lang::plain

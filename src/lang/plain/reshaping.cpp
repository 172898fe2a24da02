// Mirroring, turning, cutting, joining and scaling.

#include <algorithm>
#include <utility>
#include <vector>

#include "lang/plain/patch_view.hpp"
#include "lang/plain/table.hpp"

namespace arcbatt::lang::plain {
namespace {

/// What is reversed, and whether rows and columns are then exchanged.
struct Turn {
  bool rows = false;
  bool columns = false;
  bool transpose = false;
};

template <class Grid>
Value turned(Machine& machine, const Grid& grid, Turn turn) {
  auto result = builder_for(machine, grid);
  const std::size_t height = grid.height();
  // A transposed ragged grid keeps as many columns as its shortest row has.
  const std::size_t width = grid.narrowest();
  auto* const transposed = turn.transpose ? result.add_rows(width, height) : nullptr;
  for (std::size_t i = 0; i < height; ++i) {
    const auto row = grid.row(turn.rows ? height - 1 - i : i);
    if (turn.transpose) {
      for (std::size_t j = 0; j < width; ++j) {
        transposed[j * height + i] = row[turn.columns ? row.size() - 1 - j : j];
      }
    } else if (turn.columns) {
      std::ranges::reverse_copy(row, result.add_rows(1, row.size()));
    } else {
      result.add_row(row);
    }
  }
  return result.finish();
}

Value turn_grid(Machine& machine, Value value, Turn turn) {
  if (!machine.require(value.is_tuple(), Reason::kNotGrid) ||
      (turn.columns && !has_tuple_rows(machine, value))) {
    return {};
  }
  return with_table(machine, value, {},
                    [&](const auto& grid) { return turned(machine, grid, turn); });
}

/// A patch turns within its bounding box, whose upper left corner stays in place.
Value turn_piece(Machine& machine, Value piece, Turn turn) {
  if (!piece.is_set()) return turn_grid(machine, piece, turn);
  const PatchView patch(machine, piece);
  if (patch.empty() && machine.in_dialect() && turn.columns && !turn.transpose) return piece;
  const Bounds box = patch.bounds();
  return patch.moved([&](Wide i, Wide j) {
    Wide down = turn.rows ? box.bottom - i : i - box.top;
    Wide across = turn.columns ? box.right - j : j - box.left;
    if (turn.transpose) std::swap(down, across);
    return std::pair(box.top + down, box.left + across);
  });
}

/// The tuple of `items[position(0)]` to `items[position(count - 1)]`: whole rows, or anything else.
template <class Position>
Value pick_rows(Machine& machine, Value items, std::size_t count, Position position) {
  if (items.kind() == Kind::kGrid) {
    const Table<Byte> grid(machine, items);
    auto result = builder_for(machine, grid);
    if (!result.has_room(count, grid.width())) return {};
    for (std::size_t n = 0; n < count; ++n) result.add_row(grid.row(position(n)));
    return result.finish();
  }
  ItemBuilder result(machine);
  for (std::size_t n = 0; n < count && result.add(items[position(n)]); ++n) {
  }
  return result.tuple();
}

struct Slice {
  std::size_t start = 0;
  std::size_t count = 0;
};

/// Python's `[start:stop]`, in which negative ends count back from `size`.
Slice slice(Wide start, Wide stop, std::size_t size) {
  const auto resolve = [&](Wide end) {
    return static_cast<std::size_t>(std::clamp<Wide>(end < 0 ? end + size : end, 0, size));
  };
  return {resolve(start), resolve(stop) - std::min(resolve(start), resolve(stop))};
}

Value rows_of(Machine& machine, Value grid, Wide start, Wide stop) {
  const Slice rows = slice(start, stop, machine.tuple(grid).size());
  return pick_rows(machine, grid, rows.count, [&](std::size_t n) { return rows.start + n; });
}

Value window(Machine& machine, Value value, Wide top, Wide bottom, Wide left, Wide right) {
  Slice rows = slice(top, bottom, machine.tuple(value).size());
  if (value.kind() != Kind::kGrid) {
    // Only the rows that are kept need to be rows.
    value = rows_of(machine, value, top, bottom);
    rows.start = 0;
  }
  if (!has_tuple_rows(machine, value)) return {};
  if (value.kind() == Kind::kGrid) {
    const Table<Byte> grid(machine, value);
    const Slice columns = slice(left, right, grid.width());
    TableBuilder<Byte> result(machine);
    for (std::size_t i = rows.start; i < rows.start + rows.count; ++i) {
      result.add_row(grid.row(i).subspan(columns.start, columns.count));
    }
    return result.finish();
  }
  // A table would copy every cell, for each narrow part of a split.
  charge_table(machine, value);
  if (machine.failed()) return {};
  TableBuilder<Value> result(machine);
  for (const Value row : value) {
    const Slice columns = slice(left, right, row.size());
    Value* const cells = result.add_rows(1, columns.count);
    for (std::size_t j = 0; j < columns.count; ++j) cells[j] = row[columns.start + j];
  }
  return result.finish();
}

std::uint64_t repeats(Machine& machine, Value factor) {
  return std::max<std::int64_t>(machine.integer(factor), 0);
}

Value stretched(Machine& machine, Value value, Value down, Value across) {
  return with_table(machine, value, {}, [&](const auto& grid) {
    if (grid.height() == 0) return Value::empty_tuple();
    const std::uint64_t tall = repeats(machine, down);
    const std::uint64_t wide = grid.cells().empty() ? 0 : repeats(machine, across);
    auto result = builder_for(machine, grid);
    if (!machine.has_room(tall, wide, 1) || !result.has_room(grid.height() * tall, 1) ||
        !result.has_room(1, grid.cells().size() * tall * wide)) {
      return Value();
    }
    for (std::size_t i = 0; i < grid.height(); ++i) {
      auto* next = result.add_rows(tall, grid.row(i).size() * wide);
      for (std::uint64_t copy = 0; copy < tall; ++copy) {
        for (const auto cell : grid.row(i)) next = std::fill_n(next, wide, cell);
      }
    }
    return result.finish();
  });
}

Value upscale_object(Machine& machine, Value value, Value times) {
  const PatchView object = PatchView::object(machine, value);
  if (object.empty()) return Value::empty_set();
  const Bounds box = object.bounds();
  const std::uint64_t factor = repeats(machine, times);
  if (!machine.has_room(factor, factor, 1) ||
      !machine.has_room(factor * factor, object.size(), sizeof(Key))) {
    return {};
  }
  PatchBuilder result(machine, object.kind());
  object.for_each([&](const Point& cell) {
    for (std::uint64_t i = 0; i < factor; ++i) {
      for (std::uint64_t j = 0; j < factor; ++j) {
        result.add(narrow(machine, box.top + (Wide{cell.i} - box.top) * factor + i),
                   narrow(machine, box.left + (Wide{cell.j} - box.left) * factor + j), cell.colour);
      }
    }
  });
  return result.finish();
}

/// The cells of `grid` whose row and column both pass.
template <class Grid, class KeepRow, class KeepColumn>
Value sieved(Machine& machine, const Grid& grid, KeepRow keep_row, KeepColumn keep_column) {
  auto result = builder_for(machine, grid);
  std::vector<typename Grid::Colour> kept;
  for (std::size_t i = 0; i < grid.height(); ++i) {
    if (!keep_row(i)) continue;
    kept.clear();
    for (std::size_t j = 0; j < grid.row(i).size(); ++j) {
      if (keep_column(j)) kept.push_back(grid.row(i)[j]);
    }
    result.add_row(kept);
  }
  return result.finish();
}

}  // namespace

Value HorizontalMirror(Machine& machine, Arguments args) {
  if (!args[0].is_tuple()) return turn_piece(machine, args[0], {.rows = true});
  const std::size_t height = args[0].size();
  return pick_rows(machine, args[0], height, [&](std::size_t n) { return height - 1 - n; });
}

Value DiagonalMirror(Machine& machine, Arguments args) {
  return turn_piece(machine, args[0], {.transpose = true});
}

Value VerticalMirror(Machine& machine, Arguments args) {
  return turn_piece(machine, args[0], {.columns = true});
}

Value CounterMirror(Machine& machine, Arguments args) {
  return turn_piece(machine, args[0], {.rows = true, .columns = true, .transpose = true});
}

Value Rotate90(Machine& machine, Arguments args) {
  return turn_grid(machine, args[0], {.rows = true, .transpose = true});
}

Value Rotate180(Machine& machine, Arguments args) {
  return turn_grid(machine, args[0], {.rows = true, .columns = true});
}

Value Rotate270(Machine& machine, Arguments args) {
  if (args[0].kind() == Kind::kGrid) {
    return turn_grid(machine, args[0], {.columns = true, .transpose = true});
  }
  // Ragged rows lose their ends before they are reversed.
  const Value transposed = turn_grid(machine, args[0], {.transpose = true});
  return HorizontalMirror(machine, {&transposed, 1});
}

Value Crop(Machine& machine, Arguments args) {
  const Value grid = machine.tuple(args[0]);
  if (machine.in_dialect() && grid.size() == 0) return grid;
  // The corner of an empty patch is (), for which the dialect's `subgrid` gives ().
  if (args[1].is_tuple() && args[1].size() == 0) {
    return machine.in_dialect() && equal(args[2], Value::pair(0, 0)) ? Value::empty_tuple()
                                                                     : machine.fail(Reason::kEmpty);
  }
  const Point start = leading_pair(machine, args[1]);
  const Point shape = leading_pair(machine, args[2]);
  const Wide bottom = Wide{start.i} + shape.i;
  const Wide right = Wide{start.j} + shape.j;
  if (machine.in_dialect() && has_first_row(machine, grid)) {
    const Wide height = grid.size();
    const Wide width = grid[0].size();
    if (start.i < 0 || start.j < 0 || start.i >= height || start.j >= width || bottom > height ||
        right > width) {
      return Value::empty_tuple();
    }
  }
  return window(machine, grid, start.i, bottom, start.j, right);
}

Value Trim(Machine& machine, Arguments args) { return window(machine, args[0], 1, -1, 1, -1); }

Value TopHalf(Machine& machine, Arguments args) {
  return rows_of(machine, args[0], 0, args[0].size() / 2);
}

Value BottomHalf(Machine& machine, Arguments args) {
  return rows_of(machine, args[0], (args[0].size() + 1) / 2, args[0].size());
}

Value Compress(Machine& machine, Arguments args) {
  if (!machine.require(args[0].is_tuple(), Reason::kNotGrid)) return {};
  return with_table(machine, args[0], {}, [&](const auto& grid) {
    std::vector<bool> plain(grid.narrowest());
    for (std::size_t j = 0; j < plain.size(); ++j) plain[j] = is_plain_column(grid, j);
    return sieved(
        machine, grid, [&](std::size_t i) { return !is_plain_row(grid, i); },
        [&](std::size_t j) { return j >= plain.size() || !plain[j]; });
  });
}

Value HorizontalConcat(Machine& machine, Arguments args) {
  const Value a = machine.container(args[0]);
  const Value b = machine.container(args[1]);
  const std::size_t height = std::min(a.size(), b.size());
  if (a.kind() == Kind::kGrid && b.kind() == Kind::kGrid) {
    const Table<Byte> left(machine, a);
    const Table<Byte> right(machine, b);
    TableBuilder<Byte> result(machine);
    if (!result.has_room(height, left.width() + right.width())) return {};
    Byte* next = result.add_rows(height, left.width() + right.width());
    for (std::size_t i = 0; i < height; ++i) {
      next = std::ranges::copy(right.row(i), std::ranges::copy(left.row(i), next).out).out;
    }
    return result.finish();
  }
  ItemBuilder rows(machine);
  for (std::size_t i = 0; i < height && !machine.failed(); ++i) {
    rows.add(VerticalConcat(machine, std::array{a[i], b[i]}));
  }
  return rows.tuple();
}

Value VerticalConcat(Machine& machine, Arguments args) {
  const Value a = args[0];
  const Value b = args[1];
  if (a.is_integer() && b.is_integer()) return Add(machine, args);
  if (a.kind() == Kind::kGrid && b.kind() == Kind::kGrid && a.width() == b.width()) {
    TableBuilder<Byte> result(machine);
    if (!result.has_room(a.size() + b.size(), a.width())) return {};
    result.add_table(Table<Byte>(machine, a));
    result.add_table(Table<Byte>(machine, b));
    return result.finish();
  }
  if (is_long_row(a) || is_long_row(b)) {
    std::vector<Byte> cells;
    if (append_bytes(a, cells) && append_bytes(b, cells)) return tuple_of_bytes(machine, cells);
  }
  return machine.require(a.is_tuple() && b.is_tuple(), Reason::kNotGrid) ? Combine(machine, args)
                                                                         : Value();
}

Value HorizontalUpscale(Machine& machine, Arguments args) {
  return stretched(machine, args[0], Value::integer(1), args[1]);
}

Value VerticalUpscale(Machine& machine, Arguments args) {
  const Value rows = machine.container(args[0]);
  if (rows.size() == 0) return Value::empty_tuple();
  const std::uint64_t factor = repeats(machine, args[1]);
  if (!machine.has_room(rows.size(), factor, sizeof(Value)) ||
      !machine.charge(rows.weight() * factor)) {
    return {};
  }
  return pick_rows(machine, rows, rows.size() * factor, [&](std::size_t n) { return n / factor; });
}

Value Upscale(Machine& machine, Arguments args) {
  return args[0].is_tuple() ? stretched(machine, args[0], args[1], args[1])
                            : upscale_object(machine, args[0], args[1]);
}

Value Downscale(Machine& machine, Arguments args) {
  if (!has_first_row(machine, args[0]) || !has_tuple_rows(machine, args[0])) return {};
  const std::int64_t factor = machine.integer(args[1]);
  if (!machine.require(factor != 0, Reason::kZeroDivision)) return {};
  return with_table(machine, args[0], {}, [&](const auto& grid) {
    const auto on_step = [&](std::size_t n) { return static_cast<std::int64_t>(n) % factor == 0; };
    for (std::size_t j = grid.narrowest(); j < grid.width(); ++j) {
      if (on_step(j)) return machine.fail(Reason::kOutOfRange);
    }
    return sieved(machine, grid, on_step,
                  [&](std::size_t j) { return j < grid.width() && on_step(j); });
  });
}

}  // namespace arcbatt::lang::plain

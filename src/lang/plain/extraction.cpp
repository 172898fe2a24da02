// Reading patches and objects out of grids.

#include <algorithm>
#include <utility>
#include <vector>

#include "kernels/components.hpp"
#include "lang/plain/patch_view.hpp"
#include "lang/plain/table.hpp"

namespace arcbatt::lang::plain {
namespace {

std::int64_t place(std::size_t n) { return static_cast<std::int64_t>(n); }

/// The cells of `grid` for which `keep(colour)` holds.
template <class Grid, class Keep>
Value cells_where(Machine& machine, const Grid& grid, Kind kind, Keep keep) {
  if (!machine.has_room(grid.cells().size(), 1, sizeof(Key))) return {};
  PatchBuilder patch(machine, kind);
  for (std::size_t i = 0; i < grid.height(); ++i) {
    const auto row = grid.row(i);
    for (std::size_t j = 0; j < row.size(); ++j) {
      if (keep(row[j])) patch.add(place(i), place(j), to_value(row[j]));
    }
  }
  return patch.finish();
}

/// Fails unless every place within the height and width can be indexed.
template <class Grid>
bool is_indexable(Machine& machine, Value value, const Grid& grid) {
  return has_tuple_rows(machine, value) &&
         machine.require(grid.narrowest() == grid.width(), Reason::kOutOfRange);
}

/// The connected objects, in ascending order of their first cells.
template <class Grid>
Value find_objects(Machine& machine, const Grid& grid, std::int64_t mode) {
  const int height = static_cast<int>(grid.height()), width = static_cast<int>(grid.width());
  const auto colour_at = [&](int cell) { return grid.row(cell / width)[cell % width]; };
  // Without a background colour, Python's is None, and cells of None belong to no object.
  const Value background =
      (mode & kernels::kWithoutBackground) != 0 ? to_value(commonest(grid.cells())) : Value();
  std::vector<std::uint8_t> open(grid.height() * grid.width(), 1);
  if (!std::is_same_v<typename Grid::Colour, Byte> || !background.is_none()) {
    const auto paper = Grid::colour(background);
    for (int i = 0; i < height; ++i) {
      std::ranges::transform(grid.row(i).first(width), open.begin() + i * width,
                             [&](auto cell) { return same(cell, paper) ? 0 : 1; });
    }
  }
  const auto object_at = [&](std::span<const kernels::Point> points) {
    PatchBuilder object(machine, object_kind(machine));
    for (const auto [i, j] : points) object.add(i, j, to_value(grid.row(i)[j]));
    return object.finish();
  };
  ItemBuilder objects(machine);
  kernels::flood_components(
      height, width, (mode & kernels::kDiagonal) != 0 ? 8 : 4, std::move(open),
      [&](int first, int cell) {
        return (mode & kernels::kUnivalued) == 0 || same(colour_at(cell), colour_at(first));
      },
      [&](std::span<const kernels::Point> points) {
        return !machine.failed() && objects.add(object_at(points));
      });
  return objects.set();
}

Value by_colour(Machine& machine, Value value, bool with_background) {
  // arc-dsl would read the colours of a set as an object's, and its cells as a grid's.
  if (value.is_set() && value.size() != 0 && !machine.in_dialect()) {
    return machine.fail(Reason::kNotGrid);
  }
  return with_table(machine, value, {}, [&](const auto& grid) {
    using Grid = std::decay_t<decltype(grid)>;
    if (grid.cells().empty()) {
      return with_background || machine.in_dialect() ? Value::empty_set()
                                                     : machine.fail(Reason::kEmpty);
    }
    const auto background = commonest(grid.cells());
    std::vector<typename Grid::Colour> seen;
    if (!with_background) seen.push_back(background);
    ItemBuilder objects(machine);
    for (const auto colour : grid.cells()) {
      const auto is_it = [&](auto other) { return same(other, colour); };
      if (std::ranges::any_of(seen, is_it)) continue;
      seen.push_back(colour);
      // A board has 16 colours at most, and the weights pay for those passes.
      if (seen.size() > 16 && !machine.charge(2 * value.weight())) break;
      objects.add(cells_where(machine, grid, object_kind(machine), is_it));
    }
    return objects.set();
  });
}

}  // namespace

Value AsIndices(Machine& machine, Arguments args) {
  const Value grid = machine.container(args[0]);
  if (grid.size() == 0 || !has_first_row(machine, grid)) return Value::empty_set();
  const std::size_t width = grid[0].size();
  if (!machine.has_room(grid.size(), width, sizeof(Key))) return {};
  PatchBuilder places(machine, Kind::kIndices);
  for (std::size_t i = 0; i < grid.size(); ++i) {
    for (std::size_t j = 0; j < width; ++j) places.add(place(i), place(j));
  }
  return places.finish();
}

Value AsObject(Machine& machine, Arguments args) {
  if (machine.in_dialect() && (!args[0].is_tuple() || !has_tuple_rows(machine, args[0]))) {
    return Value::empty_set();
  }
  return with_table(machine, args[0], {}, [&](const auto& grid) {
    const auto is_number = [](auto colour) { return to_value(colour).is_integer(); };
    if (machine.in_dialect() && !std::ranges::all_of(grid.cells(), is_number)) {
      return Value::empty_set();
    }
    return cells_where(machine, grid, object_kind(machine), [](auto /*colour*/) { return true; });
  });
}

Value OfColour(Machine& machine, Arguments args) {
  return with_table(machine, args[0], {args[1]}, [&](const auto& grid) {
    const auto wanted = grid.colour(args[1]);
    return cells_where(machine, grid, Kind::kIndices,
                       [&](auto cell) { return same(cell, wanted); });
  });
}

Value ToObject(Machine& machine, Arguments args) {
  if (!has_first_row(machine, args[1]) || !has_tuple_rows(machine, args[1])) return {};
  return with_table(machine, args[1], {}, [&](const auto& grid) {
    const PatchView patch(machine, args[0]);
    PatchBuilder object(machine, object_kind(machine));
    patch.for_each([&](const Point& cell) {
      if (has_cell(machine, grid, cell.i, cell.j)) {
        object.add(cell.i, cell.j, to_value(grid.row(cell.i)[cell.j]));
      }
    });
    return object.finish();
  });
}

Value Index(Machine& machine, Arguments args) {
  const Value grid = args[0];
  if (machine.in_dialect() && args[1].is_tuple() && args[1].size() == 0) return {};
  const Point at = unpack_pair(machine, args[1]);
  const auto i = static_cast<std::size_t>(at.i);
  const auto j = static_cast<std::size_t>(at.j);
  if (!has_first_row(machine, grid) || i >= grid.size() || j >= grid[0].size()) return {};
  const Value row = machine.tuple(grid[i]);
  machine.tuple(args[1]);
  return j < row.size() ? row[j] : machine.fail(Reason::kOutOfRange);
}

Value Objects(Machine& machine, Arguments args) {
  const Value mode = args[1];
  if (!mode.is_integer() || mode.number() < 0 || mode.number() > 7) return {};
  if (machine.in_dialect() && args[0].is_tuple() && args[0].size() == 0) return Value::empty_set();
  if (!has_first_row(machine, args[0])) return {};
  return with_table(machine, args[0], {}, [&](const auto& grid) {
    if (grid.cells().empty()) {
      return mode.number() % 2 == 0 || machine.in_dialect() ? Value::empty_set()
                                                            : machine.fail(Reason::kEmpty);
    }
    if (!is_indexable(machine, args[0], grid) || !machine.has_room(grid.cells().size(), 1, 16)) {
      return Value();
    }
    return find_objects(machine, grid, mode.number());
  });
}

Value Partition(Machine& machine, Arguments args) { return by_colour(machine, args[0], true); }

Value ForegroundPartition(Machine& machine, Arguments args) {
  return by_colour(machine, args[0], false);
}

Value Frontiers(Machine& machine, Arguments args) {
  if (!has_first_row(machine, args[0]) || !has_tuple_rows(machine, args[0])) return {};
  return with_table(machine, args[0], {}, [&](const auto& grid) {
    ItemBuilder lines(machine);
    const auto line = [&](std::size_t top, std::size_t left, std::size_t rows,
                          std::size_t columns) {
      PatchBuilder cells(machine, object_kind(machine));
      for (std::int64_t i = place(top); i < place(top + rows); ++i) {
        for (std::int64_t j = place(left); j < place(left + columns); ++j) {
          if (has_cell(machine, grid, i, j)) cells.add(i, j, to_value(grid.row(i)[j]));
        }
      }
      return cells.finish();
    };
    for (std::size_t i = 0; i < grid.height() && !machine.failed(); ++i) {
      if (is_plain_row(grid, i)) lines.add(line(i, 0, 1, grid.width()));
    }
    const std::size_t columns = grid.narrowest();
    for (std::size_t j = 0; j < columns; ++j) {
      if (is_plain_column(grid, j)) lines.add(line(0, j, grid.height(), 1));
    }
    return lines.set();
  });
}

Value Occurrences(Machine& machine, Arguments args) {
  if (!has_first_row(machine, args[0]) || !has_tuple_rows(machine, args[0])) return {};
  return with_table(machine, args[0], {}, [&](const auto& grid) {
    const PatchView object(machine, args[1]);
    const Bounds box = object.empty() ? Bounds{0, 0, -1, -1} : object.bounds();
    // As in `center`, arc-dsl takes the shape of a tuple of cells as that of a grid.
    const bool as_grid = args[1].is_tuple() && !object.empty() && !machine.in_dialect();
    const Wide rows = Wide{grid.height()} + 1 - (as_grid ? object.size() : box.height());
    const Wide columns = Wide{grid.width()} + 1 - (as_grid ? 2 : box.width());
    if (rows <= 0 || columns <= 0) return Value::empty_set();
    std::vector<Point> pattern;
    PatchView::object(machine, args[1]).for_each([&](const Point& cell) {
      pattern.push_back({narrow(machine, Wide{cell.i} - box.top),
                         narrow(machine, Wide{cell.j} - box.left), cell.colour});
    });
    if (!machine.has_room(grid.height() + 1, grid.width() + 1, sizeof(Key))) return Value();
    PatchBuilder corners(machine, Kind::kIndices);
    for (std::int64_t i = 0; i < rows; ++i) {
      for (std::int64_t j = 0; j < columns; ++j) {
        const auto shows = [&](const Point& cell) {
          return fits<std::int32_t>(cell.i | cell.j) &&
                 has_cell(machine, grid, i + cell.i, j + cell.j) &&
                 equal(to_value(grid.row(i + cell.i)[j + cell.j]), cell.colour);
        };
        if (std::ranges::all_of(pattern, shows)) corners.add(i, j);
      }
    }
    return corners.finish();
  });
}

}  // namespace arcbatt::lang::plain

#include "lang/plain/table.hpp"

#include <array>
#include <utility>

namespace arcbatt::lang::plain {

std::size_t charge_table(Machine& machine, Value grid) {
  if (!machine.require(grid.is_container(), Reason::kNotGrid)) return 0;
  if (grid.kind() != Kind::kGrid && !machine.charge(kUnpackedWork * grid.weight())) return 0;
  std::size_t cells = 0;
  for (const Value row : grid) {
    if (!machine.require(row.is_container(), Reason::kNotGrid)) return 0;
    cells += row.size();
    if (!machine.has_room(cells, 1, 4 * sizeof(Value))) return 0;
  }
  return cells;
}

bool append_bytes(Value row, std::vector<Byte>& cells) {
  if (row.kind() == Kind::kRow) {
    cells.insert(cells.end(), row.cells().begin(), row.cells().end());
    return true;
  }
  if (!row.is_tuple()) return false;
  for (const Value cell : row) {
    if (!is_byte(cell) || cell.is_boolean()) return false;
    cells.push_back(Table<Byte>::colour(cell));
  }
  return true;
}

std::vector<Byte> cells_of_long_rows(Machine& machine, Value grid) {
  std::vector<Byte> cells;
  const auto is_like_first = [&](Value row) {
    return is_long_row(row) && row.size() == grid.items()[0].size();
  };
  if (grid.kind() != Kind::kTuple || grid.size() == 0 ||
      !std::ranges::all_of(grid.items(), is_like_first)) {
    return cells;
  }
  cells.reserve(charge_table(machine, grid));
  if (machine.failed()) return cells;
  for (const Value row : grid.items()) append_bytes(row, cells);
  return cells;
}

Table<Value>::Table(Machine& machine, Value grid) {
  cells_.reserve(charge_table(machine, grid));
  if (machine.failed()) return;
  for (const Value row : grid) {
    if (row.kind() == Kind::kTuple) {
      cells_.insert(cells_.end(), row.items().begin(), row.items().end());
    } else {
      for (const Value cell : row) cells_.push_back(cell);
    }
    starts_.push_back(cells_.size());
  }
}

std::size_t Table<Value>::narrowest() const {
  std::size_t least = width();
  for (std::size_t i = 0; i < height(); ++i) least = std::min(least, row(i).size());
  return least;
}

bool has_first_row(Machine& machine, Value grid) {
  return machine.require(grid.is_tuple(), Reason::kNotGrid) &&
         machine.require(grid.size() != 0, Reason::kEmpty) &&
         machine.require(grid[0].is_container(), Reason::kNotGrid);
}

bool has_tuple_rows(Machine& machine, Value grid) {
  if (grid.kind() == Kind::kGrid) return true;
  if (!machine.require(grid.is_container(), Reason::kNotGrid)) return false;
  for (const Value row : grid) {
    if (!machine.require(row.is_tuple(), Reason::kNotGrid)) return false;
  }
  return true;
}

std::optional<Byte> majority(std::span<const Byte> cells) {
  for (const Byte guess : {cells.back(), cells.front()}) {
    std::uint32_t count = 0;
    for (const Byte cell : cells) count += cell == guess ? 1 : 0;
    if (count > cells.size() / 2) return guess;
  }
  return std::nullopt;
}

Byte commonest(std::span<const Byte> cells, bool most) {
  if (const std::optional<Byte> colour = most ? majority(cells) : std::nullopt) return *colour;
  std::array<std::uint32_t, 256> counts{};
  const auto [lowest, highest] = std::ranges::minmax(cells);
  for (const Byte cell : cells) ++counts[cell + 128];
  Byte best = lowest;
  for (int colour = lowest + 1; colour <= highest; ++colour) {
    const std::uint32_t count = counts[colour + 128];
    if (count != 0 && (most ? count > counts[best + 128] : count < counts[best + 128])) {
      best = static_cast<Byte>(colour);
    }
  }
  return best;
}

Value commonest(std::span<const Value> cells, bool most) {
  // A Boolean is left to the sort, which gives it back as one.
  std::vector<Byte> bytes(cells.size());
  std::size_t count = 0;
  for (; count < cells.size() && is_byte(cells[count]) && !cells[count].is_boolean(); ++count) {
    bytes[count] = Table<Byte>::colour(cells[count]);
  }
  if (count == cells.size()) return to_value(commonest(bytes, most));
  std::vector<Value> sorted(cells.begin(), cells.end());
  std::ranges::sort(sorted, Ascending());
  Value best;
  std::ptrdiff_t best_count = 0;
  for (auto run = sorted.begin(); run != sorted.end();) {
    const auto end = std::upper_bound(run, sorted.end(), *run, Ascending());
    if (best_count == 0 || (most ? end - run > best_count : end - run < best_count)) {
      best = *run;
      best_count = end - run;
    }
    run = end;
  }
  return best;
}

template <class Colour>
Value TableBuilder<Colour>::finish() {
  if constexpr (std::is_same_v<Colour, Byte>) {
    if (runs_.empty() && !cells_.empty() && run_.width <= Value::kMaxGridWidth) {
      return make_grid(machine_, cells_, run_.width);
    }
  }
  runs_.insert(runs_.begin(), run_);
  ItemBuilder rows(machine_);
  const Colour* next = cells_.data();
  const auto next_row = [&](std::size_t width) {
    if constexpr (std::is_same_v<Colour, Byte>) {
      if (width > 3) return tuple_of_bytes(machine_, {std::exchange(next, next + width), width});
    }
    ItemBuilder row(machine_);
    for (std::size_t j = 0; j < width; ++j) row.add(to_value(*next++));
    return row.tuple();
  };
  for (const Run run : runs_) {
    for (std::size_t i = 0; i < run.height; ++i) {
      if (!rows.add(next_row(run.width))) return {};
    }
  }
  return rows.tuple();
}

template Value TableBuilder<Byte>::finish();
template Value TableBuilder<Value>::finish();

}  // namespace arcbatt::lang::plain

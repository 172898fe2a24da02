#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <type_traits>
#include <vector>

#include "lang/builders.hpp"
#include "lang/machine.hpp"
#include "lang/order.hpp"

// A grid operation is written once, over a table of `Colour`. That is a byte for a flat grid, and
// a `Value` for all else that the language lets through: ragged or empty rows, None as a colour.

namespace arcbatt::lang::plain {

using Byte = std::int8_t;

/// Colours that are not packed are this much more work than their weight says: they are copied,
/// compared one by one, and perhaps sorted.
constexpr std::uint64_t kUnpackedWork = 16;

inline Value to_value(Byte colour) { return Value::integer(colour); }
inline Value to_value(Value colour) { return colour; }
inline bool same(Byte a, Byte b) { return a == b; }
inline bool same(Value a, Value b) {
  return a.is_integer() && b.is_integer() ? a.number() == b.number() : equal(a, b);
}

/// Charges and checks all that a `Table<Value>` of `grid` would, and returns how many cells it has.
std::size_t charge_table(Machine& machine, Value grid);

template <class Colour>
class Table;

template <>
class Table<Byte> {
 public:
  using Colour = Byte;

  Table(Machine& /*machine*/, Value grid)
      : cells_(grid.cells()), height_(grid.size()), width_(grid.width()) {}

  Table(std::span<const Byte> cells, std::size_t height)
      : cells_(cells), height_(height), width_(cells.size() / height) {}

  static Byte colour(Value value) { return static_cast<Byte>(value.number()); }

  [[nodiscard]] std::size_t height() const { return height_; }
  [[nodiscard]] std::size_t width() const { return width_; }
  [[nodiscard]] std::size_t narrowest() const { return width_; }
  [[nodiscard]] std::span<const Byte> cells() const { return cells_; }
  [[nodiscard]] std::size_t start(std::size_t i) const { return i * width_; }
  [[nodiscard]] std::span<const Byte> row(std::size_t i) const {
    return cells_.subspan(start(i), width_);
  }

 private:
  std::span<const Byte> cells_;
  std::size_t height_;
  std::size_t width_;
};

template <>
class Table<Value> {
 public:
  using Colour = Value;

  /// Any container of containers. Anything else fails.
  Table(Machine& machine, Value grid);

  static Value colour(Value value) { return value; }

  [[nodiscard]] std::size_t height() const { return starts_.size() - 1; }
  /// The first row's, which is what the language calls a grid's width.
  [[nodiscard]] std::size_t width() const { return height() == 0 ? 0 : starts_[1]; }
  [[nodiscard]] std::size_t narrowest() const;
  [[nodiscard]] std::span<const Value> cells() const { return cells_; }
  [[nodiscard]] std::size_t start(std::size_t i) const { return starts_[i]; }
  [[nodiscard]] std::span<const Value> row(std::size_t i) const {
    return cells().subspan(starts_[i], starts_[i + 1] - starts_[i]);
  }

 private:
  std::vector<Value> cells_;
  std::vector<std::size_t> starts_{0};
};

inline bool is_byte(Value value) { return value.is_integer() && fits<Byte>(value.number()); }

/// Whether it is a row of bytes that is too long for a flat grid.
inline bool is_long_row(Value value) {
  return value.kind() == Kind::kRow && value.size() > Value::kMaxGridWidth;
}
/// Appends a tuple's items, and returns whether they are all bytes.
bool append_bytes(Value row, std::vector<Byte>& cells);
/// The cells of a tuple of equally long such rows, charged as a `Table<Value>`. Otherwise empty.
std::vector<Byte> cells_of_long_rows(Machine& machine, Value grid);

/// Runs `body` on `grid` as a table whose cells can also hold `colours`.
template <class Body>
Value with_table(Machine& machine, Value grid, std::initializer_list<Value> colours, Body body) {
  if (std::ranges::all_of(colours, is_byte)) {
    const bool is_flat = grid.kind() == Kind::kGrid;
    const std::vector<Byte> cells =
        is_flat ? std::vector<Byte>() : cells_of_long_rows(machine, grid);
    if (is_flat || !cells.empty()) {
      return body(is_flat ? Table<Byte>(machine, grid) : Table<Byte>(cells, grid.size()));
    }
  }
  const Table<Value> table(machine, grid);
  return machine.failed() ? Value() : body(table);
}

/// Fails unless `grid` is a tuple that has a first row, as Python's `grid[0]` does.
bool has_first_row(Machine& machine, Value grid);
/// Fails unless the rows are tuples, as indexing or slicing them does.
bool has_tuple_rows(Machine& machine, Value grid);

/// Whether (i, j) is within the table's height and width. It fails where that row is too short.
template <class Grid>
bool has_cell(Machine& machine, const Grid& grid, std::int64_t i, std::int64_t j) {
  const auto row = static_cast<std::size_t>(i);
  const auto column = static_cast<std::size_t>(j);
  if (row >= grid.height() || column >= grid.width()) return false;
  return machine.require(column < grid.row(row).size(), Reason::kOutOfRange);
}

/// Whether row `i` has cells, all of one colour.
template <class Grid>
bool is_plain_row(const Grid& grid, std::size_t i) {
  const auto row = grid.row(i);
  return !row.empty() && std::ranges::all_of(row, [&](auto cell) { return same(cell, row[0]); });
}

/// Whether column `j`, which every row must reach, is of one colour.
template <class Grid>
bool is_plain_column(const Grid& grid, std::size_t j) {
  for (std::size_t i = 1; i < grid.height(); ++i) {
    if (!same(grid.row(i)[j], grid.row(0)[j])) return false;
  }
  return true;
}

/// The colour of over half of `cells`, which must not be empty, if it is also at one of their ends.
/// That is the usual background, and one pass of vectors finds it.
std::optional<Byte> majority(std::span<const Byte> cells);
/// The most or least common of `cells`, which must not be empty; the smallest on ties.
Byte commonest(std::span<const Byte> cells, bool most = true);
Value commonest(std::span<const Value> cells, bool most = true);

/// Gathers a grid row by row. These do not nest.
template <class Colour>
class TableBuilder {
 public:
  explicit TableBuilder(Machine& machine) : machine_(machine) {
    if constexpr (std::is_same_v<Colour, Byte>) cells_.swap(machine.scratch.cells);
    cells_.clear();
  }
  ~TableBuilder() {
    if constexpr (std::is_same_v<Colour, Byte>) cells_.swap(machine_.scratch.cells);
  }
  TableBuilder(const TableBuilder&) = delete;
  TableBuilder& operator=(const TableBuilder&) = delete;

  /// Whether a result of this shape is within the memory limit.
  bool has_room(std::uint64_t height, std::uint64_t width) {
    return machine_.has_room(height, width, sizeof(Colour)) &&
           machine_.has_room(height, 1, sizeof(Value));
  }
  /// Adds `height` rows of `width`, and returns their cells to be filled in.
  Colour* add_rows(std::size_t height, std::size_t width) {
    if (runs_.empty() && (run_.height == 0 || run_.width == width)) {
      run_ = {run_.height + height, width};
    } else {
      runs_.push_back({height, width});
    }
    cells_.resize(cells_.size() + height * width);
    return cells_.data() + (cells_.size() - height * width);
  }
  void add_row(std::span<const Colour> row) { std::ranges::copy(row, add_rows(1, row.size())); }
  /// Adds a copy of `table`, and returns its cells.
  Colour* add_table(const Table<Colour>& table) {
    if constexpr (std::is_same_v<Colour, Byte>) {
      std::ranges::copy(table.cells(), add_rows(table.height(), table.width()));
    } else {
      for (std::size_t i = 0; i < table.height(); ++i) add_row(table.row(i));
    }
    return cells_.data() + (cells_.size() - table.cells().size());
  }

  Value finish();

 private:
  struct Run {
    std::size_t height = 0;
    std::size_t width = 0;
  };

  Machine& machine_;
  std::vector<Colour> cells_;
  Run run_;                ///< The rows, for as long as they are equally wide.
  std::vector<Run> runs_;  ///< The rows after those.
};

template <class Colour>
TableBuilder<Colour> builder_for(Machine& machine, const Table<Colour>& /*model*/) {
  return TableBuilder<Colour>(machine);
}

}  // namespace arcbatt::lang::plain

#include "lang/builders.hpp"

#include <algorithm>
#include <optional>

#include "lang/key_sort.hpp"
#include "lang/set_sort.hpp"

namespace arcbatt::lang {
namespace {

template <class Narrow>
bool is_small(Value value) {
  return value.is_integer() && fits<Narrow>(value.number());
}

int small(Value value) { return static_cast<int>(value.number()); }

bool is_row(Value value, std::size_t width) {
  if (!value.is_tuple() || value.size() != width) return false;
  if (value.kind() == Kind::kRow || value.kind() == Kind::kCell) return value.kind() == Kind::kRow;
  if (value.kind() == Kind::kPair)
    return fits<std::int8_t>(value.i()) && fits<std::int8_t>(value.j());
  for (const Value item : value) {
    if (!is_small<std::int8_t>(item)) return false;
  }
  return true;
}

std::optional<Value> try_grid(Machine& machine, Arguments rows) {
  const std::size_t width = rows[0].size();
  if (width == 0 || width > Value::kMaxGridWidth || !rows[0].is_tuple() ||
      (rows[0].kind() > Kind::kRow && !rows[0][0].is_integer())) {
    return std::nullopt;
  }
  for (const Value row : rows) {
    if (!machine.charge(width) || !is_row(row, width)) return std::nullopt;
  }
  auto* const cells = machine.allocate<std::int8_t>(rows.size() * width);
  if (cells == nullptr) return Value();
  std::int8_t* next = cells;
  for (const Value row : rows) {
    if (row.kind() == Kind::kPair) {
      *next++ = static_cast<std::int8_t>(row.i());
      *next++ = static_cast<std::int8_t>(row.j());
    } else if (row.kind() == Kind::kRow) {
      next = std::ranges::copy(row.cells(), next).out;
    } else {
      for (const Value item : row) *next++ = static_cast<std::int8_t>(item.number());
    }
  }
  return Value::grid(cells, rows.size(), width);
}

/// A copy of `items` in the arena, behind their summary. Null after a failure.
[[gnu::always_inline]] inline const Value* store(Machine& machine, Arguments items) {
  auto* const block = machine.allocate<Value>(items.size() + 1);
  if (block == nullptr) return nullptr;
  block[0] = Value::summary(items);
  for (std::size_t n = 0; n < items.size(); ++n) block[n + 1] = items[n];
  const int depth = Value::collection(Kind::kTuple, block + 1, items.size()).depth();
  return machine.require(depth <= kMaxNesting, Reason::kNestingLimit) ? block + 1 : nullptr;
}

Value make_collection(Machine& machine, Kind kind, Arguments items) {
  const Value* const stored = store(machine, items);
  return stored == nullptr ? Value() : Value::collection(kind, stored, items.size());
}

Value make_patch(Machine& machine, Kind kind, std::vector<Key>& keys) {
  if (keys.empty()) return Value::empty_set();
  sort_keys(keys);
  auto* const stored = machine.allocate<Key>(keys.size());
  if (stored == nullptr) return {};
  std::ranges::copy(keys, stored);
  return Value::patch(kind, stored, keys.size());
}

/// The set of `items` as keys, if they are all small pairs, all small triples or all small cells.
std::optional<Value> try_patch(Machine& machine, Arguments items) {
  const Kind kind = items[0].kind();
  if (kind < Kind::kPair || kind > Kind::kCell) return std::nullopt;
  std::vector<Key>& keys = machine.scratch.keys;
  keys.clear();
  for (const Value item : items) {
    if (item.kind() != kind || !fits_key(item.i(), item.j()) || !fits<std::int8_t>(item.colour())) {
      return std::nullopt;
    }
    keys.push_back(make_key(item.i(), item.j(), item.colour()));
  }
  if (kind == Kind::kPair) return make_patch(machine, Kind::kIndices, keys);
  return make_patch(machine, kind == Kind::kCell ? Kind::kObject : Kind::kTriples, keys);
}

}  // namespace

Value tuple_of(Machine& machine, Arguments items) {
  if (items.empty()) return Value::empty_tuple();
  if (items.size() == 2 || items.size() == 3) {
    if (is_small<std::int32_t>(items[0]) && is_small<std::int32_t>(items[1])) {
      if (items.size() == 2) return Value::pair(small(items[0]), small(items[1]));
      if (is_small<std::int16_t>(items[2])) {
        return Value::triple(small(items[0]), small(items[1]), small(items[2]));
      }
    }
    if (items.size() == 2 && is_small<std::int16_t>(items[0]) && items[1].kind() == Kind::kPair) {
      return Value::cell(small(items[0]), items[1].i(), items[1].j());
    }
  }
  if (const auto grid = try_grid(machine, items)) return *grid;
  return make_collection(machine, Kind::kTuple, items);
}

Value tuple_of_bytes(Machine& machine, std::span<const std::int8_t> bytes) {
  // It has the room that a builder would have.
  if (!machine.has_room(machine.scratch.items.size() + bytes.size(), 1, sizeof(Value))) return {};
  if (bytes.size() > Value::kMaxGridWidth) {
    // No flat grid can hold such a row. It is kept as bytes, and charged as any other tuple.
    auto* const cells = machine.allocate<std::int8_t>(bytes.size());
    const std::size_t rest = (bytes.size() + 1) * sizeof(Value) - (bytes.size() + 7) / 8 * 8;
    if (cells == nullptr || !machine.require(machine.try_charge({0, rest}), Reason::kMemoryLimit)) {
      return {};
    }
    std::ranges::copy(bytes, cells);
    return Value::row(cells, bytes.size());
  }
  auto* const block = machine.allocate<Value>(bytes.size() + 1);
  if (block == nullptr) return {};
  std::ranges::transform(bytes, block + 1, Value::integer);
  block[0] = Value::summary({block + 1, bytes.size()});
  return Value::collection(Kind::kTuple, block + 1, bytes.size());
}

Value pair_of(Machine& machine, std::int64_t i, std::int64_t j) {
  if (fits<std::int32_t>(i) && fits<std::int32_t>(j)) {
    return Value::pair(static_cast<std::int32_t>(i), static_cast<std::int32_t>(j));
  }
  return tuple_of(machine, {Value::integer(i), Value::integer(j)});
}

Value make_closure(Machine& machine, Closure kind, int arity, Arguments parts) {
  const Value* const stored = store(machine, parts);
  return stored == nullptr ? Value() : Value::closure(kind, arity, stored, parts.size());
}

Value make_grid(Machine& machine, std::span<const std::int8_t> cells, std::size_t width) {
  auto* const stored = machine.allocate<std::int8_t>(cells.size());
  if (stored == nullptr) return {};
  std::ranges::copy(cells, stored);
  return Value::grid(stored, cells.size() / width, width);
}

bool ItemBuilder::add_all(Value container) {
  const bool has_items = container.kind() == Kind::kTuple || container.kind() == Kind::kSet;
  if (has_items && !machine_.failed() && stack_.size() + container.size() <= most_) {
    stack_.insert(stack_.end(), container.items().begin(), container.items().end());
    return true;
  }
  for (const Value item : machine_.container(container)) {
    if (!add(item)) break;
  }
  return !machine_.failed();
}

Value ItemBuilder::set() {
  const std::span<Value> members = items();
  if (members.empty() || machine_.failed()) return Value::empty_set();
  if (!machine_.charge_sorting(members)) return {};
  if (const auto patch = try_patch(machine_, members)) return *patch;
  return make_collection(machine_, Kind::kSet, sort_members(members));
}

Value ItemBuilder::ascending_set() {
  if (items().empty() || machine_.failed()) return Value::empty_set();
  if (const auto patch = try_patch(machine_, items())) return *patch;
  return make_collection(machine_, Kind::kSet, items());
}

void PatchBuilder::add_outlier(std::int64_t i, std::int64_t j, Value colour) {
  if (kind_ == Kind::kIndices) {
    outliers_.add(pair_of(machine_, i, j));
  } else if (kind_ == Kind::kObject) {
    outliers_.add(tuple_of(machine_, {colour, pair_of(machine_, i, j)}));
  } else {
    outliers_.add(tuple_of(machine_, {Value::integer(i), Value::integer(j), colour}));
  }
}

Value PatchBuilder::finish() {
  if (outliers_.items().empty()) return make_patch(machine_, kind_, keys_);
  outliers_.add_all(Value::patch(kind_, keys_.data(), keys_.size()));
  return outliers_.set();
}

}  // namespace arcbatt::lang

#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <vector>

#include "lang/machine.hpp"

// Builders gather a result in the machine's scratch space, then allocate exactly its size, so
// that the memory an operation is charged depends on its result alone.

namespace arcbatt::lang {

/// A tuple of `items`, in the most compact form that holds them.
Value tuple_of(Machine& machine, Arguments items);
inline Value tuple_of(Machine& machine, std::initializer_list<Value> items) {
  return tuple_of(machine, Arguments(items.begin(), items.size()));
}
/// Likewise, of more than three small integers.
Value tuple_of_bytes(Machine& machine, std::span<const std::int8_t> bytes);
Value pair_of(Machine& machine, std::int64_t i, std::int64_t j);
Value make_closure(Machine& machine, Closure kind, int arity, Arguments parts);
/// A flat grid with a copy of `cells`.
Value make_grid(Machine& machine, std::span<const std::int8_t> cells, std::size_t width);

/// The kind of key set that holds the running language's coloured cells.
inline Kind object_kind(const Machine& machine) {
  return machine.in_dialect() ? Kind::kTriples : Kind::kObject;
}

/// Gathers a tuple or a set. Builders may nest, the inner one ending first.
class ItemBuilder {
 public:
  explicit ItemBuilder(Machine& machine)
      : machine_(machine),
        stack_(machine.scratch.items),
        start_(stack_.size()),
        most_(machine.room_for(sizeof(Value))) {}
  ~ItemBuilder() { stack_.resize(start_); }
  ItemBuilder(const ItemBuilder&) = delete;
  ItemBuilder& operator=(const ItemBuilder&) = delete;

  /// Returns whether all is still well.
  bool add(Value item) {
    if (!machine_.require(stack_.size() < most_, Reason::kMemoryLimit)) return false;
    stack_.push_back(item);
    return true;
  }
  bool add_all(Value container);

  /// Valid until anything else is added to any builder.
  std::span<Value> items() { return std::span(stack_).subspan(start_); }

  Value tuple() { return tuple_of(machine_, items()); }
  Value set();
  /// The set of items that were added in ascending order, without repeats.
  Value ascending_set();
  /// Like `like`, for some of `model`'s own items in their order.
  Value part_of(Value model) { return model.is_tuple() ? tuple() : ascending_set(); }
  /// A tuple if `model` is one, else a set.
  Value like(Value model) { return model.is_tuple() ? tuple() : set(); }

 private:
  Machine& machine_;
  std::vector<Value>& stack_;
  std::size_t start_;
  std::size_t most_;
};

/// Gathers a set of places or of coloured cells, in any order and with repeats. These do not nest.
class PatchBuilder {
 public:
  /// `kind` is `kIndices`, which ignores colours, `kObject` or `kTriples`.
  PatchBuilder(Machine& machine, Kind kind)
      : machine_(machine), keys_(machine.scratch.keys), kind_(kind), outliers_(machine) {
    keys_.clear();
  }

  void add(std::int64_t i, std::int64_t j, Value colour = Value::integer(0)) {
    if (kind_ == Kind::kIndices) colour = Value::integer(0);
    if (fits_key(i, j) && colour.is_integer() && fits<std::int8_t>(colour.number())) {
      keys_.push_back(make_key(i, j, colour.number()));
    } else {
      add_outlier(i, j, colour);
    }
  }
  void add_keys(std::span<const Key> keys) { keys_.insert(keys_.end(), keys.begin(), keys.end()); }

  Value finish();

 private:
  void add_outlier(std::int64_t i, std::int64_t j, Value colour);

  Machine& machine_;
  std::vector<Key>& keys_;
  Kind kind_;
  ItemBuilder outliers_;
};

}  // namespace arcbatt::lang

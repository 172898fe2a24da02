#pragma once

#include <cstdint>
#include <optional>

#include "lang/python/runtime/containers.hpp"

namespace arcbatt::lang::python {

/// A set that iterates as CPython's does, so its table grows and is probed by the same rules.
///
/// That order depends on how the set was built, and few programs ask for it. So a set that a
/// primitive makes is *deferred*: it has its members as a plain value, and a way to build its
/// table.
struct Set {
  static constexpr std::size_t kPool = 2;

  struct Slot {
    Value key;
    std::int64_t hash = 0;  ///< Without a key, -1 if one has been deleted here.
  };
  /// Inserts the members as arc-dsl would have.
  using Replay = Set& (*)(Vm&, const Set&);

  Slot* slots = nullptr;  ///< Null while it is deferred.
  std::uint32_t mask = 7;
  std::uint32_t used = 0;
  std::uint32_t filled = 0;    ///< With the deleted.
  std::uint32_t last_pop = 0;  ///< Where `pop` looks first.
  std::int64_t hash = -1;
  Plain plain;  ///< The members, or None if they have not been sorted.

  Replay replay = nullptr;
  std::uint32_t chain = 0;  ///< How many deferred sets lead to this one.
  Value first;              ///< For the replay, as is the second.
  Value second;
};

inline Value value_of(Set& set, Tag tag = Tag::kFrozenset) { return Value::of(tag, &set); }

Set& new_set(Vm& vm);
/// A frozen set. If `first` or `second` could change, its table is built at once.
Value deferred(Vm& vm, Plain members, Set::Replay replay, Value first = {}, Value second = {});
/// The replay of a set whose members were inserted in ascending order.
Set& replay_ascending(Vm& vm, const Set& set);
/// The set, with its table.
Set& built(Vm& vm, Set& set);
inline Set& built(Vm& vm, Value set) { return built(vm, set.as<Set>()); }
/// Frees a set that nothing else holds.
void discard(Vm& vm, Set& set);

bool has(Vm& vm, Set& set, Value key);
bool is_subset(Vm& vm, Set& a, Set& b);

// These change a set that has its table.
void add(Vm& vm, Set& set, Value key);
bool remove(Vm& vm, Set& set, Value key);
Value pop(Vm& vm, Set& set);
void clear(Vm& vm, Set& set);
void update(Vm& vm, Set& set, Value iterable);
/// `&=`, `|=`, `-=` or `^=`, with any iterable.
void update(Vm& vm, Operator which, Set& set, Value iterable);

/// `set(iterable)`.
Set& set_of(Vm& vm, Value iterable);
/// `frozenset(set)`, of a set that nothing else holds. A copy can have another order.
Set& copied(Vm& vm, Set& set);
/// `set - other`, where `other` has `size` members and `is_in` tells them.
template <class IsIn>
Set& without(Vm& vm, Set& set, std::size_t size, IsIn is_in) {
  // CPython deletes from a copy where few can go, and otherwise gathers those that stay.
  const bool deletes = set.used / 4 > size;
  Set& result = deletes ? set_of(vm, value_of(set)) : new_set(vm);
  for_each(vm, value_of(set), [&](Value member) {
    if (is_in(member) != deletes) return;
    deletes ? void(remove(vm, result, member)) : add(vm, result, member);
  });
  if (deletes) update(vm, Operator::kSubtract, result, Value::empty_tuple());
  return result;
}
/// `&`, `|`, `-` or `^`, with any iterable. The result is of the first one's type.
Value set_algebra(Vm& vm, Operator which, Value set, Value iterable);
/// Whether it is a frozen set whose members are at hand as sorted keys.
inline bool has_keys(Value value) {
  return value.is(Tag::kFrozenset) && value.as<Set>().plain.has_keys();
}

/// The positions of distinct hashes in the order that a set of them, inserted in turn, has.
std::vector<std::uint32_t> iteration_order(std::span<const std::int64_t> hashes);

}  // namespace arcbatt::lang::python

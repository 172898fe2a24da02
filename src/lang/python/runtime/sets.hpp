#pragma once

#include <bit>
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
    Value key;  ///< Not given once it is deleted.
    std::int64_t hash = 0;
  };
  /// Inserts the members as arc-dsl would have.
  using Replay = Set& (*)(Vm&, const Set&);

  Slot* slots = nullptr;  ///< Null while it is deferred.
  /// A bit for each slot that has been written. A table is mostly empty, and the rest is never
  /// read.
  std::uint64_t* taken = nullptr;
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

/// The first slot from `at` on that has a key, or else the size of the table.
inline std::size_t next_member(const Set& set, std::size_t at) {
  while (at <= set.mask) {
    const std::uint64_t bits = set.taken[at / 64] >> at % 64;
    if (bits == 0) {
      at = (at | 63) + 1;
      continue;
    }
    at += std::countr_zero(bits);
    if (set.slots[at].key.is_given()) return at;
    ++at;
  }
  return std::size_t{set.mask} + 1;
}

/// Visits the slots that have keys, in order and free of charge.
template <class Visit>
void for_each_member(const Set& set, Visit visit) {
  for (std::size_t first = 0; first <= set.mask; first += 64) {
    for (std::uint64_t bits = set.taken[first / 64]; bits != 0; bits &= bits - 1) {
      const Set::Slot& slot = set.slots[first + std::countr_zero(bits)];
      if (slot.key.is_given()) visit(slot);
    }
  }
}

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

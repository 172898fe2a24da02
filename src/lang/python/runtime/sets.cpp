#include "lang/python/runtime/sets.hpp"

#include <algorithm>
#include <bit>
#include <memory>
#include <utility>

#include "lang/python/runtime/plain.hpp"

namespace arcbatt::lang::python {
namespace {

using Slot = Set::Slot;

constexpr std::size_t kLeastSlots = 8;
/// It bounds the recursion of replays.
constexpr std::uint32_t kLongestChain = 48;

/// The first slot on a hash's way through a table at which `stops` holds. The way is runs of ten
/// slots, or of one near the end, and each next run takes five more bits of the hash.
template <class Stops>
[[gnu::always_inline]] inline std::size_t probe(std::int64_t hash, std::size_t mask, Stops stops) {
  auto bits = static_cast<std::size_t>(hash);
  for (std::size_t start = bits & mask;; bits >>= 5, start = (5 * start + 1 + bits) & mask) {
    const std::size_t last = start + 9 <= mask ? start + 9 : start;
    for (std::size_t at = start; at <= last; ++at) {
      if (stops(at)) return at;
    }
  }
}

bool is_crowded(std::size_t filled, std::size_t mask) { return 5 * filled >= 3 * mask; }
std::size_t slots_beyond(std::size_t count) {
  return std::max(std::bit_ceil(count + 1), kLeastSlots);
}
std::size_t grown(std::size_t used) { return slots_beyond(used * (used > 50'000 ? 2 : 4)); }

std::size_t slot_count(const Set& set) { return std::size_t{set.mask} + 1; }
std::size_t word_count(const Set& set) { return set.mask / 64 + 1; }

bool is_taken(const Set& set, std::size_t at) { return (set.taken[at / 64] >> at % 64 & 1) != 0; }

void put(Set& set, std::size_t at, Value key, std::int64_t hash) {
  set.slots[at].key = key;
  set.slots[at].hash = hash;
  set.taken[at / 64] |= std::uint64_t{1} << at % 64;
}

[[gnu::always_inline]] inline void give_table(Vm& vm, Set& set, std::size_t size) {
  vm.require_room(size / 4);
  vm.charge(2 * size);
  set.slots = vm.allocate<Slot>(size);
  set.mask = static_cast<std::uint32_t>(size - 1);
  set.taken = vm.allocate<std::uint64_t>(word_count(set));
  set.taken[0] = 0;
  std::fill_n(set.taken + 1, word_count(set) - 1, 0);
}

void release_table(Vm& vm, const Set& set) {
  vm.release(set.slots, slot_count(set));
  vm.release(set.taken, word_count(set));
}

void take_table(Set& set, const Set& from) {
  set.slots = from.slots;
  set.taken = from.taken;
  set.mask = from.mask;
  set.used = from.used;
  set.filled = from.filled;
}

/// Copies distinct keys into a table from which nothing has been deleted.
void place_all(Vm& vm, Set& set, const Set& from) {
  std::uint64_t steps = slot_count(from);
  for_each_member(from, [&](const Slot& slot) {
    const auto is_free = [&](std::size_t at) { return ++steps, !is_taken(set, at); };
    put(set, probe(slot.hash, set.mask, is_free), slot.key, slot.hash);
    if (steps > 1 << 16) vm.charge(2 * std::exchange(steps, 0));
  });
  vm.charge(2 * steps);
}

[[gnu::noinline]] void resize(Vm& vm, Set& set, std::size_t size) {
  const Set old = set;
  give_table(vm, set, size);
  place_all(vm, set, old);
  set.filled = set.used;
  release_table(vm, old);
}

/// A key's slot, or else the one that it would take.
struct Position {
  std::size_t at = 0;
  bool has_key = false;
};

[[gnu::always_inline]] inline Position position_of(Vm& vm, const Set& set, Value key,
                                                   std::int64_t hash) {
  std::optional<std::size_t> deleted;
  bool has_key = false;
  std::uint64_t steps = 2;
  const std::size_t found = probe(hash, set.mask, [&](std::size_t at) {
    ++steps;
    if (!is_taken(set, at)) return true;
    const Slot& slot = set.slots[at];
    if (slot.key.is_given()) return has_key = slot.hash == hash && equal(vm, slot.key, key);
    deleted = at;
    return false;
  });
  vm.charge(4 * steps);
  return {has_key ? found : deleted.value_or(found), has_key};
}

bool has_hashed(Vm& vm, const Set& set, Value key, std::int64_t hash) {
  return position_of(vm, set, key, hash).has_key;
}

void insert(Vm& vm, Set& set, Value key, std::int64_t hash) {
  const auto [at, has_key] = position_of(vm, set, key, hash);
  if (has_key) return;
  const bool is_fresh = !is_taken(set, at);
  put(set, at, key, hash);
  ++set.used;
  set.plain = {};
  if (is_fresh && is_crowded(++set.filled, set.mask)) resize(vm, set, grown(set.used));
}

void vacate(Set& set, std::size_t at) {
  set.slots[at].key = {};
  --set.used;
  set.plain = {};
}

/// A set is looked up as the frozen set that equals it.
std::int64_t hash_to_find(Vm& vm, Value key) {
  if (!key.is(Tag::kSet)) return hash_of(vm, key);
  Set same = key.as<Set>();
  return hash_of(vm, value_of(same));
}

template <class Visit>
void for_each_slot(Vm& vm, Set& set, Visit visit) {
  vm.charge(built(vm, set).mask);
  for_each_member(set, visit);
}

bool has_slot(Vm& vm, Set& set, const Slot& slot) {
  return set.slots == nullptr ? has(vm, set, slot.key) : has_hashed(vm, set, slot.key, slot.hash);
}

void make_room(Vm& vm, Set& set, std::size_t more) {
  if (is_crowded(set.filled + more, set.mask)) resize(vm, set, slots_beyond(2 * (set.used + more)));
}

void add_set(Vm& vm, Set& set, Set& other) {
  if (&set == &other || other.used == 0) return;
  make_room(vm, set, built(vm, other).used);
  if (set.filled != 0) {
    return for_each_slot(vm, other,
                         [&](const Slot& slot) { insert(vm, set, slot.key, slot.hash); });
  }
  if (set.mask == other.mask && other.filled == other.used) {
    vm.charge(other.mask);
    for_each_member(other,
                    [&](const Slot& slot) { put(set, &slot - other.slots, slot.key, slot.hash); });
  } else {
    place_all(vm, set, other);
  }
  set.used = set.filled = other.used;
  set.plain = other.plain;
}

Set& intersection(Vm& vm, Set& set, Value iterable) {
  if (iterable.data<Set>() == &set && iterable.is_set()) return set_of(vm, iterable);
  Set& result = new_set(vm);
  if (!iterable.is_set()) {
    for_each(vm, iterable, [&](Value item) {
      if (has(vm, set, item)) add(vm, result, item);
    });
    return result;
  }
  Set* walked = &iterable.as<Set>();
  Set* asked = &set;
  if (walked->used > asked->used) std::swap(walked, asked);
  for_each_slot(vm, *walked, [&](const Slot& slot) {
    if (has_slot(vm, *asked, slot)) insert(vm, result, slot.key, slot.hash);
  });
  return result;
}

void remove_all(Vm& vm, Set& set, Value iterable) {
  if (iterable.data<Set>() == &set && iterable.is_set()) return clear(vm, set);
  for_each(vm, iterable, [&](Value item) { remove(vm, set, item); });
  if (set.filled - set.used > set.mask / 4) resize(vm, set, grown(set.used));
}

Set& difference(Vm& vm, Set& set, Value iterable) {
  const bool is_asked = iterable.is_set() || (iterable.is(Tag::kDict) &&
                                              iterable.as<Dict>().flavour == Dict::Flavour::kPlain);
  if (is_asked && set.used / 4 <= length_of(iterable)) {
    return without(vm, set, length_of(iterable),
                   [&](Value member) { return contains(vm, iterable, member); });
  }
  Set& result = set_of(vm, value_of(set));
  remove_all(vm, result, iterable);
  return result;
}

void toggle_all(Vm& vm, Set& set, Value iterable) {
  if (iterable.data<Set>() == &set && iterable.is_set()) return clear(vm, set);
  const bool is_distinct = iterable.is_set() || iterable.is(Tag::kDict);
  for_each(vm, is_distinct ? iterable : value_of(set_of(vm, iterable)), [&](Value item) {
    if (!remove(vm, set, item)) add(vm, set, item);
  });
}

Set& computed(Vm& vm, Operator which, Value set, Value iterable) {
  if (which == Operator::kAnd) return intersection(vm, set.as<Set>(), iterable);
  if (which == Operator::kSubtract) return difference(vm, set.as<Set>(), iterable);
  const bool is_union = which == Operator::kOr;
  Set& result = set_of(vm, is_union ? set : iterable);
  if (!is_union || !set.is_same(iterable)) update(vm, which, result, is_union ? iterable : set);
  return result;
}

template <Operator kWhich>
Set& replay_algebra(Vm& vm, const Set& set) {
  return computed(vm, kWhich, set.first, set.second);
}

bool can_change(Vm& vm, Value value) {
  if (!value.is(Tag::kTuple)) {
    return value.is_list() || value.is(Tag::kSet) || value.is(Tag::kDict, Tag::kIterator);
  }
  const Nesting nesting(vm);
  return any_item(vm, value, [&](Value item) { return can_change(vm, item); });
}

Set& make_set(Vm& vm) {
  ++vm.sets_made;
  return vm.make<Set>();
}

}  // namespace

Set& new_set(Vm& vm) {
  Set& set = make_set(vm);
  give_table(vm, set, kLeastSlots);
  return set;
}

Value deferred(Vm& vm, Plain members, Set::Replay replay, Value first, Value second) {
  Set& set = make_set(vm);
  set.used = static_cast<std::uint32_t>(members.size());
  set.plain = members;
  set.replay = replay;
  set.first = first;
  set.second = second;
  bool can_wait = true;
  for (const Value source : {first, second}) {
    if (source.is_set()) set.chain = std::max(set.chain, source.as<Set>().chain + 1);
    can_wait = can_wait && (source.tag() < Tag::kTuple || !can_change(vm, source));
  }
  return value_of(can_wait && set.chain <= kLongestChain ? set : built(vm, set));
}

Set& replay_ascending(Vm& vm, const Set& set) {
  Set& result = new_set(vm);
  for (const Plain member : set.plain) add(vm, result, lifted(vm, member));
  return result;
}

Set& built(Vm& vm, Set& set) {
  if (set.slots != nullptr) return set;
  const Nesting nesting(vm);
  Set& made = set.replay(vm, set);
  take_table(set, made);
  set.chain = 0;
  vm.drop(made);
  return set;
}

void discard(Vm& vm, Set& set) {
  if (set.slots != nullptr) release_table(vm, set);
  vm.drop(set);
}

bool has(Vm& vm, Set& set, Value key) {
  if (set.slots == nullptr) {
    const bool is_like = (key.is(Tag::kPair) && set.plain.kind() == Kind::kIndices) ||
                         (key.is(Tag::kCell) && set.plain.kind() == Kind::kObject);
    if (is_like) {
      vm.charge(4 * kStepWork);
      return fits_key(key.i(), key.j()) && fits<std::int8_t>(key.colour()) &&
             std::ranges::binary_search(set.plain.keys(), make_key(key.i(), key.j(), key.colour()));
    }
    built(vm, set);
  }
  return has_hashed(vm, set, key, hash_to_find(vm, key));
}

bool is_subset(Vm& vm, Set& a, Set& b) {
  if (a.used > b.used) return false;
  if (a.plain.has_keys() && a.plain.kind() == b.plain.kind()) {
    vm.charge(a.used + b.used);
    return std::ranges::includes(b.plain.keys(), a.plain.keys());
  }
  vm.charge(built(vm, a).mask);
  std::size_t at = next_member(a, 0);
  while (at <= a.mask && has_slot(vm, b, a.slots[at])) at = next_member(a, at + 1);
  return at > a.mask;
}

void add(Vm& vm, Set& set, Value key) { insert(vm, set, key, hash_of(vm, key)); }

bool remove(Vm& vm, Set& set, Value key) {
  const auto [at, has_key] = position_of(vm, set, key, hash_to_find(vm, key));
  if (has_key) vacate(set, at);
  return has_key;
}

Value pop(Vm& vm, Set& set) {
  require(set.used != 0, Reason::kKeyError);
  std::size_t at = next_member(set, set.last_pop & set.mask);
  if (at > set.mask) at = next_member(set, 0);
  vm.charge((at - set.last_pop) & set.mask);
  set.last_pop = static_cast<std::uint32_t>(at + 1);
  const Value key = set.slots[at].key;
  vacate(set, at);
  return key;
}

void clear(Vm& vm, Set& set) {
  const Set old = set;
  give_table(vm, set, kLeastSlots);
  release_table(vm, old);
  set.used = set.filled = 0;
  set.plain = {};
}

void update(Vm& vm, Set& set, Value iterable) {
  if (iterable.is_set()) return add_set(vm, set, iterable.as<Set>());
  if (iterable.is(Tag::kDict) && iterable.as<Dict>().flavour == Dict::Flavour::kPlain) {
    make_room(vm, set, length_of(iterable));
  }
  for_each(vm, iterable, [&](Value item) { add(vm, set, item); });
}

void update(Vm& vm, Operator which, Set& set, Value iterable) {
  if (which == Operator::kOr) return update(vm, set, iterable);
  if (which == Operator::kSubtract) return remove_all(vm, set, iterable);
  if (which == Operator::kXor) return toggle_all(vm, set, iterable);
  Set& kept = intersection(vm, set, iterable);
  release_table(vm, set);
  take_table(set, kept);
  vm.drop(kept);
  set.plain = {};
}

Set& set_of(Vm& vm, Value iterable) {
  Set& set = new_set(vm);
  update(vm, set, iterable);
  return set;
}

Set& copied(Vm& vm, Set& set) {
  Set& copy = set_of(vm, value_of(set));
  discard(vm, set);
  return copy;
}

Value set_algebra(Vm& vm, Operator which, Value set, Value iterable) {
  if (which == Operator::kXor || !are_like_patches(vm, set, iterable)) {
    return value_of(computed(vm, which, set, iterable), set.tag());
  }
  const auto [op, replay] =
      which == Operator::kOr    ? std::pair(Op::kCombine, &replay_algebra<Operator::kOr>)
      : which == Operator::kAnd ? std::pair(Op::kIntersection, &replay_algebra<Operator::kAnd>)
                                : std::pair(Op::kDifference, &replay_algebra<Operator::kSubtract>);
  return deferred(vm, run_plain(vm, op, {set.as<Set>().plain, iterable.as<Set>().plain}), replay,
                  set, iterable);
}

std::vector<std::uint32_t> iteration_order(std::span<const std::int64_t> hashes) {
  // Each table takes the members of the last in their order, and then new ones until it is crowded.
  std::vector<std::uint32_t> order;
  for (std::size_t size = kLeastSlots;; size = grown(order.size())) {
    const std::size_t room = (3 * (size - 1) + 4) / 5;
    while (order.size() < std::min(room, hashes.size())) order.push_back(order.size());
    // Read apart from the probing, so that the waits for memory overlap.
    std::vector<std::int64_t> ordered(order.size());
    std::ranges::transform(order, ordered.begin(), [&](std::uint32_t n) { return hashes[n]; });
    const auto table = std::make_unique_for_overwrite<std::uint32_t[]>(size);
    std::vector<std::uint64_t> taken(size / 64 + 1);
    for (std::size_t n = 0; n < order.size(); ++n) {
      const std::size_t slot = probe(ordered[n], size - 1, [&](std::size_t at) {
        return (taken[at / 64] >> at % 64 & 1) == 0;
      });
      taken[slot / 64] |= std::uint64_t{1} << slot % 64;
      table[slot] = order[n];
    }
    auto next = order.begin();
    for (std::size_t word = 0; word < taken.size(); ++word) {
      for (std::uint64_t bits = taken[word]; bits != 0; bits &= bits - 1) {
        *next++ = table[64 * word + std::countr_zero(bits)];
      }
    }
    if (order.size() < room) return order;
  }
}

}  // namespace arcbatt::lang::python

#include <algorithm>

#include "lang/python/runtime/calls.hpp"
#include "lang/python/runtime/sets.hpp"

namespace arcbatt::lang::python {
namespace {

constexpr std::uint64_t kPositionBits = 0xffffffff;

/// Moves a cursor to the next of `entries` that has a key. Null at the end.
const Dict::Entry* next_entry(Vm& vm, std::span<const Dict::Entry> entries, std::uint64_t& at) {
  const std::size_t start = at & kPositionBits;
  std::size_t n = start;
  while (n < entries.size() && !entries[n].key.is_given()) ++n;
  vm.charge(n - start);
  at += n - start + (n < entries.size() ? 1 : 0);
  return n < entries.size() ? &entries[n] : nullptr;
}

/// Takes an item from each cursor, for `zip` and `map`.
bool advance_all(Vm& vm, const Iterator& iterator, std::span<Value> items) {
  vm.charge(kStepWork * items.size());
  std::size_t taken = 0;
  for (std::size_t n = 0; n < items.size() && (taken == n || iterator.is_strict); ++n) {
    Cursor& cursor = iterator.cursors[n];
    taken += advance(vm, cursor.source, cursor.at, items[n]) ? 1 : 0;
  }
  require(!iterator.is_strict || taken == 0 || taken == items.size(), Reason::kValueError);
  return taken != 0 && taken == items.size();
}

bool advance_iterator(Vm& vm, Iterator& iterator, Value& item) {
  if (iterator.kind == Iterator::Kind::kGenerator)
    return resume(vm, iterator.extra.as<Frame>(), item);
  const Nesting nesting(vm);
  Cursor* const first = iterator.cursors;
  switch (iterator.kind) {
    case Iterator::Kind::kForward:
      if (advance(vm, first->source, first->at, item)) return true;
      *first = {Value::empty_tuple()};  // Even if its list grows.
      return false;
    case Iterator::Kind::kBackward:
      if (first->at == 0 || first->at > length_of(first->source)) return false;
      item = item_at(first->source, --first->at);
      return true;
    case Iterator::Kind::kEnumerate: {
      Value next;
      if (!advance(vm, first->source, first->at, next)) return false;
      item = pair_of(vm, iterator.extra, next);
      iterator.extra = binary(vm, Operator::kAdd, iterator.extra, Value::integer(1));
      return true;
    }
    default: {
      const std::span<Value> items(vm.allocate<Value>(iterator.count), iterator.count);
      const bool has_items = advance_all(vm, iterator, items);
      if (has_items) {
        item = iterator.kind == Iterator::Kind::kZip ? tuple_of(vm, items)
                                                     : call(vm, iterator.extra, items);
      }
      vm.release(items.data(), items.size());
      return has_items;
    }
  }
}

}  // namespace

Cursor open(Vm& vm, Value iterable) {
  if (iterable.is(Tag::kPair, Tag::kList) || iterable.is(Tag::kRange) ||
      iterable.is(Tag::kIterator)) {
    return {iterable};
  }
  if (iterable.is_set()) built(vm, iterable);
  return {iterable, length_of(iterable) << 32};
}

bool advance_set(Vm& vm, const Set& set, std::uint64_t& at, Value& item) {
  constexpr std::size_t kMostCached = 1 << 13;
  require(at >> 32 == set.used, Reason::kChangedSize);
  const std::size_t start = at & kPositionBits;
  const std::size_t n = std::max(next_member(set, start), start);
  vm.charge(n - start);
  if (n > set.mask) {
    at += n - start;
    return false;
  }
  at += n + 1 - start;
  item = set.slots[n].key;
  // The members of a large set lie all over memory.
  if (set.mask > kMostCached) {
    const std::size_t ahead = next_member(set, next_member(set, n + 1) + 1);
    if (ahead <= set.mask && set.slots[ahead].key.tag() >= Tag::kRow) {
      __builtin_prefetch(set.slots[ahead].key.data<void>());
    }
  }
  return true;
}

bool advance_other(Vm& vm, Value source, std::uint64_t& at, Value& item) {
  if (source.is(Tag::kIterator)) return advance_iterator(vm, source.as<Iterator>(), item);
  require(at >> 32 == length_of(source), Reason::kChangedSize);
  if (source.is_sequence()) {
    if ((at & kPositionBits) == at >> 32) return false;
    item = item_at(source, at++ & kPositionBits);
    return true;
  }
  const Dict& dict = source.as<Dict>();
  const auto* const entry = next_entry(vm, {dict.entries, dict.count}, at);
  if (entry == nullptr) return false;
  const auto view = static_cast<View>(source.extra());
  item = view == View::kKeys     ? entry->key
         : view == View::kValues ? entry->value
                                 : pair_of(vm, entry->key, entry->value);
  return true;
}

Value iterator_of(Vm& vm, Iterator::Kind kind, Values iterables, Value extra) {
  auto* const cursors = vm.allocate<Cursor>(iterables.size());
  std::ranges::transform(iterables, cursors, [&](Value iterable) { return open(vm, iterable); });
  if (kind == Iterator::Kind::kBackward) cursors->at = length_of(cursors->source);
  const auto count = static_cast<std::uint32_t>(iterables.size());
  return Value::of(Tag::kIterator, &vm.make<Iterator>({kind, false, count, cursors, extra}));
}

void unpack(Vm& vm, Value iterable, std::span<Value> targets, std::size_t starred) {
  if (starred != 0) {
    List& all = list_of(vm, iterable);
    const std::size_t before = starred - 1;
    const std::size_t after = targets.size() - starred;
    require(all.size >= before + after, Reason::kValueError);
    std::ranges::copy(all.all().first(before), targets.begin());
    std::ranges::copy(all.all().last(after), targets.last(after).begin());
    all.size -= after;
    splice(vm, all, 0, before, {});
    targets[before] = value_of(all);
    return;
  }
  Cursor cursor = open(vm, iterable);
  for (Value& target : targets) {
    require(advance(vm, cursor.source, cursor.at, target), Reason::kValueError);
  }
  Value more;
  require(!advance(vm, cursor.source, cursor.at, more), Reason::kValueError);
}

}  // namespace arcbatt::lang::python

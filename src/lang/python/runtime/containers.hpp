#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

#include "lang/python/runtime/vm.hpp"

// Python's containers, and what all values can do. Every function here raises as Python would.

namespace arcbatt::lang::python {

// comparing.cpp

bool is_true_container(Value value);
inline bool is_true(Value value) {
  return value.is_integer() ? value.number() != 0 : is_true_container(value);
}

bool equal_parts(Vm& vm, Value a, Value b);
/// As containers compare their items: a value equals itself.
inline bool equal(Vm& vm, Value a, Value b) {
  if (a.is_same(b)) return true;
  return !(a.tag() == b.tag() && (a.is(Tag::kInt) || a.is(Tag::kPair, Tag::kCell))) &&
         equal_parts(vm, a, b);
}

bool related(Vm& vm, Relation relation, Value a, Value b);
inline bool less(Vm& vm, Value a, Value b) {
  return a.is_integer() && b.is_integer() ? a.number() < b.number()
                                          : related(vm, Relation::kLess, a, b);
}

// hashing.cpp: CPython's hashes, for numbers and for tuples and frozen sets of them.

std::int64_t hash_of(Vm& vm, Value value);
std::int64_t hash_of_place(std::int64_t i, std::int64_t j);

// operators.cpp

Value binary(Vm& vm, Operator which, Value a, Value b, bool in_place = false);
Value unary(Sign which, Value value);
inline std::int64_t integer_of(Value value) {
  require(value.is_integer(), Reason::kNotInteger);
  return value.number();
}
inline double real_of(Value value) {
  require(value.is_number());
  return value.real();
}
Value truncated(double number);

// sequences.cpp

/// A list or a deque. It has room at both ends.
struct List {
  static constexpr std::size_t kPool = 0;

  Value* items = nullptr;
  std::uint32_t size = 0;
  std::uint32_t room = 0;   ///< From `items` on.
  std::uint32_t front = 0;  ///< Before them.
  std::int32_t most = -1;   ///< A deque's `maxlen`.

  [[nodiscard]] std::span<Value> all() const { return {items, size}; }
};

inline Value value_of(List& list, Tag tag = Tag::kList) { return Value::of(tag, &list); }
void reserve(Vm& vm, List& list, std::size_t room, std::size_t front = 0);
inline void append(Vm& vm, List& list, Value item) {
  if (list.size == list.room) reserve(vm, list, 2 * std::size_t{list.size} + 4);
  list.items[list.size++] = item;
}
void extend(Vm& vm, List& list, Value iterable);
/// Puts `items`, which are not the list's own, in the place of `count` from `start`.
void splice(Vm& vm, List& list, std::size_t start, std::size_t count, Values items);
List& list_of(Vm& vm, Value iterable);
List& list_of(Vm& vm, Values items);
/// Frees a list that nothing else holds.
void discard(Vm& vm, List& list);

Value tuple_of(Vm& vm, Values items);
inline Value pair_of(Vm& vm, Value a, Value b) {
  const std::array both{a, b};
  const Value small = inline_tuple(both);
  return small.is_given() ? small : tuple_of(vm, both);
}
Value tuple_of(Vm& vm, Value iterable);
/// The tuple of a list that nothing else holds.
Value freeze(Vm& vm, List& list);
/// A value whose parts are a copy of `parts`.
Value with_parts(Vm& vm, Tag tag, Values parts, int extra = 0);
Value range_of(std::int64_t start, std::int64_t stop, std::int64_t step);

std::size_t length_of(Value container);
/// Of a sequence, within its length.
Value item_at(Value sequence, std::size_t n);
Value item_of(Vm& vm, Value container, Value key);
inline Value item_of(Vm& vm, Value container, int n) {
  if (container.is_tuple() && static_cast<std::size_t>(n) < container.size()) return container[n];
  return item_of(vm, container, Value::integer(n));
}
void set_item(Vm& vm, Value container, Value key, Value item);
void delete_item(Vm& vm, Value container, Value key);
/// Counts from the end if `key` is negative.
std::size_t position_in(std::size_t length, Value key);
/// `sequence[start:stop]`.
Value slice_of(Vm& vm, Value sequence, Value start, Value stop, Value step = Value::none());
Value concatenated(Vm& vm, Value a, Value b);
Value repeated(Vm& vm, Value sequence, std::int64_t times);
bool contains(Vm& vm, Value container, Value item);
std::size_t count_of(Vm& vm, Value iterable, Value item);

// sorting.cpp

void sort(Vm& vm, List& list, Value key, bool falling);
/// The first item with the best key. It is not given if there are none.
Value best_of(Vm& vm, Value iterable, Value key, bool largest);

// dicts.cpp

struct Dict {
  static constexpr std::size_t kPool = 1;

  enum class Flavour : std::uint8_t { kPlain, kDefault, kCounter, kOrdered };
  struct Entry {
    Value key;  ///< Not given once it is deleted.
    Value value;
    std::int64_t hash = 0;
  };

  Entry* entries = nullptr;        ///< In the order of their insertion.
  std::uint32_t* slots = nullptr;  ///< Twice `room` of them: 0, or an entry's number from 1.
  std::uint32_t count = 0;
  std::uint32_t room = 0;
  std::uint32_t used = 0;
  Flavour flavour = Flavour::kPlain;
  Value factory = Value::none();
};

enum class View : std::uint8_t { kKeys, kValues, kItems };

inline Value value_of(Dict& dict) { return Value::of(Tag::kDict, &dict); }
inline Value view_of(Dict& dict, View view) {
  return Value::of(Tag::kView, &dict, 0, static_cast<int>(view));
}
/// Null if it is not there. It is valid until the dict changes.
Dict::Entry* find(Vm& vm, Dict& dict, Value key);
/// The key's entry, which has `otherwise` if it is new.
Dict::Entry& entry_of(Vm& vm, Dict& dict, Value key, Value otherwise);
Value erase(Dict& dict, Dict::Entry& entry);
/// From a dict, or from pairs.
void update(Vm& vm, Dict& dict, Value source);
/// Adds a dict's counts, or counts items, `sign` times.
void tally(Vm& vm, Dict& counter, Value source, int sign = 1);
/// Frees a dict that nothing else holds.
void discard(Vm& vm, Dict& dict);
Dict& copy_of(Vm& vm, Dict& dict);
/// `+`, `-`, `&` and `|`.
Value combined(Vm& vm, Operator which, Dict& a, Dict& b);

// strings.cpp

/// `text` must outlive the evaluation.
Value view_of_text(std::string_view text);
Value string_of(Vm& vm, std::string_view text);
std::string text_of(Vm& vm, Value value, bool as_repr);
std::string formatted(Vm& vm, Value value, std::string_view specification);
/// `pattern % arguments`.
Value interpolated(Vm& vm, std::string_view pattern, Value arguments);

// iterating.cpp

/// A place in an iterable. For a container that may not change, the upper half is its size.
struct Cursor {
  Value source;
  std::uint64_t at = 0;
};

struct Iterator {
  enum class Kind : std::uint8_t { kForward, kBackward, kEnumerate, kZip, kMap, kGenerator };

  Kind kind = Kind::kForward;
  bool is_strict = false;
  std::uint32_t count = 1;  ///< Of cursors.
  Cursor* cursors = nullptr;
  Value extra{};  ///< The next number, the function or the frame.
};

Cursor open(Vm& vm, Value iterable);
struct Set;
bool advance_set(Vm& vm, const Set& set, std::uint64_t& at, Value& item);
bool advance_other(Vm& vm, Value source, std::uint64_t& at, Value& item);
/// Returns whether there was an item.
inline bool advance(Vm& vm, Value source, std::uint64_t& at, Value& item) {
  if (source.is_set()) return advance_set(vm, source.as<Set>(), at, item);
  if (source.is(Tag::kRange)) {
    if (at == source.size()) return false;
    item = Value::integer(source.i() + static_cast<std::int64_t>(at++) * source.j());
  } else if (source.is_tuple()) {
    if (at == source.size()) return false;
    item = source[at++];
  } else if (source.is(Tag::kList)) {
    if (at >= source.as<List>().size) return false;
    item = source.as<List>().items[at++];
  } else {
    return advance_other(vm, source, at, item);
  }
  return true;
}

/// Visits the items until `visit` returns true, and returns whether it did.
template <class Visit>
bool any_item(Vm& vm, Value iterable, Visit visit) {
  Cursor cursor = open(vm, iterable);
  for (Value item; advance(vm, cursor.source, cursor.at, item);) {
    vm.charge(kStepWork);
    if (visit(item)) return true;
  }
  return false;
}

template <class Visit>
void for_each(Vm& vm, Value iterable, Visit visit) {
  any_item(vm, iterable, [&](Value item) {
    visit(item);
    return false;
  });
}

Value iterator_of(Vm& vm, Iterator::Kind kind, Values iterables, Value extra = {});
/// Python's `a, *b, c = iterable`, where `starred` counts from 1, or is 0.
void unpack(Vm& vm, Value iterable, std::span<Value> targets, std::size_t starred = 0);

}  // namespace arcbatt::lang::python

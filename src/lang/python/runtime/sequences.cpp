// Lists, tuples and ranges, and subscripts of any container.

#include <algorithm>
#include <limits>
#include <utility>

#include "lang/plain/patch_view.hpp"
#include "lang/python/runtime/calls.hpp"
#include "lang/python/runtime/sets.hpp"

namespace arcbatt::lang::python {
namespace {

bool is_byte_value(Value value) { return value.is(Tag::kInt) && fits<std::int8_t>(value.number()); }

bool is_row_of(Value value, std::size_t width) {
  if (value.size() != width) return false;
  if (!value.is(Tag::kPair, Tag::kTriple)) return value.is(Tag::kRow);
  return fits<std::int8_t>(value.i()) && fits<std::int8_t>(value.j()) &&
         fits<std::int8_t>(value.colour());
}

Value flat_grid(Vm& vm, Values rows, std::size_t width) {
  vm.require_room(rows.size() * width);
  vm.charge(rows.size() * width / 4);
  auto* const cells = vm.allocate<std::int8_t>(rows.size() * width);
  std::int8_t* next = cells;
  for (const Value row : rows) {
    if (row.is(Tag::kRow)) {
      next = std::ranges::copy(row.bytes(), next).out;
    } else {
      for (std::size_t j = 0; j < width; ++j) *next++ = static_cast<std::int8_t>(row[j].number());
    }
  }
  return Value::of(Tag::kGrid, cells, rows.size(), static_cast<int>(width));
}

/// The positions that a slice picks.
struct Span {
  std::int64_t start = 0;
  std::int64_t step = 1;
  std::size_t count = 0;

  Span(Value slice, std::size_t size) {
    const auto length = static_cast<std::int64_t>(size);
    const Values parts = slice.parts();
    if (parts[2].is_something()) step = std::clamp(integer_of(parts[2]), -length - 1, length + 1);
    require(step != 0, Reason::kZeroStep);
    is_plain = !parts[2].is_something() || parts[2].number() == 1;
    const std::int64_t low = step < 0 ? -1 : 0;
    const auto bound = [&](Value given, std::int64_t otherwise) {
      if (!given.is_something()) return otherwise;
      const std::int64_t n = integer_of(given);
      return std::clamp(n < 0 ? n + length : n, low, low + length);
    };
    start = bound(parts[0], step < 0 ? length - 1 : 0);
    const std::int64_t reach =
        (bound(parts[1], step < 0 ? -1 : length) - start) * (step < 0 ? -1 : 1);
    count = reach <= 0 ? 0 : (reach - 1) / std::abs(step) + 1;
  }

  std::size_t operator[](std::size_t n) const {
    return start + static_cast<std::int64_t>(n) * step;
  }

  bool is_plain = true;  ///< Its step is 1.
};

/// A sequence of `model`'s type, from a list that nothing else holds.
Value sequence_like(Vm& vm, Value model, List& items) {
  if (model.is_list()) return value_of(items, model.tag());
  if (model.is_tuple()) return freeze(vm, items);
  std::string text;
  for (const Value letter : items.all()) text += letter.text();
  discard(vm, items);
  return string_of(vm, text);
}

Value sliced(Vm& vm, Value sequence, Value slice) {
  require(!sequence.is(Tag::kDeque));
  const Span span(slice, length_of(sequence));
  if (sequence.is(Tag::kRange)) {
    const std::int64_t start = sequence.i() + span.start * sequence.j();
    const std::int64_t step = span.count > 1 ? span.step * sequence.j() : 1;
    return range_of(start, start + static_cast<std::int64_t>(span.count) * step, step);
  }
  if (span.step == 1 && span.count > 3 && sequence.is(Tag::kRow, Tag::kGrid)) {
    const std::size_t stride = sequence.is(Tag::kGrid) ? sequence.extra() : 1;
    return Value::of(sequence.tag(), &sequence.bytes()[span.start * stride], span.count,
                     sequence.extra());
  }
  List& items = vm.make<List>();
  reserve(vm, items, span.count);
  for (; items.size < span.count; ++items.size) {
    items.items[items.size] = item_at(sequence, span[items.size]);
  }
  return sequence_like(vm, sequence, items);
}

Value looked_up(Vm& vm, Dict& dict, Value key) {
  if (const Dict::Entry* const entry = find(vm, dict, key)) return entry->value;
  if (dict.flavour == Dict::Flavour::kCounter) return Value::integer(0);
  require(dict.factory.is_something(), Reason::kKeyError);
  const Value made = call(vm, dict.factory, Values());
  return entry_of(vm, dict, key, made).value = made;
}

}  // namespace

void reserve(Vm& vm, List& list, std::size_t room, std::size_t front) {
  if (room <= list.room && front <= list.front) return;
  room = std::max<std::size_t>(room, list.size);
  vm.require_room(room + front);
  vm.charge(2 * (room + front));
  Value* const items = vm.allocate<Value>(room + front) + front;
  std::ranges::copy(list.all(), items);
  vm.release(list.items - list.front, list.room + list.front);
  list.items = items;
  list.room = static_cast<std::uint32_t>(room);
  list.front = static_cast<std::uint32_t>(front);
}

void extend(Vm& vm, List& list, Value iterable) {
  if (iterable.is_list() && iterable.data<List>() == &list) iterable = tuple_of(vm, list.all());
  if (list.room == 0 && iterable.is(Tag::kPair, Tag::kView)) reserve(vm, list, length_of(iterable));
  if (iterable.is(Tag::kRow) && iterable.size() <= list.room - list.size) {
    vm.charge(kStepWork * iterable.size());
    std::ranges::transform(iterable.bytes(), list.items + list.size, Value::integer<std::int8_t>);
    list.size += static_cast<std::uint32_t>(iterable.size());
  } else {
    for_each(vm, iterable, [&](Value item) { append(vm, list, item); });
  }
  if (list.most >= 0 && std::cmp_greater(list.size, list.most)) {
    splice(vm, list, 0, list.size - list.most, {});
  }
}

void splice(Vm& vm, List& list, std::size_t start, std::size_t count, Values items) {
  const std::size_t size = list.size - count + items.size();
  if (start == 0 && count != list.size) {
    if (items.size() > count + list.front) reserve(vm, list, list.size, size + 4);
    // The list's start moves, forwards or back, so that a queue never copies.
    const auto moved = static_cast<std::int32_t>(count - items.size());
    list.items += moved;
    list.front += moved;
    list.room -= moved;
  } else if (items.size() != count) {
    if (size > list.room) reserve(vm, list, 2 * size);
    const std::span<Value> tail = list.all().subspan(start + count);
    vm.charge(tail.size());
    if (items.size() < count) {
      std::ranges::copy(tail, list.items + start + items.size());
    } else {
      std::ranges::copy_backward(tail, list.items + size);
    }
  }
  std::ranges::copy(items, list.items + start);
  list.size = static_cast<std::uint32_t>(size);
}

List& list_of(Vm& vm, Value iterable) {
  if (iterable.is_list()) return list_of(vm, iterable.as<List>().all());
  List& list = vm.make<List>();
  if (!iterable.is(Tag::kRow)) {
    extend(vm, list, iterable);
    return list;
  }
  reserve(vm, list, iterable.size());
  for (const std::int8_t cell : iterable.bytes()) list.items[list.size++] = Value::integer(cell);
  return list;
}

List& list_of(Vm& vm, Values items) {
  List& list = vm.make<List>();
  reserve(vm, list, items.size());
  std::ranges::copy(items, list.items);
  list.size = static_cast<std::uint32_t>(items.size());
  return list;
}

void discard(Vm& vm, List& list) {
  vm.release(list.items - list.front, list.room + list.front);
  vm.drop(list);
}

Value tuple_of(Vm& vm, Values items) {
  if (const Value small = inline_tuple(items); small.is_given()) return small;
  vm.charge(2 * items.size());
  if (std::ranges::all_of(items, is_byte_value)) {
    auto* const cells = vm.allocate<std::int8_t>(items.size());
    std::ranges::transform(items, cells,
                           [](Value item) { return static_cast<std::int8_t>(item.number()); });
    return Value::of(Tag::kRow, cells, items.size());
  }
  const std::size_t width = items[0].size();
  if (width <= Plain::kMaxGridWidth &&
      std::ranges::all_of(items, [&](Value row) { return is_row_of(row, width); })) {
    return flat_grid(vm, items, width);
  }
  return with_parts(vm, Tag::kTuple, items);
}

Value tuple_of(Vm& vm, Value iterable) {
  if (iterable.is_tuple() && !(iterable.is(Tag::kTuple) && iterable.extra() != 0)) return iterable;
  if (iterable.is_list()) return tuple_of(vm, iterable.as<List>().all());
  return freeze(vm, list_of(vm, iterable));
}

Value freeze(Vm& vm, List& list) {
  const Value tuple = tuple_of(vm, list.all());
  discard(vm, list);
  return tuple;
}

Value with_parts(Vm& vm, Tag tag, Values parts, int extra) {
  auto* const stored = vm.allocate<Value>(parts.size());
  for (std::size_t n = 0; n < parts.size(); ++n) stored[n] = parts[n];
  return Value::of(tag, stored, parts.size(), extra);
}

Value range_of(std::int64_t start, std::int64_t stop, std::int64_t step) {
  constexpr plain::Wide kMost = std::numeric_limits<std::uint32_t>::max();
  require(step != 0, Reason::kZeroStep);
  require(fits<std::int32_t>(start) && fits<std::int32_t>(step), Reason::kOverflow);
  const plain::Wide reach = plain::Wide{stop} - start;
  const plain::Wide count = step == 1 ? reach : -plain::floor_divide(-reach, step);
  return Value::packed(Tag::kRange, start, step,
                       static_cast<std::size_t>(std::clamp<plain::Wide>(count, 0, kMost)),
                       count > kMost ? 1 : 0);
}

std::size_t length_of(Value container) {
  if (container.is_tuple()) return container.size();
  if (container.is_list()) return container.as<List>().size;
  if (container.is_set()) return container.as<Set>().used;
  if (container.is(Tag::kDict, Tag::kView)) return container.as<Dict>().used;
  require(container.is_sequence(), Reason::kNotContainer);
  require(container.extra() == 0, Reason::kUnsupported);
  return container.size();
}

Value item_at(Value sequence, std::size_t n) {
  if (sequence.is_tuple()) return sequence[n];
  if (sequence.is_list()) return sequence.as<List>().items[n];
  if (sequence.is(Tag::kStr)) return Value::of(Tag::kStr, &sequence.text()[n], 1);
  return Value::integer(sequence.i() + static_cast<std::int64_t>(n) * sequence.j());
}

std::size_t position_in(std::size_t length, Value key) {
  const auto n = static_cast<std::size_t>(integer_of(key)) + (key.number() < 0 ? length : 0);
  require(n < length, Reason::kOutOfRange);
  return n;
}

Value item_of(Vm& vm, Value container, Value key) {
  if (container.is(Tag::kDict)) return looked_up(vm, container.as<Dict>(), key);
  require(container.is_sequence());
  if (key.is(Tag::kSlice)) return sliced(vm, container, key);
  return item_at(container, position_in(length_of(container), key));
}

Value slice_of(Vm& vm, Value sequence, Value start, Value stop, Value step) {
  const std::array parts{start, stop, step};
  return item_of(vm, sequence, Value::of(Tag::kSlice, parts.data(), parts.size()));
}

void set_item(Vm& vm, Value container, Value key, Value item) {
  if (container.is(Tag::kDict)) {
    entry_of(vm, container.as<Dict>(), key, item).value = item;
    return;
  }
  require(container.is_list());
  List& list = container.as<List>();
  if (!key.is(Tag::kSlice)) {
    list.items[position_in(list.size, key)] = item;
    return;
  }
  List& items = list_of(vm, item);
  const Span span(key, list.size);
  if (span.is_plain) {
    splice(vm, list, span.start, span.count, items.all());
  } else {
    require(span.count == items.size, Reason::kValueError);
    for (std::size_t n = 0; n < span.count; ++n) list.items[span[n]] = items.items[n];
  }
  discard(vm, items);
}

void delete_item(Vm& vm, Value container, Value key) {
  if (container.is(Tag::kDict)) {
    Dict& dict = container.as<Dict>();
    Dict::Entry* const entry = find(vm, dict, key);
    require(entry != nullptr || dict.flavour == Dict::Flavour::kCounter, Reason::kKeyError);
    if (entry != nullptr) erase(dict, *entry);
    return;
  }
  require(container.is_list());
  List& list = container.as<List>();
  if (!key.is(Tag::kSlice)) return splice(vm, list, position_in(list.size, key), 1, {});
  const Span span(key, list.size);
  vm.charge(2 * std::uint64_t{list.size});
  for (std::size_t n = 0; n < span.count; ++n) list.items[span[n]] = {};
  const auto is_gone = [](Value item) { return !item.is_given(); };
  list.size = std::remove_if(list.items, list.items + list.size, is_gone) - list.items;
}

Value concatenated(Vm& vm, Value a, Value b) {
  require(a.is_tuple() ? b.is_tuple()
                       : a.is_sequence() && !a.is(Tag::kRange) && a.tag() == b.tag());
  if (a.is(Tag::kStr)) return string_of(vm, std::string(a.text()).append(b.text()));
  List& items = vm.make<List>();
  reserve(vm, items, length_of(a) + length_of(b));
  if (b.is(Tag::kRow) && is_row_of(a, a.size()) && items.room > 3) {
    // The same charges as below, without a pass over the list.
    const std::size_t size = a.size() + b.size();
    vm.charge((kStepWork + 2) * size);
    auto* const cells = vm.allocate<std::int8_t>(size);
    for (std::size_t n = 0; n < a.size(); ++n) cells[n] = static_cast<std::int8_t>(a[n].number());
    std::ranges::copy(b.bytes(), cells + a.size());
    discard(vm, items);
    return Value::of(Tag::kRow, cells, size);
  }
  extend(vm, items, a);
  extend(vm, items, b);
  return sequence_like(vm, a, items);
}

Value repeated(Vm& vm, Value sequence, std::int64_t times) {
  require(sequence.is_sequence() && !sequence.is(Tag::kRange));
  const std::size_t length = sequence.is(Tag::kStr) ? 1 : length_of(sequence);
  const auto copies =
      static_cast<std::size_t>(is_true(sequence) ? std::max<std::int64_t>(times, 0) : 0);
  vm.require_room(copies);
  if (sequence.is(Tag::kStr)) vm.require_room(copies * sequence.size());
  List& items = vm.make<List>();
  reserve(vm, items, copies * length);
  for (std::size_t n = 0; n < copies * length; ++n) {
    items.items[n] = n >= length              ? items.items[n - length]
                     : sequence.is(Tag::kStr) ? sequence
                                              : item_at(sequence, n);
  }
  items.size = static_cast<std::uint32_t>(copies * length);
  return sequence_like(vm, sequence, items);
}

bool contains(Vm& vm, Value container, Value item) {
  if (container.is_set()) return has(vm, container.as<Set>(), item);
  if (container.is(Tag::kDict, Tag::kView) && View(container.extra()) == View::kKeys) {
    return find(vm, container.as<Dict>(), item) != nullptr;
  }
  if (container.is(Tag::kStr)) {
    require(item.is(Tag::kStr));
    vm.charge(container.size() * (1 + item.size() / 16));
    return container.text().find(item.text()) != std::string_view::npos;
  }
  if (container.is(Tag::kRange) && item.is_integer()) {
    const plain::Wide reach = plain::Wide{item.number()} - container.i();
    const plain::Wide n = reach / container.j();
    return n * container.j() == reach && n >= 0 && n < length_of(container);
  }
  return any_item(vm, container, [&](Value member) { return equal(vm, member, item); });
}

std::size_t count_of(Vm& vm, Value iterable, Value item) {
  if (iterable.is(Tag::kRow) && item.is_integer()) {
    vm.charge(iterable.size());
    return std::ranges::count(iterable.bytes(), item.number());
  }
  std::size_t count = 0;
  if (iterable.is_list() && item.is_integer()) {
    const Values items = iterable.as<List>().all();
    vm.charge(2 * items.size());
    for (const Value member : items) count += equal(vm, member, item) ? 1 : 0;
  } else {
    for_each(vm, iterable, [&](Value member) { count += equal(vm, member, item) ? 1 : 0; });
  }
  return count;
}

}  // namespace arcbatt::lang::python

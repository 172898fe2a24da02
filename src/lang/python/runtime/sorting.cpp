#include <algorithm>
#include <bit>
#include <utility>

#include "lang/python/runtime/calls.hpp"
#include "lang/python/runtime/containers.hpp"

namespace arcbatt::lang::python {
namespace {

struct KeyedItem {
  Value key;
  Value item;
};

/// CPython sorts fewer items than this by insertion alone. The method shows where the keys are
/// only partly ordered, as sets are.
constexpr std::size_t kShortRun = 64;

/// Stable, and safe whatever `is_less` answers.
template <class Less>
void merge_sort(std::span<KeyedItem> items, KeyedItem* spare, Less is_less) {
  if (items.size() >= kShortRun) {
    const std::span<KeyedItem> left = items.first(items.size() / 2);
    const std::span<KeyedItem> right = items.subspan(left.size());
    merge_sort(left, spare, is_less);
    merge_sort(right, spare, is_less);
    std::copy(spare,
              std::merge(left.begin(), left.end(), right.begin(), right.end(), spare, is_less),
              items.begin());
  } else if (items.size() >= 2) {
    const bool falls = is_less(items[1], items[0]);
    auto next = items.begin() + 2;
    while (next != items.end() && is_less(*next, *(next - 1)) == falls) ++next;
    if (falls) std::reverse(items.begin(), next);
    for (; next != items.end(); ++next) {
      const KeyedItem moved = *next;
      const auto place = std::upper_bound(items.begin(), next, moved, is_less);
      std::copy_backward(place, next, next + 1);
      *place = moved;
    }
  }
}

}  // namespace

void sort(Vm& vm, List& list, Value key, bool falling) {
  // A key function can reach the list, so the work is done on a copy.
  const std::size_t size = list.size;
  vm.charge(kStepWork * size * std::bit_width(size));
  const std::span<KeyedItem> keyed(vm.allocate<KeyedItem>(2 * size), size);
  for (std::size_t n = 0; n < size; ++n) keyed[n] = {list.items[n], list.items[n]};
  if (key.is_something()) {
    for (KeyedItem& entry : keyed) entry.key = call(vm, key, entry.item);
  }
  if (falling) std::ranges::reverse(keyed);
  merge_sort(keyed, keyed.data() + size,
             [&](const KeyedItem& a, const KeyedItem& b) { return less(vm, a.key, b.key); });
  if (falling) std::ranges::reverse(keyed);
  require(list.size == size, Reason::kValueError);
  for (std::size_t n = 0; n < size; ++n) list.items[n] = keyed[n].item;
  vm.release(keyed.data(), 2 * size);
}

Value best_of(Vm& vm, Value iterable, Value key, bool largest) {
  KeyedItem best;
  for_each(vm, iterable, [&](Value item) {
    const Value rank = key.is_something() ? call(vm, key, item) : item;
    if (!best.item.is_given() || (largest ? less(vm, best.key, rank) : less(vm, rank, best.key))) {
      best = {rank, item};
    }
  });
  return best.item;
}

}  // namespace arcbatt::lang::python

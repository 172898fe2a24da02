#include "lang/set_sort.hpp"

#include <algorithm>
#include <cstdint>
#include <vector>

#include "lang/order.hpp"

namespace arcbatt::lang {
namespace {

constexpr std::size_t kFewItems = 16;

/// Whether all are patches, and those with cells are of one kind.
bool are_like_patches(std::span<const Value> items) {
  Kind kind = Kind::kNone;
  for (const Value item : items) {
    if (!item.has_keys()) return false;
    if (item.size() == 0) continue;
    if (kind != Kind::kNone && item.kind() != kind) return false;
    kind = item.kind();
  }
  return true;
}

/// Their first two cells, kept beside them, settle most comparisons without a look at the arena.
std::span<Value> sort_patches(std::span<Value> patches) {
  struct Entry {
    std::uint64_t head;
    Value patch;
  };
  std::vector<Entry> entries;
  entries.reserve(patches.size());
  for (const Value patch : patches) {
    const std::span<const Key> keys = patch.keys();
    if (keys.empty()) continue;
    entries.push_back({std::uint64_t{keys[0]} << 32 | (keys.size() > 1 ? keys[1] : 0), patch});
  }
  std::ranges::sort(entries, [](const Entry& a, const Entry& b) {
    if (a.head != b.head) return a.head < b.head;
    return std::ranges::lexicographical_compare(a.patch.keys(), b.patch.keys());
  });
  std::size_t count = 0;
  if (entries.size() < patches.size()) patches[count++] = Value::empty_set();
  for (const Entry& entry : entries) {
    if (count == 0 || !std::ranges::equal(patches[count - 1].keys(), entry.patch.keys())) {
      patches[count++] = entry.patch;
    }
  }
  return patches.first(count);
}

}  // namespace

std::span<Value> sort_members(std::span<Value> items) {
  const auto out_of_order = [](Value a, Value b) { return std::is_gteq(compare(a, b)); };
  if (std::ranges::adjacent_find(items, out_of_order) == items.end()) return items;
  if (items.size() > kFewItems && are_like_patches(items)) return sort_patches(items);
  std::ranges::sort(items, Ascending());
  return items.first(std::unique(items.begin(), items.end(), equal) - items.begin());
}

}  // namespace arcbatt::lang

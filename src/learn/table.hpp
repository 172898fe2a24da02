#pragma once

// Learning a table from keys to values.

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/hash.hpp"

namespace arcbatt::learn {

/// A set of the values from 0 to 31. An example allows several where, say, a fixed colour and
/// "leave it as it is" both explain it.
using Values = std::uint32_t;
constexpr Values just(int value) { return Values{1} << value; }

/// What the examples of one key have in common.
struct Row {
  Values values = ~Values{0};
  std::uint32_t demos = 0;  ///< A bit for each demo that has the key.

  /// These narrow `values` by an example, and return whether any is left.
  bool see(std::size_t demo, Values allowed) { return see({allowed, 1U << demo % 32}); }
  bool see(const Row& other) {
    demos |= other.demos;
    return (values &= other.values) != 0;
  }

  [[nodiscard]] bool allows(int value) const { return (values & just(value)) != 0; }
  /// The lowest value that is left.
  [[nodiscard]] int value() const { return std::countr_zero(values); }
  /// Whether only one demo shows it, so that it would fail a leave-one-out test.
  [[nodiscard]] bool is_lone() const { return demos != 0 && (demos & (demos - 1)) == 0; }
};

/// A row for each key. Most tables are contradicted within a few examples, so clearing one is free.
class Table {
 public:
  struct Entry : Row {
    std::uint64_t key = 0;
    int weight = 0;  ///< The sum of its examples'.
    std::uint32_t slot = 0;
  };

  /// Returns whether the key's row has any value left.
  bool see(std::uint64_t key, std::size_t demo, Values allowed, int weight = 1) {
    std::uint32_t slot = slot_for(key);
    if (!is_taken(slot)) slot = add(key, slot);
    Entry& entry = entries_[slots_[slot]];
    entry.weight += weight;
    return entry.see(demo, allowed);
  }
  /// Null for a key that no example has.
  [[nodiscard]] const Entry* find(std::uint64_t key) const {
    const std::uint32_t slot = slot_for(key);
    return is_taken(slot) ? &entries_[slots_[slot]] : nullptr;
  }
  /// In the order in which their keys first came.
  [[nodiscard]] std::span<const Entry> rows() const { return entries_; }
  void clear() { entries_.clear(); }

 private:
  /// A slot is taken only if its entry points back at it, so stale ones need no clearing.
  [[nodiscard]] bool is_taken(std::uint32_t slot) const {
    return slots_[slot] < entries_.size() && entries_[slots_[slot]].slot == slot;
  }
  [[nodiscard]] std::uint32_t slot_for(std::uint64_t key) const {
    const auto mask = static_cast<std::uint32_t>(slots_.size() - 1);
    auto slot = static_cast<std::uint32_t>(mix(0, key) >> 40) & mask;
    while (is_taken(slot) && entries_[slots_[slot]].key != key) slot = (slot + 1) & mask;
    return slot;
  }
  /// Returns the slot, which is another if the table has grown.
  std::uint32_t add(std::uint64_t key, std::uint32_t slot) {
    slots_[slot] = static_cast<std::uint32_t>(entries_.size());
    Entry& entry = entries_.emplace_back();
    entry.key = key;
    entry.slot = slot;
    if (4 * entries_.size() > slots_.size()) grow();
    return entries_.back().slot;
  }
  void grow();

  std::vector<Entry> entries_;
  std::vector<std::uint32_t> slots_ = std::vector<std::uint32_t>(128);
};

}  // namespace arcbatt::learn

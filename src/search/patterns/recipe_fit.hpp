#pragma once

// Reading a recipe, as in ops/recipes.hpp, from the demos.

#include <cstdint>
#include <map>
#include <vector>

#include "learn/table.hpp"
#include "ops/recipes.hpp"
#include "search/patterns/lazy_term.hpp"

namespace arcbatt::search::patterns {

/// The value that leaves a cell clear.
constexpr int kClearValue = kFirstRole + kRoles;

/// The values that one entry of a recipe may still have.
struct Entry : learn::Row {
  using Row::see;
  /// `under` is what shows where a cell is clear.
  bool see(std::size_t demo, Colour wanted, const Roles& roles, Colour under = kClear) {
    return see(demo,
               values_giving(wanted, roles) | (wanted == under ? learn::just(kClearValue) : 0));
  }
  /// The likeliest of them.
  [[nodiscard]] int value() const;
  [[nodiscard]] double bits() const;
};

struct RecipeRow {
  std::vector<int> choices{};  ///< What stands between the key and the values.
  double choice_bits = 0;
  std::vector<Entry> entries{};

  Entry& operator[](int slot) {
    if (slot >= std::ssize(entries)) entries.resize(slot + 1);
    return entries[slot];
  }
  [[nodiscard]] double bits() const;
};

struct Recipe {
  std::map<int, RecipeRow> rows;

  [[nodiscard]] bool clears() const;
  /// As a literal. It costs more if it lacks one of the keys that the test inputs have.
  [[nodiscard]] LazyTerm table(const std::vector<int>& test_keys = {}) const;
};

}  // namespace arcbatt::search::patterns

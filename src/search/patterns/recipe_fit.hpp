#pragma once

// Reading a recipe, as in ops/recipes.hpp, from the demos.

#include <cstdint>
#include <map>
#include <vector>

#include "ops/recipes.hpp"
#include "search/patterns/sketch.hpp"

namespace arcbatt::search::patterns {

/// The value that leaves a cell clear.
constexpr int kClearValue = kFirstRole + kRoles;

/// The values that one entry of a recipe may still have.
struct Entry {
  std::uint32_t values = ~0U;
  std::uint32_t demos = 0;  ///< Those that bear on it, as a set of bits.

  /// These return whether any value is left. `under` is what shows where a cell is clear.
  bool see(std::size_t demo, Colour wanted, const Roles& roles, Colour under = kClear) {
    const std::uint32_t clear = wanted == under ? 1U << kClearValue : 0;
    return see({values_giving(wanted, roles) | clear, 1U << demo % 32});
  }
  bool see(const Entry& other) {
    demos |= other.demos;
    return (values &= other.values) != 0;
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
  [[nodiscard]] Sketch table(const std::vector<int>& test_keys = {}) const;
};

}  // namespace arcbatt::search::patterns

#pragma once

// A *recipe* is a table whose rows each start with a key. Its values are colours from 0 to 9, or
// from 10 up *roles*: colours that the primitive reads from the picture. Any other is clear.

#include <array>
#include <cstdint>
#include <span>

#include "ops/picture.hpp"

namespace arcbatt::ops {

constexpr int kFirstRole = 10;
constexpr int kRoles = 10;
using Roles = std::array<Colour, kRoles>;

/// The rest of the row for `key`. It is empty if there is none.
inline std::span<const std::int8_t> recipe_for(const Numbers& table, int key) {
  for (int i = 0; i < table.height && table.width > 0; ++i) {
    const auto row = std::span(table.cells).subspan(i * table.width, table.width);
    if (row[0] == key) return row.subspan(1);
  }
  return {};
}

inline int entry(std::span<const std::int8_t> recipe, int column, int otherwise) {
  return column < std::ssize(recipe) ? recipe[column] : otherwise;
}

/// Where the recipe has no such column, it is the first role.
inline Colour colour_from_recipe(std::span<const std::int8_t> recipe, int column,
                                 const Roles& roles) {
  const int value = entry(recipe, column, kFirstRole);
  if (value < 0 || value >= kFirstRole + kRoles) return kClear;
  return value < kFirstRole ? static_cast<Colour>(value) : roles[value - kFirstRole];
}

/// The values that give `colour`, which is from 0 to 9, as a set of bits.
inline std::uint32_t values_giving(Colour colour, const Roles& roles) {
  std::uint32_t values = 1U << colour;
  for (int n = 0; n < kRoles; ++n) values |= (roles[n] == colour ? 1U : 0U) << (kFirstRole + n);
  return values;
}

/// The commonest colour but `ground`, or that if there is no other.
inline Colour main_ink(Census census, Colour ground) {
  if (ground != kClear) census.counts[ground] = 0;
  const Colour ink = census.commonest();
  return ink == kClear ? ground : ink;
}

/// 0 for the first position, 2 for the last, and 1 between.
constexpr int third_of(int position, int side) {
  return position == 0 ? 0 : position == side - 1 ? 2 : 1;
}

/// The turns with none first, as recipes number them.
constexpr int recipe_turn(int number) { return (number + kNoTurn) & 7; }

}  // namespace arcbatt::ops

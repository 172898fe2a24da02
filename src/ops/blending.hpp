#pragma once

// What `blend` reads from two layers, for the rules that fit its recipe.

#include <cstdint>

#include "ops/recipes.hpp"

namespace arcbatt::ops {

enum class BlendKey : std::uint8_t { kChange, kOldInk, kNewColour, kOldColour, kEnd };
/// Every key is less than this.
constexpr int kBlendKeys = 40;

/// Calls `visit(cell, key, roles)` for layers of one shape, while it returns true.
template <class Visit>
bool each_blend(const Grid& layer, const Grid& old, BlendKey key, Visit visit) {
  const Census census(old);
  const Colour ground = census.commonest();
  Roles roles{};
  roles.fill(kClear);
  roles[2] = ground;
  roles[3] = main_ink(census, ground);
  roles[4] = census.rarest();
  for (std::size_t n = 0; n < layer.cells.size(); ++n) {
    roles[0] = layer.cells[n];
    roles[1] = old.cells[n];
    const int change = roles[0] != roles[1] ? 1 : 0;
    const Colour colour = roles[key == BlendKey::kNewColour ? 0 : 1];
    const int row = key == BlendKey::kChange ? 2 * change + int{roles[0] != ground}
                    : key == BlendKey::kOldInk
                        ? int{roles[1] != ground}
                        : 20 * change + (colour == kClear ? kColours : colour);
    if (!visit(n, row, roles)) return false;
  }
  return true;
}

inline Grid blend(const Grid& layer, const Grid& old, BlendKey key, const Numbers& recipe) {
  if (!same_shape(layer, old)) return {};
  Grid result = layer;
  each_blend(layer, old, key, [&](std::size_t cell, int row, const Roles& roles) {
    result.cells[cell] = colour_from_recipe(recipe_for(recipe, row), 0, roles);
    return true;
  });
  return result;
}

}  // namespace arcbatt::ops

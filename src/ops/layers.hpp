#pragma once

#include "ops/picture.hpp"

// The help for each is in `layers_family`.

namespace arcbatt::ops {

Grid only(const Grid& layer, Colour colour);
Grid without(const Grid& layer, Colour colour);
Grid foreground(const Grid& layer);
Grid tint(const Grid& layer, Colour colour);
Grid negative(const Grid& layer);
Grid overlay(const Grid& base, const Grid& layer);
Grid within(const Grid& layer, const Grid& mask);
Grid outside(const Grid& layer, const Grid& mask);
Grid flatten(const Grid& layer, Colour colour);

}  // namespace arcbatt::ops

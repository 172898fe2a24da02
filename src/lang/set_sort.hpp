#pragma once

#include <span>

#include "lang/value.hpp"

namespace arcbatt::lang {

/// Puts `items` in the language's order without repeats, and returns those that are left.
std::span<Value> sort_members(std::span<Value> items);

}  // namespace arcbatt::lang

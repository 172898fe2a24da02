#pragma once

#include <compare>
#include <optional>

#include "lang/value.hpp"

namespace arcbatt::lang {

/// The language's total order, in which sets iterate. See docs/language.md.
std::strong_ordering compare(Value a, Value b);

bool equal(Value a, Value b);

struct Ascending {
  bool operator()(Value a, Value b) const { return std::is_lt(compare(a, b)); }
};

/// Whether `container` holds `item`.
bool contains(Value container, Value item);

/// Python's `a < b`, or nothing where that raises.
std::optional<bool> python_less(Value a, Value b);

}  // namespace arcbatt::lang

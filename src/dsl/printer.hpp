#pragma once

#include <string>

#include "dsl/value.hpp"

namespace arcbatt::dsl {

/// `value` as an expression of the language, spaced as Python would print it.
std::string to_string(Value value);

}  // namespace arcbatt::dsl

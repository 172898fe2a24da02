#pragma once

#include <string>

#include "lang/value.hpp"

namespace arcbatt::lang {

/// `value` as an expression of the language, spaced as Python would print it.
std::string to_string(Value value);

}  // namespace arcbatt::lang

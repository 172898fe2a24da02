#pragma once

#include <string_view>

#include "dsl/syntax.hpp"

namespace arcbatt::dsl {

/// Never throws: a bad function carries its error, and does not disturb the others.
File parse_file(std::string_view text);

/// Throws `SourceError`.
Expression parse_expression(std::string_view text);

}  // namespace arcbatt::dsl

#pragma once

#include <functional>
#include <string_view>

#include "lang/syntax.hpp"

namespace arcbatt::lang {

/// Never throws: a bad function carries its error, and does not disturb the others.
File parse_file(std::string_view text);

// These two read a file as `parse_file` does, without holding all its functions at once, which
// would be most of a large battery's memory.
Outline parse_outline(std::string_view text);
void for_each_function(std::string_view text, const std::function<void(const Function&)>& visit);

/// Throws `SourceError`.
Expression parse_expression(std::string_view text);

/// The function `solve` that returns an expression in `I`, which may be in a Markdown fence.
Function function_of_expression(std::string_view text);

}  // namespace arcbatt::lang

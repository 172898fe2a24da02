#pragma once

#include <string>

#include "lang/syntax.hpp"

namespace arcbatt::search {

/// `function` of `file` as a function named `solve` that needs nothing else: the file-level names
/// that it uses become its first assignments. A comment gives the name that it had.
std::string standalone_source(const lang::File& file, const lang::Function& function);

/// The same without the comment, the docstring and unused assignments.
std::string bare_source(const lang::File& file, const lang::Function& function);

}  // namespace arcbatt::search

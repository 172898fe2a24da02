#pragma once

#include "cli/viewing.hpp"
#include "report/drawing.hpp"

namespace arcbatt::cli {

/// With a file of answers that stands among the tasks moved to `answers`.
ShowArguments with_answers_apart(ShowArguments arguments);
void show_answers(const ShowArguments& arguments);

/// Standard output. `columns` is 0 for its own width.
report::Terminal terminal_for(ShowArguments::Colour colour, std::size_t columns);

}  // namespace arcbatt::cli

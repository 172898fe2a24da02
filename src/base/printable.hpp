#pragma once

#include <string>
#include <string_view>

namespace arcbatt {

/// `text` with nothing that a terminal would obey. Control characters, those that reorder a line,
/// and bytes that are not UTF-8 are written as `\x1b` or `\u202e`. `kept` are let through. JSON
/// stays JSON, as it has no character that takes the first form.
std::string printable(std::string_view text, std::string_view kept = {});

}  // namespace arcbatt

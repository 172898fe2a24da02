#pragma once

#include <string>
#include <string_view>

#include "engine/battery.hpp"

namespace arcbatt::cli {

/// To standard output, at once. Throws if it cannot be written.
void print(std::string_view text);

// These go to standard error.
void say_error(const std::string& message);
void warn(const std::string& message);
void warn_of_rejections(const engine::Battery& battery);

}  // namespace arcbatt::cli

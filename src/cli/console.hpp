#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "arc/task.hpp"
#include "engine/battery.hpp"

namespace arcbatt::cli {

/// To standard output, at once, with nothing that a terminal would obey. Throws if it cannot be
/// written.
void print(std::string_view text);
/// As it is, so its maker must have escaped whatever it quotes.
void print_styled(std::string_view text);
/// A line for each path that is not empty.
void say_written(const std::vector<std::string>& paths);

// These go to standard error, with nothing in them that a terminal would obey.
void say_error(const std::string& message);
void warn(const std::string& message);
void warn_of_rejections(const engine::Battery& battery);
void warn_of_unsearchable(const std::vector<arc::Task>& tasks);

}  // namespace arcbatt::cli

#include "cli/console.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <system_error>

#include "base/printable.hpp"
#include "base/text.hpp"
#include "ops/picture.hpp"

namespace arcbatt::cli {

void print(std::string_view text) { print_styled(printable(text, "\n\t")); }

void print_styled(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw std::system_error(errno, std::generic_category(), "standard output");
  }
}

void say_written(const std::vector<std::string>& paths) {
  for (const std::string& path : paths) {
    if (!path.empty()) print("Wrote    " + path + "\n");
  }
}

void say_error(const std::string& message) {
  std::fprintf(stderr, "arcbatt: error: %s\n", printable(message, "\n").c_str());
}

void warn(const std::string& message) {
  std::fprintf(stderr, "arcbatt: warning: %s\n", printable(message, "\n").c_str());
}

void warn_of_rejections(const engine::Battery& battery) {
  for (const engine::Rejection& rejection : battery.rejections()) {
    warn(rejection.message +
         (rejection.name.empty() ? "" : " (" + rejection.name + " is left out)"));
  }
}

void warn_of_unsearchable(const std::vector<arc::Task>& tasks) {
  const auto is_large = [](const arc::Grid& grid) {
    return !ops::is_allowed_shape(grid.height, grid.width);
  };
  const auto has_large = [&](const arc::Task& task) {
    return std::ranges::any_of(task.test_inputs, is_large) ||
           std::ranges::any_of(task.demos, is_large, &arc::Pair::input) ||
           std::ranges::any_of(task.demos, is_large, &arc::Pair::output);
  };
  const auto first = std::ranges::find_if(tasks, has_large);
  if (first == tasks.end()) return;
  const auto others = std::count_if(first + 1, tasks.end(), has_large);
  warn("task " + first->id + (others == 0 ? "" : " and " + count_of(others, "other")) +
       ": a grid is over the search's limit of " + std::to_string(ops::kLongestSide) +
       " a side, so only the battery is tried");
}

}  // namespace arcbatt::cli

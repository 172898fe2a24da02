#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "arc/task.hpp"
#include "lang/language.hpp"
#include "lang/value.hpp"

// Programs for people. A `source` is one function that needs nothing else from its file. One that
// is more than assignments, helper functions and a `return` is left as it is, and has no steps.
namespace arcbatt::explain {

/// The program, simplified, with its values and numbers named and a comment on each step. It has
/// been run, and gives what `source` gives on each of the task's grids. If it fits the demos, it
/// loses the steps that change none of those results.
std::string readable(const std::string& source, const arc::Task& task);

/// One line of a program.
struct Step {
  std::string name;  ///< What it assigns or defines, or empty for a `return`.
  std::string code;  ///< The right side, on one line.
  std::string sentence;
  int depth = 0;  ///< How many helper functions it lies in.
};

struct Explanation {
  std::string summary;  ///< What the program's writer said of it, if anything.
  std::vector<Step> steps;

  /// The summary, and then each step's.
  [[nodiscard]] std::vector<std::string> sentences() const;
};

Explanation explanation_of(const std::string& source);

/// It gets a position among the explanation's steps. The value lasts only for the call.
using VisitStep = std::function<void(std::size_t step, lang::Value value, lang::Language language)>;

/// Visits each step that has a value on `input`. A helper function shows one of its calls, with the
/// argument as the value of its own line. Other functions, and helpers within helpers, have none.
void trace(const std::string& source, std::span<const arc::Pair> demos, const arc::Grid& input,
           const VisitStep& visit);

}  // namespace arcbatt::explain

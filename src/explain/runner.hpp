#pragma once

#include <deque>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "arc/task.hpp"
#include "lang/loader.hpp"
#include "lang/solver_runner.hpp"

namespace arcbatt::explain {

/// Runs texts on some grids. They share a graph, so a variant of a program costs only what differs.
class Runner {
 public:
  /// The grids must outlive it.
  Runner(std::span<const arc::Pair> demos, std::span<const arc::Grid> inputs);

  /// Of one function, as in a file of found programs: its sets ascend unless it says otherwise.
  /// Nothing if it is outside the language.
  std::optional<std::uint32_t> load(std::string_view source);
  /// As if it were pasted into anybody's file.
  std::optional<std::uint32_t> load_alone(std::string source);
  /// The value lasts until the next run on that input.
  lang::Result run(std::uint32_t program, std::size_t input) {
    return runners_[input].run(program);
  }

  [[nodiscard]] std::size_t inputs() const { return runners_.size(); }
  [[nodiscard]] lang::Language language(std::uint32_t program) const {
    return module_.program(program).language;
  }

 private:
  std::deque<std::string> texts_;
  lang::Module module_;
  lang::Loader loader_{module_};
  std::deque<lang::SolverRunner> runners_;
};

}  // namespace arcbatt::explain

#pragma once

#include <deque>
#include <optional>
#include <span>
#include <string_view>

#include "arc/task.hpp"
#include "lang/interpreter.hpp"
#include "lang/module.hpp"

namespace arcbatt::explain {

/// Runs texts on some grids. They share a graph, so a variant of a program costs only what differs.
class Runner {
 public:
  /// The grids must outlive it.
  Runner(std::span<const arc::Pair> demos, std::span<const arc::Grid> inputs);

  /// Nothing if it is outside the language.
  std::optional<std::uint32_t> load(std::string_view source);
  /// The value lasts until the next run on that input.
  lang::Result run(std::uint32_t program, std::size_t input) {
    return interpreters_[input].run(module_.program(program));
  }

  [[nodiscard]] std::size_t inputs() const { return interpreters_.size(); }
  [[nodiscard]] lang::Language language(std::uint32_t program) const {
    return module_.program(program).language;
  }

 private:
  lang::Module module_;
  std::deque<lang::Interpreter> interpreters_;
};

}  // namespace arcbatt::explain

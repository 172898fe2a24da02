#pragma once

#include <memory>
#include <span>
#include <unordered_map>

#include "lang/interpreter.hpp"
#include "lang/module.hpp"
#include "lang/overlaps.hpp"
#include "lang/python/runner.hpp"

namespace arcbatt::lang {

/// Runs any program that a `Loader` has added. A straight-line one runs in the interpreter, and
/// again as ordinary Python where the order of a set could change its result.
class SolverRunner {
 public:
  SolverRunner(const Module& module, const Limits& budget)
      : module_(module), interpreter_(module.graph(), budget), scripts_(budget) {}

  /// The grids must outlive their use.
  void set_input(const arc::Grid& input, std::span<const arc::Pair> demos);
  /// The result is Python's in all that `purpose` reads.
  Result run(std::uint32_t position, Purpose purpose = {});
  /// For a straight-line program that is known to stop in doubt.
  Result run_as_python(std::uint32_t position);

  Interpreter& interpreter() { return interpreter_; }
  [[nodiscard]] const Interpreter& interpreter() const { return interpreter_; }
  python::Runner& scripts() { return scripts_; }

 private:
  const Module& module_;
  Interpreter interpreter_;
  python::Runner scripts_;
  const arc::Grid* input_ = nullptr;
  std::span<const arc::Pair> demos_;
  /// Of straight-line programs, by position. Null for text that Python would not take.
  std::unordered_map<std::uint32_t, std::shared_ptr<const python::Script>> compiled_;
};

}  // namespace arcbatt::lang

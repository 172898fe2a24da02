#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "lang/interpreter.hpp"
#include "lang/module.hpp"
#include "lang/parser.hpp"
#include "lang/printer.hpp"

namespace arcbatt::lang {

/// The functions of a solver file, compiled into one module.
struct Solvers {
  explicit Solvers(std::string_view text) {
    const File file = parse_file(text);
    const FileScope scope = scope_of(file);
    errors = file.errors;
    for (const Function& function : file.functions) {
      try {
        if (!function.error.empty()) {
          errors.push_back(function.error);
        } else {
          count = module.add(function, scope) + 1;
        }
      } catch (const SourceError& error) {
        errors.emplace_back(error.what());
      }
    }
  }

  Module module;
  std::uint32_t count = 0;
  std::vector<std::string> errors;
};

inline const arc::Grid kSampleInput{2, 2, {1, 2, 3, 4}};

/// The value, or "line: primitive: reason".
inline std::string describe(const Result& result) {
  if (!result.failure) return to_string(result.value);
  return std::to_string(result.failure.line) + ": " +
         std::string(primitives()[result.failure.primitive].name) + ": " +
         std::string(reason_text(result.failure.reason));
}

/// A file's first error, or else what its first solver makes of the sample input.
inline std::string outcome(std::string_view text, const Limits& budget = {}) {
  const Solvers solvers(text);
  if (!solvers.errors.empty()) return solvers.errors.front();
  if (solvers.count == 0) return "no solver";
  Interpreter interpreter(solvers.module.graph(), budget);
  interpreter.set_input(kSampleInput, {});
  return describe(interpreter.run(solvers.module.program(0)));
}

inline std::string returning(std::string_view expression) {
  return "def solve(I):\n    return " + std::string(expression) + "\n";
}

}  // namespace arcbatt::lang

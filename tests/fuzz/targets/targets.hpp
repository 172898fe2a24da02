#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

// What the fuzzers run. Each takes any bytes, and throws only if the product breaks a promise.
namespace arcbatt::fuzz {

/// Loads the bytes as a solver file, and as an expression.
void parser(std::string_view bytes);
/// Runs the solvers in the bytes.
void interpreter(std::string_view bytes);
/// Reads the bytes as a journal, both as they are and with their checksums mended, and writes the
/// job's output files.
void journal(std::string_view bytes);
/// Reads the bytes as a file of tasks, of answers and of programs, and again when they are gzipped.
void files(std::string_view bytes);

inline void require(bool holds, std::string_view promise) {
  if (!holds) throw std::logic_error("broken promise: " + std::string(promise));
}

}  // namespace arcbatt::fuzz

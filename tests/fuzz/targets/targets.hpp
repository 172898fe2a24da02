#pragma once

#include <algorithm>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>

// What the fuzzers run. Each takes any bytes, and throws only if the product breaks a promise.
namespace arcbatt::fuzz {

/// Loads the bytes as a solver file, and as an expression.
void parser(std::string_view bytes);
/// Runs the solvers in the bytes.
void interpreter(std::string_view bytes);
/// Loads the bytes as ordinary Python, and runs their solvers.
void python(std::string_view bytes);
/// Reads the bytes as a journal, both as they are and with their checksums mended, and writes the
/// job's output files.
void journal(std::string_view bytes);
/// Reads the bytes as a file of tasks, of answers and of programs, and again when they are gzipped.
void files(std::string_view bytes);

inline void require(bool holds, std::string_view promise) {
  if (!holds) throw std::logic_error("broken promise: " + std::string(promise));
}

inline void check_message(const std::string& message, std::string_view text) {
  std::size_t line = 0;
  std::size_t column = 0;
  char after_line = 0;
  char after_column = 0;
  char cause = 0;
  std::istringstream words(message);
  words >> line >> after_line >> column >> after_column >> cause;
  require(words && after_line == ':' && after_column == ':', "a message is line:column: cause");
  const std::size_t breaks = std::ranges::count(text, '\n') + std::ranges::count(text, '\r');
  require(line >= 1 && line <= breaks + 1 && column >= 1 && column <= text.size() + 1,
          "a message's place is in the text");
}

}  // namespace arcbatt::fuzz

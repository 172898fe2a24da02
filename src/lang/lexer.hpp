#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

namespace arcbatt::lang {

enum class TokenKind : std::uint8_t { kName, kNumber, kString, kOpenString, kSymbol, kEnd };

/// A token of solver text, which it points into.
struct Token {
  TokenKind kind = TokenKind::kEnd;
  bool starts_line = false;  ///< It begins a logical line: brackets and backslashes join lines.
  std::uint32_t line = 0;
  std::uint32_t indent = 0;  ///< Bytes before it on its line.
  std::string_view text;

  [[nodiscard]] bool is(std::string_view word) const { return text == word; }
  /// In characters, from 1.
  [[nodiscard]] std::uint32_t column() const;
};

/// Python's tokens, without comments and line ends; the last is `kEnd`. Any text has tokens:
/// finding fault is the parser's job.
std::vector<Token> tokenize(std::string_view text);

/// Visits the tokens of each top-level statement. The token after them can be read too.
void for_each_statement(std::string_view text,
                        const std::function<void(std::span<const Token>)>& visit);

}  // namespace arcbatt::lang

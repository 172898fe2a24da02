#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "lang/lexer.hpp"

// What both parsers, and both compilers, ask of tokens. Any of them may throw `SourceError`.

namespace arcbatt::lang {

bool is_keyword(const Token& token);
/// For a message.
std::string quoted(const Token& token);
std::int64_t parse_integer(const Token& token, bool negative);
/// Of one function, or one statement outside the functions.
void require_few_tokens(std::span<const Token> tokens);
/// The message for an unknown name, with the nearest among the primitives and `locals`.
std::string not_defined(std::string_view name, std::span<const std::string_view> locals);

}  // namespace arcbatt::lang

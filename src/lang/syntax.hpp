#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "lang/lexer.hpp"
#include "lang/value.hpp"

// Solver text as a tree. It points into that text.

namespace arcbatt::lang {

/// Text that is outside the language. The message is "line:column: cause".
class SourceError : public std::runtime_error {
 public:
  SourceError(const Token& place, const std::string& cause)
      : std::runtime_error(std::to_string(place.line) + ":" + std::to_string(place.column()) +
                           ": " + cause) {}
};

/// A piece of source text, for a message.
inline std::string backquoted(std::string_view text) {
  return std::string("`").append(text.substr(0, 120)).append("`");
}

struct Expression {
  enum class Form : std::uint8_t { kName, kLiteral, kTuple, kSet, kCall };

  Form form = Form::kLiteral;
  Token token;  ///< Where it starts; for a name, the name.
  Value literal;
  std::string_view keyword;       ///< Of an argument that is passed by name.
  std::vector<Expression> parts;  ///< The items, or the callee and then the arguments.
};

/// `from dsl import a as b` is the assignment `b = a`.
struct Assignment {
  enum class Origin : std::uint8_t { kStatement, kDslImport, kOtherImport, kUnreadImport };

  std::string_view name;
  Expression value;  ///< Of the last two, only the place.
  Origin origin = Origin::kStatement;
};

/// The names that are imported without `as`, and each `*`.
using Imports = std::vector<Token>;

struct Parameter {
  std::string_view name;
  std::string_view annotation;
  std::optional<Expression> fallback;
};

struct Function {
  Token name;
  std::vector<Parameter> parameters;
  std::string_view annotation;
  std::string_view docstring;
  std::vector<Assignment> assignments;
  Imports imports;
  Expression result;
  std::string_view source;
  std::string error;  ///< If it is not empty, only the name and the source can be relied on.
};

struct File {
  std::vector<Function> functions;
  std::vector<Assignment> globals;
  std::vector<std::string> errors;  ///< Of text outside the functions.
  Imports imports;
};

/// A file without its functions' bodies.
struct Outline {
  std::vector<std::string_view> functions;
  std::vector<Assignment> globals;
  std::vector<std::string> errors;
  Imports imports;
};

}  // namespace arcbatt::lang

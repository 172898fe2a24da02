#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "lang/lexer.hpp"
#include "lang/python/runtime/value.hpp"

namespace arcbatt::lang::python {

/// The comments give a node's parts. One that is left out is `kAbsent`.
enum class Form : std::uint8_t {
  kAbsent,
  kName,
  kConstant,
  kString,
  kFormat,  ///< Strings and fields.
  kField,   ///< A value and its specification. `variant`: it is shown by `repr`.
  kTuple,
  kList,
  kSet,
  kDict,  ///< Entries and double stars.
  kEntry,
  kStar,
  kDoubleStar,
  kKeyword,  ///< A value. The token is its name.
  kUnary,    ///< `variant` is the `Sign`.
  kBinary,   ///< `variant` is the `Operator`.
  kAnd,
  kOr,
  kCompare,    ///< A value and relations.
  kRelation,   ///< The right-hand value. `variant` is the `Relation`.
  kChoice,     ///< The condition and two values.
  kCall,       ///< The function and the arguments.
  kAttribute,  ///< A value and a name.
  kIndex,
  kSlice,
  kComprehension,  ///< The item, then `kFor` and conditions. `variant` is the container's `Form`.
  kGenerator,      ///< Likewise.
  kWalrus,
  kYield,      ///< `variant`: it is `yield from`.
  kFunction,   ///< Parameters and the body. The token is the name.
  kParameter,  ///< The default. `variant` is the `Passing`.

  kBlock,
  kAssign,  ///< Targets, and last the value.
  kUpdate,  ///< A target and a value. `variant` is the `Operator`.
  kDef,     ///< The function and its decorators.
  kReturn,
  kIf,     ///< Conditions and their blocks, and last the block of `else`.
  kWhile,  ///< The condition, the block and that of `else`.
  kFor,    ///< The target, the iterable and, in a statement, the block and that of `else`.
  kBreak,
  kContinue,
  kAssert,
  kRaise,
  kDelete,
  kTry,      ///< The blocks of `try`, `else` and `finally`, and the handlers.
  kHandler,  ///< The classes, the name and the block.
  kMatch,    ///< The subject and the cases.
  kCase,     ///< The pattern, the guard and the block.
  kGlobal,
  kNonlocal,
  kImport,  ///< The token is the name that it binds, or `*`. `variant`: it has a `from`.
};

enum class Passing : std::uint8_t { kPositional, kKeyword, kRest, kKeywords };

/// An expression or a statement. It points into the source's text.
struct Tree {
  Form form = Form::kAbsent;
  Token token{};  ///< Where it starts.
  std::vector<Tree> parts{};
  std::uint8_t variant = 0;
  Value value{};
  std::string text{};  ///< Of a string; or an import's dotted path, with its name.

  [[nodiscard]] bool is(Form wanted) const { return form == wanted; }
  [[nodiscard]] bool is_absent() const { return is(Form::kAbsent); }
  const Tree& operator[](std::size_t n) const { return parts[n]; }
  [[nodiscard]] std::span<const Tree> after(std::size_t n) const {
    return std::span(parts).subspan(n);
  }
};

// Each throws `SourceError`. The last of `tokens` is the end.

/// A block of statements.
Tree parse_statements(std::span<const Token> tokens);
Tree parse_lone_expression(std::span<const Token> tokens);

}  // namespace arcbatt::lang::python

#pragma once

// Whole solvers as terms: to and from text, and the ways to look into them and change them.

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lang/language.hpp"
#include "search/term.hpp"

namespace arcbatt::search::evolution {

/// A straight-line solver. An expression that reads `S` and not `I` is a *fact*: a leaf that prints
/// as that expression, and that variation never looks into.
struct Program {
  Term term;
  lang::Language language = lang::Language::kArcDsl;
};

/// The first function of `source`, unless it has an error, needs more of its file or is huge.
std::optional<Program> read_program(std::string_view source);
/// An expression that may read `S`, and the holes `_0` to `_9`.
Term read_production(std::string_view expression);
/// As a function named `solve`.
std::string source_of(const Program& program);

bool is_fact(const Term& term);
/// Its distinct facts.
std::vector<Term> facts_of(const Term& term);
/// Its distinct calls, each after those that it reads.
std::vector<Term> calls_of(const Term& term);
std::uint32_t count_calls(const Term& term);
/// The primitive that a leaf names, or 0.
inline lang::PrimitiveId primitive_of(const Term& leaf) {
  return leaf.value().is_function() ? leaf.value().primitive_id() : 0;
}
/// The number or the pair that a constant is, or else None.
lang::Value literal_value(const Term& term);

Term with_part(const Term& whole, std::size_t position, const Term& part);
/// Gives the term to put at a position among the parts of a call or a tuple, if another is due.
using Rewrite = std::function<std::optional<Term>(const Term& whole, std::size_t position)>;
/// It does not look into what it puts in.
Term rewritten(const Term& term, const Rewrite& rewrite);
Term replaced(const Term& term, const Term& from, const Term& to);

/// A term as another process can read it back, with the same key: each node after its parts.
struct FlatNode {
  std::string leaf;  ///< Empty for a call or a tuple.
  bool is_call = false;
  std::vector<std::uint32_t> parts;
};
std::vector<FlatNode> flattened(const Term& term);
/// Nothing unless `flattened` could have given them.
std::optional<Term> unflattened(std::span<const FlatNode> nodes);

}  // namespace arcbatt::search::evolution

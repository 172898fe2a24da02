#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lang/primitives.hpp"
#include "lang/term.hpp"

namespace arcbatt::explain {

using lang::Term;

/// A straight-line program as one term, with names for the parts that have a line of their own.
/// Its parameters but `I` are symbols, and a helper function is a call of the symbol `def` with a
/// tuple of its parameters and its result.
struct Listing {
  std::string name;
  std::vector<std::string> parameters;
  std::string heading;            ///< The comments and the docstring before its first line of code.
  bool has_python_order = false;  ///< Its sets do not ascend.
  Term result;
  std::map<std::uint64_t, std::string> names;  ///< By the term's key.

  /// Null if it has none.
  [[nodiscard]] const std::string* name_of(const Term& term) const;
  [[nodiscard]] Term input() const { return Term::symbol(parameters[parameters.size() > 1]); }
  /// The named terms that `whole` is made of, outside its helpers, in the order in which to write
  /// them: the helpers first. `whole` itself is not among them.
  [[nodiscard]] std::vector<Term> lines_of(const Term& whole) const;
  /// Gives `term` a name like `wanted` that no other has.
  void add_name(const Term& term, const std::string& wanted);
  /// From the leaves up, puts `change(part)` in the place of each part. Names move with them.
  void rewrite(const std::function<Term(const Term&)>& change);
};

/// Nothing if the source is anything but assignments, helper functions and a `return`.
std::optional<Listing> read_listing(std::string_view source);

/// Of any function, without its quotes. Empty if it has none.
std::string_view docstring_of(std::string_view source);

/// As `x12` and `O`, which say nothing.
bool is_made_up(std::string_view name);

inline bool is_leaf(const Term& term) { return term.form() <= Term::Form::kConstant; }
bool is_call_of(const Term& term, std::string_view name);
inline bool is_helper(const Term& term) { return is_call_of(term, "def"); }
/// Null unless it is the name of one.
const lang::Primitive* primitive_of(const Term& term);
/// A term of the same form.
Term with_parts(const Term& term, std::vector<Term> parts);
/// Each different part once, and each before what holds it. `whole` is the last.
std::vector<Term> parts_of(const Term& whole);

}  // namespace arcbatt::explain

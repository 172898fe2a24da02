#pragma once

#include <string_view>

#include "search/notebook.hpp"

namespace arcbatt::search {

/// What a deduction works with. It reads parameters and tables from the demos, and proposes
/// programs that hold them as literals.
struct Deduction {
  const Problem& problem;
  Notebook& notebook;
  Meter& meter;
  std::string_view name;

  /// Returns whether `term` fits. One that comes near may be finished by another stage.
  bool propose(const Term& term, double bits) const {
    return notebook.propose(term, bits, Stage::kRules, meter, name);
  }
};

// Each is defined in the file of its name.
#define RULE(name, share) void deduce_##name(const Deduction& deduction);
#include "search/rules/rules.def"
#undef RULE

/// Runs every deduction, sharing the meter among them.
void deduce_rules(Notebook& notebook, Meter& meter);

}  // namespace arcbatt::search

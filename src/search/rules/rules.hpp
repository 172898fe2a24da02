#pragma once

#include <string_view>

#include "search/candidate_sink.hpp"

namespace arcbatt::search {

/// What a rule is given. A rule reads parameters and tables from the demos, and proposes
/// programs that hold them as literals.
struct RuleContext {
  const Problem& problem;
  CandidateSink& sink;
  Budget& budget;
  std::string_view name;

  /// Returns whether `term` fits. One that comes near may be finished by another stage.
  bool propose(const Term& term, double bits) const {
    return sink.propose(term, bits, Stage::kRules, budget, name);
  }
};

// Each is listed in rules.def, and defined in the file of its name.
#define RULE(name, share) void deduce_##name(const RuleContext& context);
#include "search/rules/rules.def"
#undef RULE

/// Runs every rule, sharing the budget among them.
void deduce_rules(CandidateSink& sink, Budget& budget);

}  // namespace arcbatt::search

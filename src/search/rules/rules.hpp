#pragma once

#include <optional>

#include "search/candidate_sink.hpp"
#include "search/guide/guide.hpp"

namespace arcbatt::search {

/// What a rule is given. A rule reads parameters and tables from the demos, and proposes
/// programs that hold them as literals.
struct RuleContext {
  const Problem& problem;
  CandidateSink& sink;
  Budget& budget;
  Finder rule;

  /// Returns whether `term` fits. One that comes near may be finished by another stage.
  bool propose(const Term& term, double bits) const {
    return sink.propose(term, bits, rule, budget);
  }
};

// Each is listed in rules.def, and defined in the file of its name.
#define RULE(name, share) void deduce_##name(const RuleContext& context);
#include "search/rules/rules.def"
#undef RULE

/// Runs every rule, sharing the budget among them.
void deduce_rules(CandidateSink& sink, const std::optional<Advice>& advice, Budget& budget);

}  // namespace arcbatt::search

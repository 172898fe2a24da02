#include "search/rules/rules.hpp"

namespace arcbatt::search {

void deduce_rules(CandidateSink& sink, Budget& budget) {
  const auto run = [&](void (*deduce)(const RuleContext&), std::string_view name, double fraction) {
    Budget share = budget.share(fraction);
    if (!share.is_spent()) deduce({sink.problem(), sink, share, name});
  };
#define RULE(name, share) run(deduce_##name, #name, share);
#include "search/rules/rules.def"
#undef RULE
}

}  // namespace arcbatt::search

#include "search/rules/rules.hpp"

#include <cmath>

namespace arcbatt::search {

void deduce_rules(CandidateSink& sink, const std::optional<Advice>& advice, Budget& budget) {
  const auto weight = [&](int rule) {
    return std::sqrt(advice->chance(static_cast<Finder>(rule)));
  };
  const auto run = [&](void (*deduce)(const RuleContext&), Finder rule, double fraction) {
    if (advice) {
      double later = 0;
      for (int n = static_cast<int>(rule); n < static_cast<int>(Finder::enumeration); ++n)
        later += weight(n);
      fraction = weight(static_cast<int>(rule)) / later;
    }
    Budget share = budget.share(fraction);
    if (!share.is_spent()) deduce({sink.problem(), sink, share, rule});
  };
#define RULE(name, share) run(deduce_##name, Finder::name, share);
#include "search/rules/rules.def"
#undef RULE
}

}  // namespace arcbatt::search

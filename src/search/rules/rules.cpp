#include "search/rules/rules.hpp"

namespace arcbatt::search {

void deduce_rules(Notebook& notebook, Meter& meter) {
  const auto run = [&](void (*deduce)(const Deduction&), std::string_view name, double fraction) {
    Meter share = meter.share(fraction);
    if (!share.is_spent()) deduce({notebook.problem(), notebook, share, name});
  };
#define RULE(name, share) run(deduce_##name, #name, share);
#include "search/rules/rules.def"
#undef RULE
}

}  // namespace arcbatt::search

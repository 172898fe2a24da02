// Objects that are recoloured, removed, remade, moved or copied according to their traits. The
// program is a short decision list of clauses.

#include <tuple>
#include <utility>

#include "search/objects/clauses.hpp"
#include "search/objects/readings.hpp"
#include "search/rules/rules.hpp"
#include "search/traits.hpp"

namespace arcbatt::search {
namespace {

using objects::Action;
using objects::Actions;
using objects::Clause;
using objects::Goal;
using objects::ObjectTable;
using objects::Plan;
using Paint = Clause::Paint;

constexpr double kStartBits = 9;
constexpr double kLongestPlan = 110;

Term painting_of(const Goal& goal, const Clause& clause, const Term& chosen) {
  const Action& action = *clause.action;
  const ObjectTable& table = *action.table;
  Term drawing = action.drawing(chosen, false);
  if (clause.paint == Paint::kOwn) return drawing;
  if (clause.paint == Paint::kColour) return Term::call("tint", {drawing, clause.colour});
  if (clause.paint == Paint::kBackground) return goal.erasing(drawing);
  Term ink = clause.paint == Paint::kInk
                 ? table.ink_term(*clause.column)
                 : Term::call("colour_by", {table.layer(), table.reading(),
                                            trait_term(usual_traits()[clause.column->trait].trait),
                                            clause.table});
  if (action.form == Action::Form::kWithin) return Term::call("within", {ink, drawing});
  if (clause.choice.first.is_some()) ink = Term::call("within", {ink, chosen});
  return action.drawing(ink, true);
}

Term term_for(const Goal& goal, const Clause& clause) {
  const Action& action = *clause.action;
  const Term chosen = action.table->term_for(clause.choice);
  Term painting = painting_of(goal, clause, chosen);
  if (action.part == nullptr) return painting;
  return Term::call(
      "within", {painting, term(action.part, {action.drawing(chosen, false), action.part_colour})});
}

Term term_for(const Goal& goal, const Plan& plan) {
  Term result;
  for (auto clause = plan.rules.rbegin(); clause != plan.rules.rend(); ++clause) {
    result = Term::call("overlay", {result, term_for(goal, *clause)});
  }
  return plan.base == 0 ? result : term("overlay(I, within(_0, _1))", {result, goal.exposed});
}

learn::Bits cells_of(const Goal& goal, const Clause& clause) {
  learn::Bits cells = learn::no_examples(goal.cells.size());
  const Action& action = *clause.action;
  for (int n = 0; n < std::ssize(action.ends); ++n) {
    if (!clause.drawing[n]) continue;
    for (int k = n == 0 ? 0 : action.ends[n - 1]; k < action.ends[n]; ++k)
      learn::insert(cells, action.marks[k].cell);
  }
  return cells;
}

/// The domain of a covering search whose rules are clauses.
struct ObjectCover {
  using Rule = Clause;

  const RuleContext& context;
  const Goal& goal;
  Actions actions{};
  double longest = 0;
  std::size_t breadth = 0;
  const ObjectTable* barred = nullptr;
  Seen proposed{};
  /// The shortest plan that fits: its bits, and the table of its first clause.
  double fit_bits = kLongestPlan;
  const ObjectTable* fit_table = nullptr;

  [[nodiscard]] std::vector<Plan> bare_plans() const {
    std::vector<Plan> plans = {
        {0, {}, learn::Bits(goal.changed.size(), ~std::uint64_t{0}), kStartBits}};
    if (goal.shield_bits == 0) return plans;
    plans.push_back({1, {}, learn::no_examples(goal.cells.size()), kStartBits + goal.shield_bits});
    for (int n = 0; n < std::ssize(goal.cells); ++n) {
      if (!goal.cells[n].is_shielded) learn::insert(plans[1].open, n);
    }
    return plans;
  }

  [[nodiscard]] double limit() const {
    constexpr double kRivalBits = 10;
    return std::min(fit_bits + kRivalBits, context.sink.bits_to_beat());
  }
  [[nodiscard]] double most_bits() const { return std::min(limit(), longest); }
  [[nodiscard]] double bits_to_go(const Plan& plan) const {
    return objects::bits_to_go(goal, goal.worth_of(plan.open));
  }

  std::vector<learn::Extension<Clause>> extensions(const Plan& plan, double room,
                                                   Budget& budget) const {
    const int left = goal.worth_of(plan.open);
    const double to_go = objects::bits_to_go(goal, left);
    std::vector<learn::Extension<Clause>> result;
    for (const Clause& clause :
         next_clauses(goal, plan, actions, barred, breadth, plan.bits + room, budget)) {
      // A clause that costs far more than it explains is a guess.
      if (clause.bits + objects::bits_to_go(goal, left - clause.gain) >= to_go + 8) continue;
      result.push_back({clause, cells_of(goal, clause), clause.bits});
      budget.spend(clause.action->marks.size() / 1000);
    }
    std::ranges::stable_sort(result, {}, &learn::Extension<Clause>::bits);
    return result;
  }

  void accept(const Plan& plan, Budget& /*budget*/) {
    // Plans that choose the same objects and colours have the same answers.
    std::uint64_t hash = plan.base;
    for (const Clause& clause : plan.rules) {
      std::uint64_t own =
          mix(mix(clause.action->origin, clause.colour), static_cast<int>(clause.paint));
      own = hash_of(clause.table.cells, hash_of(clause.drawing.words, own));
      hash += clause.column == nullptr ? own : hash_of(clause.column->values, own);
    }
    if (!proposed.improves(hash, plan.bits)) return;
    // What moves in the test may cross the place that another has left, so erasing goes beneath.
    Plan tidy = plan;
    const auto is_kept = [](const Clause& clause) { return clause.paint != Paint::kBackground; };
    std::stable_partition(tidy.rules.begin(), tidy.rules.end(), is_kept);
    const bool fits =
        propose(tidy) || (!std::ranges::is_partitioned(plan.rules, is_kept) && propose(plan));
    if (!fits || plan.bits >= fit_bits) return;
    fit_bits = plan.bits;
    fit_table = tidy.rules.front().action->table;
  }

  [[nodiscard]] bool propose(const Plan& plan) const {
    return context.propose(term_for(goal, plan), plan.bits);
  }
};

}  // namespace

void deduce_object_rules(const RuleContext& context) {
  if (!context.problem.keeps_shape()) return;
  const Goal goal(context.problem);
  if (goal.total == 0) return;
  Budget& budget = context.budget;
  objects::Readings readings(context.problem, goal, budget);
  ObjectCover cover{context, goal};
  learn::CoverSearch search(cover);
  const std::vector<Plan> starts = cover.bare_plans();
  std::vector<double> depths;
  // Each pass tries rarer readings, traits and actions, and longer plans, at about twice the cost.
  constexpr int kPasses = 11;
  for (int pass = 0; pass < kPasses && !budget.is_spent(); ++pass) {
    const double depth = 6 + 2 * pass;
    if (pass > 0 && 16 + 2 * depth >= cover.limit()) break;
    std::deque<ObjectTable>& tables = readings.tables(depth);
    depths.resize(tables.size());
    Budget for_actions = budget.share(0.7);
    for (std::size_t n = 0; n < tables.size(); ++n) {
      add_actions(tables[n], goal, std::exchange(depths[n], tables[n].depth()), for_actions,
                  cover.actions);
    }
    cover.longest = std::min(65.0 + 10 * pass, kLongestPlan);
    cover.breadth = 15 + 5 * pass;
    search.run(starts, budget, 3 + pass);
    if (for_actions.is_spent()) break;
  }
  if (cover.fit_table != nullptr) {
    // Readings that agree on the demos often differ on the test, but crowd each other out.
    cover.barred = cover.fit_table;
    search.run(starts, budget, 3);
    return;
  }
  for (const Plan& miss : search.nearest()) {
    if (2 * goal.worth_of(miss.open) < goal.total) std::ignore = cover.propose(miss);
  }
}

}  // namespace arcbatt::search

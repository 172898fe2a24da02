// Objects that are recoloured, removed, remade, moved or copied according to their traits. The
// program is a short stack of clauses, found by a beam search on its length.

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
constexpr std::size_t kMostClauses = 8;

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
  for (auto clause = plan.clauses.rbegin(); clause != plan.clauses.rend(); ++clause) {
    result = Term::call("overlay", {result, term_for(goal, *clause)});
  }
  return plan.is_shielded ? term("overlay(I, within(_0, _1))", {result, goal.exposed}) : result;
}

Plan extended(const Goal& goal, Plan plan, const Clause& clause) {
  const Action& action = *clause.action;
  for (int n = 0; n < std::ssize(action.ends); ++n) {
    if (!clause.drawing[n]) continue;
    for (int k = n == 0 ? 0 : action.ends[n - 1]; k < action.ends[n]; ++k) {
      const int cell = action.marks[k].cell;
      if (std::exchange(plan.covered[cell], 1) == 0) plan.left -= goal.cells[cell].worth;
    }
  }
  plan.clauses.push_back(clause);
  plan.bits += clause.bits;
  return plan;
}

class Planner {
 public:
  explicit Planner(const Deduction& deduction)
      : deduction_(deduction),
        goal_(deduction.problem),
        limit_(deduction.notebook.bits_to_beat()) {}

  [[nodiscard]] const Goal& goal() const { return goal_; }
  /// Whether a program with at least these bits could still be an answer.
  [[nodiscard]] bool wants(double bits) const { return bits < std::min(limit_, longest_); }
  void allow(double bits) { longest_ = std::min(bits, kLongestPlan); }
  void search(const Actions& actions, std::size_t width, Meter& meter,
              const ObjectTable* barred = nullptr);
  /// Readings that agree on the demos often differ on the test, but crowd each other out.
  void seek_second_opinion(const Actions& actions, Meter& meter) {
    if (fit_table_ != nullptr) search(actions, 3, meter, fit_table_);
  }
  void propose_nearest_miss() const;

 private:
  [[nodiscard]] double score(const Plan& plan) const {
    return plan.bits + bits_to_go(goal_, plan.left);
  }
  [[nodiscard]] std::vector<Plan> first_plans(const ObjectTable* barred) const;
  [[nodiscard]] std::vector<Plan> best_of(std::vector<Plan> plans, std::size_t width);
  void propose(const Plan& plan);

  const Deduction& deduction_;
  Goal goal_;
  double limit_;
  double longest_ = 0;
  Plan miss_;
  Seen proposed_;
  /// Of the first clause of the shortest plan that fits.
  const ObjectTable* fit_table_ = nullptr;
  double fit_bits_ = kLongestPlan;
};

std::vector<Plan> Planner::first_plans(const ObjectTable* barred) const {
  std::vector<Plan> plans = {
      {{}, std::vector<std::uint8_t>(goal_.cells.size()), false, kStartBits, goal_.total}};
  if (goal_.shield_bits > 0) {
    plans.push_back({{}, plans[0].covered, true, kStartBits + goal_.shield_bits, goal_.total});
    std::ranges::transform(goal_.cells, plans[1].covered.begin(), &Goal::Cell::is_shielded);
  }
  for (Plan& plan : plans) plan.barred = barred;
  return plans;
}

void Planner::propose(const Plan& plan) {
  // Plans that choose the same objects and colours have the same answers.
  std::uint64_t hash = plan.is_shielded ? 1 : 0;
  for (const Clause& clause : plan.clauses) {
    std::uint64_t own =
        mixed(mixed(clause.action->origin, clause.colour), static_cast<int>(clause.paint));
    own = hash_items(clause.table.cells, hash_items(clause.drawing.words, own));
    hash += clause.column == nullptr ? own : hash_items(clause.column->values, own);
  }
  if (!proposed_.improves(hash, plan.bits)) return;
  // What moves in the test may cross the place that another has left, so erasing goes beneath.
  Plan tidy = plan;
  const auto is_kept = [](const Clause& clause) { return clause.paint != Paint::kBackground; };
  std::stable_partition(tidy.clauses.begin(), tidy.clauses.end(), is_kept);
  const bool is_tidy = std::is_partitioned(plan.clauses.begin(), plan.clauses.end(), is_kept);
  if (deduction_.propose(term_for(goal_, tidy), plan.bits) ||
      (!is_tidy && deduction_.propose(term_for(goal_, plan), plan.bits))) {
    constexpr double kRivalBits = 10;
    if (plan.bits < fit_bits_) fit_table_ = tidy.clauses.front().action->table;
    fit_bits_ = std::min(fit_bits_, plan.bits);
    limit_ = std::min(limit_, plan.bits + kRivalBits);
  }
}

std::vector<Plan> Planner::best_of(std::vector<Plan> plans, std::size_t width) {
  std::ranges::stable_sort(plans, {}, [&](const Plan& plan) { return score(plan); });
  std::vector<Plan> beam;
  std::size_t proposed = 0;
  for (Plan& plan : plans) {
    if (plan.left == 0) {
      if (wants(plan.bits) && proposed++ < width) propose(plan);
    } else if (beam.size() < width && wants(plan.bits + 4) &&
               std::ranges::count(beam, plan.left, &Plan::left) < 2) {
      beam.push_back(std::move(plan));
    }
  }
  if (!beam.empty() && 2 * beam[0].left < goal_.total &&
      (miss_.bits == 0 || score(beam[0]) < score(miss_))) {
    miss_ = beam[0];
  }
  return beam;
}

void Planner::search(const Actions& actions, std::size_t width, Meter& meter,
                     const ObjectTable* barred) {
  std::vector<Plan> beam = first_plans(barred);
  for (std::size_t depth = 0; depth < kMostClauses && !beam.empty(); ++depth) {
    std::vector<Plan> longer;
    for (const Plan& plan : beam) {
      if (meter.is_spent() || !wants(plan.bits + 4)) continue;
      for (const Clause& clause :
           next_clauses(goal_, plan, actions, 5 * width, std::min(limit_, longest_), meter)) {
        Plan next = extended(goal_, plan, clause);
        meter.spend(1 + clause.action->marks.size() / 1000);
        // A clause that costs far more than it explains is a guess.
        if (score(next) < score(plan) + 8) longer.push_back(std::move(next));
      }
    }
    beam = best_of(std::move(longer), width);
  }
}

void Planner::propose_nearest_miss() const {
  if (fit_table_ == nullptr && miss_.bits > 0)
    deduction_.propose(term_for(goal_, miss_), miss_.bits);
}

}  // namespace

void deduce_object_rules(const Deduction& deduction) {
  if (!deduction.problem.keeps_shape()) return;
  Planner planner(deduction);
  const Goal& goal = planner.goal();
  if (goal.total == 0) return;
  Meter& meter = deduction.meter;
  objects::Readings readings(deduction.problem, goal, meter);
  Actions actions;
  std::vector<double> depths;
  // Each pass tries rarer readings, traits and actions, and longer plans, at about twice the cost.
  constexpr int kPasses = 11;
  for (int pass = 0; pass < kPasses && !meter.is_spent(); ++pass) {
    const double depth = 6 + 2 * pass;
    planner.allow(65 + 10 * pass);
    if (pass > 0 && !planner.wants(16 + 2 * depth)) break;
    std::deque<ObjectTable>& tables = readings.tables(depth);
    depths.resize(tables.size());
    Meter for_actions = meter.share(0.7);
    for (std::size_t n = 0; n < tables.size(); ++n) {
      add_actions(tables[n], goal, std::exchange(depths[n], tables[n].depth()), for_actions,
                  actions);
    }
    planner.search(actions, 3 + pass, meter);
    if (for_actions.is_spent()) break;
  }
  planner.seek_second_opinion(actions, meter);
  planner.propose_nearest_miss();
}

}  // namespace arcbatt::search

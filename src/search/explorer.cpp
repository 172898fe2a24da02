#include "search/explorer.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "search/composition/composer.hpp"
#include "search/enumeration/enumerator.hpp"
#include "search/rules/rules.hpp"
#include "search/views/growth.hpp"
#include "search/views/partial.hpp"
#include "search/views/simpler.hpp"
#include "search/views/splits.hpp"

namespace arcbatt::search {
namespace {

constexpr int kMostNestedViews = 2;
/// What every shard spends on a problem before they part.
constexpr double kScoutingShare = 0.1;
/// With fewer evaluations than this a view is not worth a search, and with fewer than the next a
/// problem gets no views.
constexpr double kLeastViewBudget = 3000;
constexpr std::uint64_t kLeastBudgetForViews = 12'000;
/// Making the splits and the steps of a growth takes some thousands.
constexpr std::uint64_t kLeastBudgetForLoops = 20'000;
/// The shortest program that a view could add to its own bits.
constexpr double kLeastBits = 10;
/// Beyond this budget the rules' part grows only as its square root, as they find most things
/// early.
constexpr double kAmpleBudget = 200'000;
/// The most that the rules have been seen to keep.
constexpr std::uint64_t kRuleBytesForEvaluation = 400;

/// The bytes of device memory for an enumeration and a composition with this budget. The rest of
/// `memory` is for the host's records and the rules.
std::size_t arena_bytes(std::uint64_t evaluations, std::uint64_t memory) {
  constexpr std::uint64_t kLeast = std::uint64_t{8} << 20;
  constexpr std::uint64_t kBytesForEvaluation = 2048;
  const std::uint64_t most = memory / 3 * 2;
  return std::max(kLeast,
                  std::min(most, kLeast + kBytesForEvaluation * std::min(evaluations, most)));
}

/// The cheapest values that have the outputs' shapes, which may be a first step though their
/// colours are far off.
std::vector<Subproblem> frame_views(const Values& values, CandidateSink& sink, Budget& budget) {
  const Problem& problem = sink.problem();
  std::vector<ValueId> frames = cheapest_frames(values, 3, true);
  if (frames.empty()) frames = cheapest_frames(values, 1, false);
  const int ground = ops::Census(problem.inputs[0]).commonest();
  std::vector<Subproblem> subproblems;
  for (const ValueId id : frames) {
    NearMiss near_miss{values.term_of(values[id]), kCallBits + values[id].bits, {}};
    if (values[id].sort != Sort::kFull)
      near_miss.term = term("flatten(_0, _1)", {near_miss.term, ground});
    near_miss.grids = sink.run(near_miss.term, budget);
    subproblems.push_back(
        view_from(near_miss, problem, 2.0 / static_cast<double>(1 + subproblems.size())));
  }
  std::vector<NearMiss> crops = sink.near_misses();
  for (const ValueId id : cheapest_frames(values, 12, false))
    crops.push_back({values.term_of(values[id]), kCallBits + values[id].bits, {}});
  std::ranges::stable_sort(crops, {}, &NearMiss::bits);
  for (const NearMiss& crop : crops) {
    if (auto view = in_place_view(crop, sink, budget)) subproblems.push_back(std::move(*view));
  }
  return subproblems;
}

/// What a problem's own enumeration and composition get of the budget that the rules leave.
double share_for_building(const Problem& problem, bool has_views) {
  return !has_views ? 1 : problem.keeps_shape() ? 0.55 : 0.4;
}

/// The rules' share of a budget, by the guide's advice or else by the kind of view.
double share_for_rules(const std::optional<Advice>& advice, ViewKind kind) {
  if (!advice) {
    // These only restate a task that the rules have had.
    const bool is_restated = kind != ViewKind::kWhole && kind <= ViewKind::kFirstStep;
    return is_restated ? 0.15 : 0.55;
  }
  double chance = 0;
  for (int rule = 0; rule < static_cast<int>(Finder::enumeration); ++rule)
    chance += advice->chance(static_cast<Finder>(rule));
  const double others = advice->chance(Finder::enumeration) + advice->chance(Finder::composition);
  const double odds = 0.7 * std::sqrt(chance / others);
  return std::clamp(odds / (1 + odds), 0.1, 0.8);
}

}  // namespace

Explorer::Lead Explorer::lead_to(Subproblem subproblem, const Route& route, Budget& budget) const {
  Lead lead{std::move(subproblem)};
  lead.weight = lead.subproblem.promise;
  if (!stages_.has(Stage::kGuide) && observer_ == nullptr) return lead;
  lead.features = guide_features(lead.subproblem, route, budget);
  if (!stages_.has(Stage::kGuide)) return lead;
  lead.advice.emplace(lead.features);
  // A kind of task that training never met still gets a share, by what the view's maker promises.
  lead.weight = std::sqrt(lead.advice->chance() + lead.subproblem.promise / 128);
  return lead;
}

void Explorer::explore(CandidateSink& sink, Subproblem whole, Budget& budget, Shard shard) {
  const Lead lead = lead_to(std::move(whole), {}, budget);
  if (lead.subproblem.problem.inputs.size() == sink.problem().inputs.size())
    return follow(lead, sink, budget, {kMostNestedViews, shard});
  // As a view, whose programs are run on the whole task before they count.
  CandidateSink sample(sink, lead.subproblem);
  follow(lead, sample, budget, {kMostNestedViews, shard});
}

void Explorer::follow(const Lead& lead, CandidateSink& sink, Budget& budget, Scope scope) {
  if (observer_ != nullptr) observer_->enter(lead.features, budget.left());
  search(lead, sink, budget, scope);
  if (observer_ != nullptr) observer_->leave();
}

bool Explorer::has_views(const Budget& budget, Scope scope) const {
  return (stages_.has(Stage::kViews) || stages_.has(Stage::kSplits) ||
          stages_.has(Stage::kRepeats)) &&
         scope.views_left > 0 && budget.left() >= kLeastBudgetForViews;
}

void Explorer::search(const Lead& lead, CandidateSink& sink, Budget& budget, Scope scope) {
  if (scope.shard.count > 1) return search_shard(lead, sink, budget, scope);
  const bool views = has_views(budget, scope);
  run_rules(lead, sink, budget, rules_share(lead, static_cast<double>(budget.left())));
  Budget own = budget.share(share_for_building(sink.problem(), views));
  std::vector<Subproblem> frames = build(lead, sink, own, views);
  if (!views) return;
  follow_views(leads_from(sink, std::move(frames), budget), sink, budget,
               {scope.views_left - 1, {}});
  // With few views or none, what is left goes to a longer enumeration.
  if (budget.left() > 3 * own.spent() / 2) build(lead, sink, budget, false);
}

void Explorer::search_shard(const Lead& lead, CandidateSink& sink, Budget& budget, Scope scope) {
  const bool views = has_views(budget, scope);
  Budget scouting = budget.share(kScoutingShare);
  run_rules(lead, sink, scouting, rules_share(lead, static_cast<double>(scouting.left())));
  std::vector<Lead> leads;
  if (views) leads = leads_from(sink, build(lead, sink, scouting, true), budget, scope.shard.count);

  // The parts are the building, the rules, and each view.
  // The rules cannot be divided.
  const double rules =
      std::min(rules_share(lead, static_cast<double>(budget.left()) * scope.shard.count),
               1.0 / scope.shard.count);
  const double building = (1 - rules) * share_for_building(sink.problem(), !leads.empty());
  std::vector<double> weights = {building, rules};
  double all_leads = 0;
  for (const Lead& each : leads) all_leads += each.weight;
  for (const Lead& each : leads)
    weights.push_back((1 - rules - building) * each.weight / all_leads);

  const auto [first, end] = scope.shard.narrow(weights);
  const auto share_of = [&, last = end](std::size_t part) {
    const auto rest = std::span(weights).first(last).subspan(part);
    return rest.size() == 1 ? 1 : rest[0] / std::accumulate(rest.begin(), rest.end(), 0.0);
  };
  if (first == 0) {
    Budget own = budget.share(share_of(0));
    build(lead, sink, own, false, scope.shard);
  }
  if (first <= 1 && end > 1 && scope.shard.index == 0) run_rules(lead, sink, budget, share_of(1));
  std::vector<Lead> own_leads;
  for (std::size_t part = std::max<std::size_t>(first, 2); part < end; ++part)
    own_leads.push_back(std::move(leads[part - 2]));
  follow_views(std::move(own_leads), sink, budget, {scope.views_left - 1, scope.shard});
}

void Explorer::follow_views(std::vector<Lead> leads, CandidateSink& sink, Budget& budget,
                            Scope scope) {
  std::vector<NearMiss> done;
  while (!leads.empty() && static_cast<double>(budget.left()) >= kLeastViewBudget) {
    double weights = 0;
    for (const Lead& each : leads) weights += each.weight;
    const Lead next = std::move(leads.front());
    leads.erase(leads.begin());
    const bool is_part = next.subproblem.view.kind == ViewKind::kSomeChanges;
    // A part leaves as much again for the rest.
    if (is_part) weights += next.weight;
    const double least = kLeastViewBudget / static_cast<double>(budget.left());
    Budget share = budget.share(weights > 0 ? std::clamp(next.weight / weights, least, 1.0) : 1);
    if (!is_part) {
      CandidateSink inner(sink, next.subproblem);
      if (inner.bits_to_beat() > kLeastBits) follow(next, inner, share, scope);
    } else if (auto rest = follow_part(next, sink, done, share, scope)) {
      Lead later = lead_to(std::move(*rest), sink.route(), budget);
      const auto place =
          std::ranges::upper_bound(leads, later.weight, std::greater(), &Lead::weight);
      leads.insert(place, std::move(later));
    }
    scope.shard = {};
  }
}

std::optional<Subproblem> Explorer::follow_part(const Lead& part, CandidateSink& sink,
                                                std::vector<NearMiss>& done, Budget& budget,
                                                Scope scope) {
  constexpr double kLongestPart = 70;
  const Problem& problem = sink.problem();
  if (sink.bits_to_beat() < 3 * kLeastBits) return {};
  Shortlist shortlist(part.subproblem.problem);
  const Route route = sink.route().then(ViewKind::kSomeChanges, 0);
  CandidateSink inner(part.subproblem.problem, shortlist, route);
  if (observer_ != nullptr) observer_->enter(part.features, budget.left());
  search(part, inner, budget, scope);
  const std::optional<Shortlist::Fit> fit = shortlist.shortest_fit();
  const bool is_short = fit && fit->bits - route.bits < kLongestPart;
  if (observer_ != nullptr && is_short) observer_->found_part(fit->finders);
  if (observer_ != nullptr) observer_->leave();
  if (!is_short) return {};

  const auto near_miss = [&](const Term& term, double bits) {
    sink.propose(term, bits, Finder::joining, budget);
    return near_miss_of(problem, term, bits, sink.run(term, budget));
  };
  std::optional<NearMiss> best = near_miss(fit->term, fit->bits - route.bits);
  if (!best) return {};
  const std::size_t earlier = done.size();
  done.push_back(*best);
  for (std::size_t n = 0; n < earlier; ++n) {
    for (const auto& [under, over] : {std::pair(n, earlier), {earlier, n}}) {
      auto both =
          near_miss(term("overlay(_0, disagreement(_1, I))", {done[under].term, done[over].term}),
                    done[n].bits + done[earlier].bits - kCallBits + 1);
      if (both && both->cells_wrong < std::min(best->cells_wrong, done[n].cells_wrong)) best = both;
    }
  }
  if (best->cells_wrong == 0) return {};
  if (best->term != fit->term) done.push_back(*best);
  Subproblem rest = view_from(*best, problem, 2);
  rest.hints[2] = learn::kFull;
  return rest;
}

double Explorer::rules_share(const Lead& lead, double evaluations) const {
  if (!stages_.has(Stage::kRules)) return 0;
  if (!stages_.has(Stage::kEnumeration) && !stages_.has(Stage::kComposition)) return 1;
  return share_for_rules(lead.advice, lead.subproblem.view.kind) /
         std::sqrt(std::max(evaluations / kAmpleBudget, 1.0));
}

void Explorer::run_rules(const Lead& lead, CandidateSink& sink, Budget& budget,
                         double share) const {
  if (!stages_.has(Stage::kRules)) return;
  const std::uint64_t most = memory_ / kRuleBytesForEvaluation;
  const double affordable = static_cast<double>(most) / static_cast<double>(budget.left() + 1);
  Budget own = budget.share(std::min(share, affordable));
  deduce_rules(sink, lead.advice, own);
}

std::vector<Subproblem> Explorer::build(const Lead& lead, CandidateSink& sink, Budget& budget,
                                        bool wants_frames, Shard shard) {
  const bool composes = stages_.has(Stage::kComposition);
  if ((!stages_.has(Stage::kEnumeration) && !composes) || !Values::can_hold(sink.problem()))
    return {};
  kernels::search::Arena arena = kernels_.arena(arena_bytes(budget.left(), memory_));
  Budget share = budget.share(composes ? 0.5 : 1);
  const Enumeration enumeration = enumerate(arena, sink, share, stages_, lead.advice, shard);
  if (composes) compose(arena, enumeration, sink, budget, shard);
  if (!wants_frames || sink.problem().keeps_shape()) return {};
  return frame_views(enumeration.values, sink, budget);
}

std::vector<Explorer::Lead> Explorer::leads_from(CandidateSink& sink,
                                                 std::vector<Subproblem> subproblems,
                                                 Budget& budget, std::uint32_t shards) const {
  const auto add = [&](std::vector<Subproblem> more) {
    std::ranges::move(more, std::back_inserter(subproblems));
  };
  if (stages_.has(Stage::kViews)) {
    add(simpler_views(sink.problem(), budget));
    add(near_miss_views(sink));
  } else {
    subproblems.clear();
  }
  if (budget.left() >= kLeastBudgetForLoops && sink.bits_to_beat() > 2 * kLeastBits) {
    Budget share = budget.share(0.25);
    if (stages_.has(Stage::kRepeats) && !sink.route().has(ViewKind::kGrowth))
      add(growth_views(sink, share));
    if (stages_.has(Stage::kSplits)) add(split_views(sink, share));
    if (stages_.has(Stage::kSplits) && !sink.route().has(ViewKind::kSomeChanges))
      add(partial_views(sink.problem(), share));
  }
  std::ranges::stable_sort(subproblems, std::greater(), &Subproblem::promise);
  std::vector<Lead> leads;
  for (Subproblem& subproblem : subproblems) {
    const auto is_same = [&](const Lead& other) {
      return other.subproblem.problem.inputs == subproblem.problem.inputs &&
             other.subproblem.problem.outputs == subproblem.problem.outputs;
    };
    if (std::ranges::none_of(leads, is_same) &&
        std::ranges::all_of(subproblem.problem.inputs, is_searchable)) {
      leads.push_back(lead_to(std::move(subproblem), sink.route(), budget));
    }
  }
  std::ranges::stable_sort(leads, std::greater(), &Lead::weight);
  // A few searches in earnest find more than many glances.
  const std::size_t most = 4 + learn::magnitude(budget.left() * shards / 10'000) / 2;
  if (leads.size() > most)
    leads.erase(leads.begin() + static_cast<std::ptrdiff_t>(most), leads.end());
  return leads;
}

}  // namespace arcbatt::search

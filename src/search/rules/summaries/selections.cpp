#include "search/rules/summaries/selections.hpp"

#include <bit>

#include "search/traits.hpp"

namespace arcbatt::search::summaries {
namespace {

using ops::Kind;
using ops::Sieve;
using ops::Sum;
using Test = Selection::Test;

constexpr int kMostObjects = 400;
constexpr int kDeepest = 3;
constexpr std::size_t kMostSelections = 60000;
constexpr double kTestBits = 1;
/// Small scores are those that a test may name.
constexpr int kNamedScores = 10;

/// Keys add up, so this makes an object's differ from the sum of its parts'.
std::uint64_t object_key(const Source& source, std::size_t input, int object) {
  return mix(1, source.keys[input][object]);
}

bool passes_test(const Selection& selection, std::size_t position, int score, unsigned sieves) {
  switch (selection.test) {
    case Test::kSieve: return (sieves >> selection.value & 1) != 0;
    case Test::kEqual: return score == selection.value;
    case Test::kUnequal: return score != selection.value;
    default: return position == 0;
  }
}

void find_members(Selection& selection) {
  const Selection& parent = *selection.parent;
  std::vector<std::uint16_t> sieves;
  for (std::size_t n = 0; n < parent.members.size(); ++n) {
    const std::vector<int>& all = parent.members[n];
    const std::vector<int> scores = selection.gauge == nullptr ? std::vector<int>(all.size())
                                                               : parent.scores(*selection.gauge, n);
    ops::pass_sieves(scores, sieves);
    std::vector<int>& members = selection.members.emplace_back();
    for (std::size_t k = 0; k < all.size(); ++k) {
      if (passes_test(selection, k, scores[k], sieves[k])) members.push_back(all[k]);
    }
  }
}

bool are_alike(const Selection& selection, ops::Feature feature) {
  for (std::size_t n = 0; n < selection.members.size(); ++n) {
    const std::vector<int>& values = selection.source->scenes[n].values(feature);
    for (const int member : selection.members[n]) {
      if (values[member] != values[selection.members[n][0]]) return false;
    }
  }
  return true;
}

}  // namespace

std::uint64_t hash_of_grids(const std::vector<Grid>& grids) {
  std::uint64_t hash = 0;
  for (const Grid& grid : grids) hash = hash_of(grid.cells, mix(hash, grid.width));
  return hash;
}

Term Source::scores_term(const MeasuredScores& gauge) const {
  const Measure& by = *gauge.measure;
  if (by.marks == nullptr)
    return Term::call("score", {layers->term, reading, trait_term(by.trait)});
  return Term::call("score_marks",
                    {layers->term, reading, name_in(ops::kTieWords, by.tie), by.marks->term});
}

Term Selection::term() const {
  if (test == Test::kAll) return source->layers->term;
  const Term all = parent->term();
  if (test == Test::kFirst) return Term::call("first_object", {all, source->reading});
  const Term map = source->scores_term(*gauge);
  if (test == Test::kSieve) {
    return Term::call("sift", {all, source->reading, map, name_in(ops::kSieveWords, value)});
  }
  const Term equal = Term::call("scoring", {all, source->reading, map, value});
  return test == Test::kEqual ? equal : Term::call("outside", {all, equal});
}

std::vector<int> Selection::scores(const MeasuredScores& by, std::size_t input) const {
  std::vector<int> own = members[input];
  for (int& member : own) member = by.scores[input][member];
  return own;
}

Term Quantity::term() const {
  if (text != nullptr) return search::term(text);
  const Term layer = selection->term();
  const Term map = gauge == nullptr ? layer : selection->source->scores_term(*gauge);
  return search::term("index(tally(_0, _1, _2, _3), ORIGIN)",
                      {layer, selection->source->reading, map, name_in(ops::kSumWords, sum)});
}

Catalogue::Catalogue(const Problem& problem, Budget& budget) : problem_(problem), budget_(budget) {
  const std::vector<ops::Census> censuses(problem.inputs.begin(), problem.inputs.end());
  for (int colour = 0; colour < ops::kColours; ++colour) {
    const auto has_it = [=](const ops::Census& census) { return census.counts[colour] > 0; };
    if (std::ranges::all_of(censuses, has_it)) shared_colours_.push_back(colour);
  }
  list_sources();
  list_measures();
  const auto add_plain = [&](const char* text, double bits, Kind kind, auto measure) {
    Quantity quantity{{}, bits, text};
    for (const Grid& input : problem.inputs) quantity.values.push_back(measure(input));
    add(std::move(quantity), kind);
  };
  add_plain("height(I)", 3, Kind::kAmount, [](const Grid& grid) { return grid.height; });
  add_plain("width(I)", 3, Kind::kAmount, [](const Grid& grid) { return grid.width; });
  add_plain("mostcolor(I)", 1, Kind::kColour,
            [](const Grid& grid) { return ops::Census(grid).commonest(); });
  add_plain("leastcolor(I)", 4, Kind::kColour,
            [](const Grid& grid) { return ops::Census(grid).rarest(); });
}

const std::vector<Grid>& Catalogue::grids_of(Layers& layers) {
  if (!layers.grids.empty()) return layers.grids;
  layers.grids = run_term(layers.term, problem_.inputs, budget_);
  for (std::size_t n = 0; n < layers.grids.size(); ++n) {
    if (layers.grids[n].cells.empty()) layers.grids[n] = ops::blank_like(problem_.inputs[n]);
  }
  return layers.grids;
}

void Catalogue::open(Source& source) {
  Layers& layers = *source.layers;
  source.layers = nullptr;
  const auto first_like = fewest_bits_.try_emplace(
      mix(hash_of_grids(grids_of(layers)), static_cast<int>(source.reading)), source.bits);
  if (!first_like.second) return;
  Selection all{&source};
  all.bits = source.bits;
  for (const Grid& grid : layers.grids) {
    const ops::Scene& scene = source.scenes.emplace_back(grid, source.reading);
    budget_.spend(2 + grid.cells.size() / 150);
    if (scene.size() > kMostObjects) return;
    const std::size_t input = source.keys.size();
    std::vector<std::uint64_t>& keys = source.keys.emplace_back(scene.size());
    std::vector<int>& members = all.members.emplace_back();
    for (int n = 0; n < scene.size(); ++n) {
      for (const ops::Offset place : scene[n].places) {
        keys[n] += mix(input, place.i * ops::kLongestSide + place.j);
      }
      members.push_back(n);
      all.key += object_key(source, input, n);
    }
  }
  source.layers = &layers;
  offer(std::move(all));
}

const MeasuredScores* Catalogue::gauge(Source& source, std::size_t position, double bits) {
  while (position >= source.gauges.size()) {
    if (source.measured == measures_.size() || budget_.is_spent()) return nullptr;
    const Measure& measure = measures_[source.measured];
    if (measure.bits > bits) return nullptr;
    ++source.measured;
    MeasuredScores next{&measure, {}};
    std::uint64_t hash = measure.kind == Kind::kColour ? 1 : 0;
    for (const ops::Scene& scene : source.scenes) {
      next.scores.push_back(
          measure.marks == nullptr
              ? ops::scores_of(scene, measure.trait)
              : ops::scores_of(scene, measure.tie, grids_of(*measure.marks)[next.scores.size()]));
      hash = hash_of(next.scores.back(), hash);
      budget_.spend(1 + scene.size() / 4 + scene.layer().cells.size() / 400);
    }
    if (source.seen_scores.insert(hash).second) source.gauges.push_back(std::move(next));
  }
  return source.gauges[position].measure->bits <= bits ? &source.gauges[position] : nullptr;
}

void Catalogue::sift(const Selection& parent, const MeasuredScores& gauge) {
  constexpr int kSieves = static_cast<int>(Sieve::kEnd);
  std::array<std::uint64_t, kSieves> by_sieve{};
  std::array<std::uint64_t, kNamedScores> by_score{};
  std::array<std::size_t, kNamedScores> inputs_with{};
  std::vector<std::uint16_t> sieves;
  std::size_t members = 0;
  for (std::size_t n = 0; n < parent.members.size(); ++n) {
    const std::vector<int> scores = parent.scores(gauge, n);
    ops::pass_sieves(scores, sieves);
    unsigned met = 0;
    for (std::size_t k = 0; k < scores.size(); ++k) {
      const std::uint64_t key = object_key(*parent.source, n, parent.members[n][k]);
      for (int s = 0; s < kSieves; s += 2) by_sieve[s + (sieves[k] >> (s + 1) & 1)] += key;
      if (scores[k] < 0 || scores[k] >= kNamedScores) continue;
      by_score[scores[k]] += key;
      inputs_with[scores[k]] += ~met >> scores[k] & 1;
      met |= 1U << scores[k];
    }
    members += scores.size();
  }
  budget_.spend(2 + members / 40);
  const auto offer_child = [&](Test test, int value, double bits, std::uint64_t key) {
    if (key == parent.key) return;
    offer({parent.source, &parent, &gauge, test, value,
           parent.bits + kTestBits + gauge.measure->bits + bits, key});
  };
  const Kind kind = gauge.measure->kind;
  for (int s = 0; s < kSieves; ++s) {
    const bool is_by_sharers =
        s >= static_cast<int>(Sieve::kOddest) && s < static_cast<int>(Sieve::kSecondHighest);
    if (is_by_sharers || kind == Kind::kAmount) {
      // These sieves are the only ones for what has no order.
      const double rarity = !is_by_sharers ? 0 : kind == Kind::kAmount ? 1 : -1.5;
      offer_child(Test::kSieve, s, ops::kSieveWords[s].bits + rarity, by_sieve[s]);
    }
  }
  for (int score = 0; score < kNamedScores && kind != Kind::kCode; ++score) {
    if (2 * inputs_with[score] <= parent.members.size()) continue;
    const double bits = kind == Kind::kClass ? 1.5 : kind == Kind::kColour || score < 2 ? 3 : 4;
    offer_child(Test::kEqual, score, bits, by_score[score]);
    offer_child(Test::kUnequal, score, bits + 1, parent.key - by_score[score]);
  }
}

void Catalogue::offer(Selection selection) {
  if (selection.key == 0 || fewest_bits_.size() >= kMostSelections) return;
  const auto [entry, is_new] = fewest_bits_.try_emplace(selection.key, selection.bits);
  if (!is_new && entry->second <= selection.bits) return;
  entry->second = selection.bits;
  waiting_.push_back(std::move(selection));
}

void Catalogue::admit(Selection selection) {
  if (fewest_bits_[selection.key] < selection.bits) return;
  if (selection.parent != nullptr) find_members(selection);
  Selection& own = selections_.emplace_back(std::move(selection));
  Quantity count{{}, own.bits + 2, nullptr, &own};
  Selection first{own.source, &own, nullptr, Test::kFirst};
  for (std::size_t n = 0; n < own.members.size(); ++n) {
    count.values.push_back(ops::sum_of(own.members[n], Sum::kCount));
    if (!own.members[n].empty()) first.key += object_key(*own.source, n, own.members[n][0]);
  }
  own.fewest = std::ranges::min(count.values);
  own.most = std::ranges::max(count.values);
  add(std::move(count), Kind::kAmount);
  budget_.spend(2 + own.most / 16);
  if (own.most > 1 && own.fewest > 0 && are_alike(own, ops::Feature::kArea)) {
    // Of copies any will do, but of others the first is an arbitrary choice.
    first.bits = own.bits + (own.parent != nullptr && are_alike(own, ops::Feature::kShape) ? 1 : 5);
    offer(std::move(first));
  }
}

void Catalogue::sum(const Selection& selection, const MeasuredScores& gauge) {
  Lists scores;
  for (std::size_t n = 0; n < selection.members.size(); ++n) {
    scores.push_back(selection.scores(gauge, n));
  }
  budget_.spend(1);
  for (const Sum sum : {Sum::kShared, Sum::kTotal, Sum::kKinds}) {
    const Kind kind = gauge.measure->kind;
    if (sum != Sum::kShared && selection.most == 1 && selection.fewest == 1) return;
    if (sum == Sum::kTotal && kind != Kind::kAmount) continue;
    const double bits = ops::kSumWords[static_cast<int>(sum)].bits;
    Quantity quantity{{}, selection.bits + gauge.measure->bits + bits, nullptr, &selection, &gauge,
                      sum};
    for (const std::vector<int>& own : scores) quantity.values.push_back(ops::sum_of(own, sum));
    if (std::ranges::min(quantity.values) < 0) continue;
    add(std::move(quantity), sum == Sum::kShared ? kind : Kind::kAmount);
  }
}

void Catalogue::add(Quantity quantity, Kind kind) {
  std::vector<Quantity>& list = quantities_[static_cast<int>(kind)];
  const auto [entry, is_new] = quantity_positions_.try_emplace(
      hash_of(quantity.values, static_cast<int>(kind)), list.size());
  if (is_new) {
    list.push_back(std::move(quantity));
  } else if (quantity.bits < list[entry->second].bits) {
    list[entry->second] = std::move(quantity);
  }
}

void Catalogue::grow(double bits) {
  for (Source& source : sources_) {
    const bool is_new = source.layers != nullptr && source.scenes.empty();
    if (is_new && source.bits <= bits && !budget_.is_spent()) open(source);
  }
  for (Selection& parent : selections_) {
    if (parent.most < 2 || parent.depth() >= kDeepest) continue;
    while (const MeasuredScores* by =
               gauge(*parent.source, parent.gauges_sifted, bits - parent.bits - 2)) {
      if (budget_.is_spent()) break;
      ++parent.gauges_sifted;
      sift(parent, *by);
    }
  }
  // Admitting one may offer another.
  for (int pass = 0; pass < 2; ++pass) {
    std::vector<Selection> ready;
    std::vector<Selection> later;
    for (Selection& one : waiting_) (one.bits <= bits ? ready : later).push_back(std::move(one));
    waiting_ = std::move(later);
    std::ranges::stable_sort(ready, {}, &Selection::bits);
    for (Selection& one : ready) {
      if (!budget_.is_spent()) admit(std::move(one));
    }
  }
  for (Selection& own : selections_) {
    while (const MeasuredScores* by = gauge(*own.source, own.gauges_summed, bits - own.bits)) {
      if (budget_.is_spent()) break;
      ++own.gauges_summed;
      sum(own, *by);
    }
  }
}

}  // namespace arcbatt::search::summaries

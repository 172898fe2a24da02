#include "search/objects/cast.hpp"

#include <set>
#include <unordered_set>
#include <utility>

#include "search/traits.hpp"

namespace arcbatt::search::objects {
namespace {

using ops::Aspect;
using ops::Feature;
using ops::Kind;
using ops::Relation;
using ops::Scene;
using Test = Condition::Test;

constexpr std::array kInkFeatures = {
    Feature::kColour,     Feature::kMinorColour, Feature::kNeighbourColour, Feature::kColourRight,
    Feature::kColourLeft, Feature::kColourBelow, Feature::kColourAbove};

template <class Item>
void sort_by_bits(std::vector<Item>& items) {
  std::stable_sort(items.begin(), items.end(),
                   [](const Item& a, const Item& b) { return a.bits < b.bits; });
}

void keep_shortest(std::vector<Condition>& conditions) {
  std::unordered_set<Set> seen;
  sort_by_bits(conditions);
  std::erase_if(conditions, [&](const Condition& c) { return !seen.insert(c.set).second; });
}

double value_bits(const UsualTrait& usual, int value) {
  if (usual.is_rank) return value == 0 ? 0.5 : 3.0 + value;
  if (value < 0) return 2;
  switch (usual.kind) {
    case Kind::kColour: return 2.5;
    case Kind::kClass: return 1.5;
    case Kind::kCode: return 6;
    default: return value <= 1 ? 2 : value <= 6 ? 4 : 6;
  }
}

bool is_plain(const ops::Trait& which) {
  using ops::trait;
  static const std::vector<ops::Trait> plain = {
      trait(Feature::kColour),
      trait(Feature::kSize),
      trait(Feature::kSize, Aspect::kFromHighest),
      trait(Feature::kSize, Aspect::kFromLowest),
      trait(Feature::kSize, Aspect::kFromHighestAlike),
      trait(Feature::kColour, Aspect::kSharers, Aspect::kFromHighest),
      trait(Feature::kColourCount),
      trait(Feature::kColourCount, Aspect::kFromHighest),
      trait(Feature::kColour, Aspect::kSharers),
      trait(Feature::kIsRectangle),
      trait(Feature::kIsShutIn),
      trait(Feature::kTop, Aspect::kFromLowest),
      trait(Feature::kLeft, Aspect::kFromLowest),
      trait(Feature::kBorders, Aspect::kIsPositive),
      trait(Feature::kDepth, Aspect::kIsPositive),
      trait(Feature::kHoles, Aspect::kIsPositive)};
  return std::ranges::find(plain, which) != plain.end();
}

}  // namespace

Cast::Cast(const Problem& problem, Term layer, const std::vector<arc::Grid>& layers,
           ops::Reading reading, double bits, Meter& meter)
    : layer_(std::move(layer)),
      reading_(reading),
      bits_(bits),
      demos_(problem.demos()),
      meter_(meter),
      firsts_{0} {
  scenes_.reserve(layers.size());
  for (const arc::Grid& grid : layers) {
    const int count = scenes_.emplace_back(grid, reading).size();
    firsts_.push_back(size() + count);
    cells_ += grid.cells.size();
    couples_ += count <= Scene::kMostRelated ? count * count : 0;
  }
  meter.spend(layers.size() + cells_ / 200);
  if (size() > kMostObjects) return;
  for (int n = 0; n < size(); ++n) {
    everyone_.set[n] = true;
    tested_[n] = n >= in_demos();
  }
  for (std::size_t g = 0; g < scenes_.size(); ++g) {
    by_grid_.push_back(everyone_.set >> (size() - scenes_[g].size()) << first(g));
  }
  for (std::size_t g = 0; g < demos_; ++g) {
    ops::for_each_cell(layers[g], [&](ops::Offset place, Colour colour) {
      if (ops::at(problem.outputs[g], place) == colour) return;
      changed_[first(g) + scenes_[g].objects().owner(place)] = true;
    });
  }
}

Choice Cast::all_but(const Choice& choice) const {
  return {everyone_.set & ~choice.set, 1, choice.first, choice.second, !choice.is_negated};
}

std::vector<bool> Cast::flags(const Set& set, std::size_t grid) const {
  std::vector<bool> result(scenes_[grid].size());
  for (std::size_t n = 0; n < result.size(); ++n) result[n] = set[first(grid) + n];
  return result;
}

bool Cast::is_in_every_grid(const Set& set) const {
  return std::ranges::all_of(by_grid_, [&](const Set& own) { return (own & set).any(); });
}

int Cast::demos_with(const Set& set) const {
  int count = 0;
  for (std::size_t g = 0; g < demos_; ++g) count += (by_grid_[g] & set).any() ? 1 : 0;
  return count;
}

const std::vector<int>& Cast::values(int trait) {
  values_.resize(usual_traits().size());
  std::vector<int>& all = values_[trait];
  if (!all.empty()) return all;
  for (const Scene& scene : scenes_) {
    const std::vector<int> own = scene.values(usual_traits()[trait].trait);
    all.insert(all.end(), own.begin(), own.end());
  }
  meter_.spend(1 + size() / 12);
  return all;
}

void Cast::add_conditions(int trait, std::vector<Condition>& list) {
  constexpr std::size_t kMostValues = 16;
  const UsualTrait& usual = usual_traits()[trait];
  const std::vector<int>& numbers = values(trait);
  std::vector<int> seen(numbers.begin(), numbers.begin() + in_demos());
  std::sort(seen.begin(), seen.end());
  seen.erase(std::unique(seen.begin(), seen.end()), seen.end());
  if (seen.size() < 2) return;
  const auto passing = [&](auto test) {
    Set set;
    for (int n = 0; n < size(); ++n) set[n] = test(numbers[n]);
    return set;
  };
  for (std::size_t k = 0; k < std::min(seen.size(), usual.is_rank ? 3 : kMostValues); ++k) {
    const int value = seen[k];
    const Set equal = passing([=](int own) { return own == value; });
    // A value that belongs to the rule, and not to one grid, is seen in several.
    const double doubt = (demos_with(equal) < 2 ? 2 : 0) + ((equal & tested_).none() ? 2 : 0);
    const double bits = usual.bits + value_bits(usual, value) + doubt;
    list.push_back({equal, bits, trait, Test::kEqual, value});
    list.push_back({everyone_.set & ~equal, bits + 0.5, trait, Test::kUnequal, value});
    if (usual.kind != Kind::kAmount || k + 1 == seen.size()) continue;
    const int limit = (value + seen[k + 1]) / 2;
    const Set over = passing([=](int own) { return own > limit; });
    list.push_back({over, usual.bits + 4.5, trait, Test::kOver, limit});
    list.push_back({everyone_.set & ~over, usual.bits + 4.5, trait, Test::kUnder, limit + 1});
  }
}

const std::vector<Condition>& Cast::trait_conditions() {
  if (!of_traits_.empty()) return of_traits_;
  meter_.spend(couples_ / 8 + cells_ / 8);
  for (int trait = 0; trait < std::ssize(usual_traits()); ++trait) {
    add_conditions(trait, of_traits_);
  }
  meter_.spend(of_traits_.size() / 6);
  keep_shortest(of_traits_);
  return of_traits_;
}

void Cast::add_relations(const Choice& group) {
  const Set others = everyone_.set & ~group.set;
  for (int relation = 0; relation < static_cast<int>(Relation::kEnd); ++relation) {
    Set having;
    Set being;
    for (std::size_t g = 0; g < scenes_.size(); ++g) {
      const auto which = static_cast<Relation>(relation);
      const std::vector<int> inward = scenes_[g].partners(which, flags(group.set, g));
      const std::vector<int> outward = scenes_[g].partners(which, flags(others, g));
      for (int n = 0; n < scenes_[g].size(); ++n) {
        having[first(g) + n] = inward[n] >= 0;
        if (group.set[first(g) + n] && outward[n] >= 0) being[first(g) + outward[n]] = true;
      }
    }
    const double bits = 1 + group.bits + ops::word_for_step(relation).bits;
    conditions_.push_back({having, bits, -1, Test::kHasPartner, relation, &group});
    conditions_.push_back(
        {everyone_.set & ~having, bits + 1, -1, Test::kHasNone, relation, &group});
    conditions_.push_back({being, bits + 1, -1, Test::kIsPartner, relation, &group});
    conditions_.push_back({others & ~being, bits + 2, -1, Test::kIsNone, relation, &group});
    meter_.spend(2 + size() / 40 + couples_ / 2000);
  }
}

const std::vector<Condition>& Cast::conditions() {
  if (!conditions_.empty()) return conditions_;
  conditions_ = trait_conditions();
  for (const Choice& group : groups()) {
    if (group.first != nullptr && 2 * group.set.count() <= everyone_.set.count())
      add_relations(group);
  }
  meter_.spend(conditions_.size() / 10);
  keep_shortest(conditions_);
  return conditions_;
}

void Cast::add_changing_groups() {
  constexpr std::uint64_t kLeastMeter = 20'000;
  constexpr double kMostBits = 12;
  const auto is_changing = [&](const auto& each) { return (each.set & ~tested_) == changed_; };
  if (changed_.none() || meter_.left() < kLeastMeter || std::ranges::any_of(groups_, is_changing))
    return;
  const auto found = std::ranges::find_if(trait_conditions(), is_changing);
  if (found == of_traits_.end() || found->bits > kMostBits) return;
  const Choice changing{found->set, found->bits, &*found};
  groups_.push_back(changing);
  groups_.push_back(all_but(changing));
  groups_.back().bits += changing.bits;
}

const std::vector<Choice>& Cast::groups() {
  if (!groups_.empty()) return groups_;
  static const std::vector<int> traits = [] {
    std::vector<int> plain;
    for (int n = 0; n < std::ssize(usual_traits()); ++n) {
      if (is_plain(usual_traits()[n].trait)) plain.push_back(n);
    }
    return plain;
  }();
  for (const int trait : traits) add_conditions(trait, plain_);
  std::erase_if(plain_, [&](const Condition& c) {
    const UsualTrait& usual = usual_traits()[c.trait];
    const bool is_plain_value = usual.kind == Kind::kColour || c.value <= (usual.is_rank ? 0 : 1);
    return c.test > Test::kUnequal || !is_plain_value || !is_in_every_grid(c.set);
  });
  keep_shortest(plain_);
  groups_.push_back(everyone_);
  for (const Condition& c : plain_) groups_.push_back({c.set, c.bits, &c});
  add_changing_groups();
  return groups_;
}

const std::vector<Choice>& Cast::movers() {
  constexpr std::size_t kMostCovers = 3;
  constexpr std::size_t kMostMovers = 7;
  if (std::exchange(has_movers_, true) || changed_.none()) return movers_;
  const auto idle = [&](const Choice& group) { return (group.set & ~changed_ & ~tested_).count(); };
  for (const Choice& group : groups()) {
    if ((changed_ & ~group.set).none()) movers_.push_back(group);
  }
  std::ranges::stable_sort(movers_, {}, idle);
  if (movers_.size() > kMostCovers) movers_.resize(kMostCovers);
  for (const Choice& group : groups()) {
    const bool is_part = (changed_ & ~group.set).any();
    if (is_part && 2 * idle(group) < (group.set & changed_).count() &&
        movers_.size() < kMostMovers) {
      movers_.push_back(group);
    }
  }
  return movers_;
}

void Cast::add_ranked_pairs(const Choice& seekers, std::vector<Pairs>& list) {
  using ops::Pairing;
  constexpr std::array kOrders = {Feature::kLeft, Feature::kTop, Feature::kSize};
  const auto add = [&](const Choice& candidates, Pairing pairing, Feature own, Feature other) {
    // Lists that are paired by rank mostly have one length.
    const bool is_even = std::ranges::all_of(by_grid_, [&](const Set& all) {
      return (all & seekers.set).count() == (all & candidates.set).count();
    });
    const double doubt =
        (is_even ? 0 : 3) + (reading_ == ops::Reading::kCells ? (is_even ? 4 : 8) : 0);
    list.push_back({candidates,
                    {static_cast<int>(pairing), static_cast<int>(own), static_cast<int>(other)},
                    word_for(pairing).bits + (own == other ? 5.0 : 7.0) + doubt,
                    &seekers});
  };
  for (const Feature own : kOrders) {
    for (const Feature other : kOrders) {
      for (const Pairing pairing : {Pairing::kSame, Pairing::kOpposite}) {
        if (seekers.first != nullptr) add(all_but(seekers), pairing, own, other);
        if (own != other || pairing != Pairing::kSame) add(seekers, pairing, own, other);
      }
    }
  }
  for (const Feature own : {Feature::kLeft, Feature::kTop, Feature::kSize, Feature::kBearing}) {
    add(seekers, Pairing::kNext, own, own);
    add(seekers, Pairing::kPrevious, own, own);
  }
}

const std::vector<Pairs>& Cast::pairs() {
  if (!pairs_.empty()) return pairs_;
  std::vector<Pairs> list;
  for (const Choice& group : groups()) {
    for (int relation = 0; relation < static_cast<int>(Relation::kEnd); ++relation) {
      list.push_back({group, {relation}, group.bits + ops::word_for_step(relation).bits});
    }
  }
  for (std::size_t n = 0; n < std::min<std::size_t>(movers().size(), 2); ++n) {
    add_ranked_pairs(movers_[n], list);
  }
  meter_.spend(couples_ / 8 + list.size() * (scenes_.size() + couples_ / 600) / 5);
  sort_by_bits(list);
  std::set<std::vector<std::vector<int>>> seen;
  for (Pairs& pairs : list) {
    const Set& seekers = pairs.seekers != nullptr ? pairs.seekers->set : everyone_.set;
    bool is_used = true;
    for (std::size_t g = 0; is_used && g < scenes_.size(); ++g) {
      pairs.partners.push_back(
          linked(scenes_[g], flags(seekers, g), flags(pairs.candidates.set, g), pairs.link));
      // A rule may have nothing to do in one demo, but hardly in the test.
      is_used = g < demos_ || std::ranges::any_of(pairs.partners[g], [](int n) { return n >= 0; });
    }
    if (is_used && seen.insert(pairs.partners).second) pairs_.push_back(std::move(pairs));
  }
  return pairs_;
}

const std::vector<Ink>& Cast::inks() {
  if (!inks_.empty()) return inks_;
  for (int n = 0; n < std::ssize(usual_traits()); ++n) {
    const UsualTrait& usual = usual_traits()[n];
    if (usual.kind != Kind::kColour) continue;
    inks_.push_back({{values(n).begin(), values(n).end()}, usual.bits, usual.trait});
  }
  for (const Pairs& each : pairs()) {
    // In a legend, what a colour or a shape stands for is beside it.
    const auto relation = static_cast<Relation>(each.link[0]);
    const bool is_key = each.seekers == nullptr &&
                        (relation == Relation::kSameColour || relation == Relation::kSameShape);
    for (const Feature feature : std::span(kInkFeatures).first(is_key ? kInkFeatures.size() : 3)) {
      Ink ink{{}, each.bits + std::min(word_for(feature).bits, 5), trait(feature), &each};
      ink.bits += each.seekers != nullptr ? each.seekers->bits : 0;
      for (std::size_t g = 0; g < scenes_.size(); ++g) {
        const std::vector<int>& colours = scenes_[g].values(feature);
        for (const int partner : each.partners[g]) {
          ink.colours.push_back(static_cast<Colour>(partner < 0 ? -1 : colours[partner]));
        }
      }
      inks_.push_back(std::move(ink));
    }
  }
  meter_.spend(inks_.size() * (50 + size()) / 300);
  sort_by_bits(inks_);
  std::set<std::vector<Colour>> seen;
  std::erase_if(inks_, [&](const Ink& ink) { return !seen.insert(ink.colours).second; });
  return inks_;
}

Term Cast::term_for(const Condition& c) const {
  if (c.group == nullptr) {
    constexpr std::array kNames = {"having", "lacking", "having_over", "having_under"};
    return Term::call(kNames[static_cast<int>(c.test)],
                      {layer_, reading_, trait_term(usual_traits()[c.trait].trait), c.value});
  }
  constexpr std::array kPatterns = {
      "having_partner(_0, _1, _2, _3)", "outside(_0, having_partner(_0, _1, _2, _3))",
      "partners_of(_2, _1, outside(_0, _2), _3)",
      "outside(outside(_0, _2), partners_of(_2, _1, outside(_0, _2), _3))"};
  return term(
      kPatterns[static_cast<int>(c.test) - static_cast<int>(Test::kHasPartner)],
      {layer_, reading_, term_for(*c.group), relation_term(static_cast<Relation>(c.value))});
}

Term Cast::term_for(const Choice& choice) const {
  Term chosen = choice.first != nullptr ? term_for(*choice.first) : layer_;
  if (choice.second != nullptr) chosen = Term::call("within", {chosen, term_for(*choice.second)});
  return choice.is_negated ? Term::call("outside", {layer_, chosen}) : chosen;
}

Term Cast::term_for(const Ink& ink) const {
  if (ink.pairs == nullptr) {
    return Term::call("colour_as", {layer_, reading_, trait_term(ink.trait)});
  }
  const Pairs& pairs = *ink.pairs;
  const Term feature = Term::name(word_for(static_cast<Feature>(ink.trait[0])).name);
  return Term::call("colour_from",
                    {pairs.seekers != nullptr ? term_for(*pairs.seekers) : layer_, reading_,
                     term_for(pairs.candidates), how_term({feature}, pairs.link)});
}

Term how_term(std::vector<Term> words, ops::Link link) {
  if (link.size() == 1) words.push_back(relation_term(static_cast<Relation>(link[0])));
  for (std::size_t n = 0; link.size() > 1 && n < link.size(); ++n) {
    words.push_back(Term::name(n == 0 ? word_for(static_cast<ops::Pairing>(link[n])).name
                                      : word_for(static_cast<Feature>(link[n])).name));
  }
  return Term::tuple(std::move(words));
}

}  // namespace arcbatt::search::objects

#include "search/objects/object_table.hpp"

#include <cmath>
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

/// They keep the hashes of different lists apart.
enum Seed : std::uint8_t { kTraitSeed, kInkSeed = 4, kConditionSeed, kGroupSeed, kPairsSeed };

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

ObjectTable::ObjectTable(const Problem& problem, Term layer, const std::vector<arc::Grid>& layers,
                         ops::Reading reading, double bits, Budget& budget)
    : layer_(std::move(layer)),
      reading_(reading),
      bits_(bits),
      demos_(problem.demos()),
      budget_(budget),
      firsts_{0} {
  scenes_.reserve(layers.size());
  for (const arc::Grid& grid : layers) {
    const Scene& scene = scenes_.emplace_back(grid, reading);
    firsts_.push_back(size() + scene.size());
    for (const ops::Object& object : scene.objects()) cells_ += object.size();
    couples_ += scene.size() <= Scene::kMostRelated ? scene.size() * scene.size() : 0;
    budget.spend(1 + grid.cells.size() / 400);
    if (size() > kMostObjects) return;
  }
  budget.spend(cells_ / 100);
  by_grid_.resize(scenes_.size());
  for (std::size_t g = 0; g < scenes_.size(); ++g) {
    for (int n = first(g); n < first(g + 1); ++n) {
      everyone_.set.insert(n);
      by_grid_[g].insert(n);
      tested_.insert(n, g >= demos_);
      const auto changes = [&](ops::Offset place) {
        return ops::at(problem.outputs[g], place) != ops::at(layers[g], place);
      };
      changed_.insert(n,
                      g < demos_ && std::ranges::any_of(scenes_[g][n - first(g)].places, changes));
    }
  }
}

void ObjectTable::deepen(double depth) {
  constexpr double kUsualObjects = 25;
  depth_ = std::max(0.0, depth - bits_ - 1.5 * std::log2(std::max(1.0, size() / kUsualObjects)));
}

Choice ObjectTable::all_but(const Choice& choice) const {
  return {everyone_.set - choice.set, 1, choice.first, choice.second, !choice.is_negated};
}

ops::Flags ObjectTable::flags(const ObjectSet& set) const {
  ops::Flags result(size());
  for (int n = 0; n < std::ssize(result); ++n) result[n] = set[n] ? 1 : 0;
  return result;
}

bool ObjectTable::is_in_every_grid(const ObjectSet& set) const {
  return std::ranges::all_of(by_grid_, [&](const ObjectSet& own) { return (own & set).any(); });
}

int ObjectTable::demos_with(const ObjectSet& set) const {
  int count = 0;
  for (std::size_t g = 0; g < demos_; ++g) count += (by_grid_[g] & set).any() ? 1 : 0;
  return count;
}

std::span<const int> ObjectTable::numbers(int trait) {
  numbers_.resize(usual_traits().size());
  std::vector<int>& all = numbers_[trait];
  if (!all.empty()) return all;
  all.resize(size());
  const UsualTrait& usual = usual_traits()[trait];
  const std::span<const int> base = usual.base < 0 ? std::span<const int>() : numbers(usual.base);
  for (std::size_t g = 0; g < scenes_.size(); ++g) {
    if (usual.base < 0) {
      std::ranges::copy(scenes_[g].values(static_cast<Feature>(usual.trait[0])), &all[first(g)]);
    } else {
      scenes_[g].apply(usual.trait.back(), in_grid(base, g), in_grid(all, g));
    }
  }
  const bool is_relation = usual.trait.back() < static_cast<int>(Relation::kEnd);
  budget_.spend(1 + size() / 50 +
                (usual.base < 0 ? 1 + cells_ / 150
                 : is_relation  ? couples_ / 600
                                : 0));
  return all;
}

Column ObjectTable::column_of(int trait) {
  const UsualTrait& usual = usual_traits()[trait];
  Column column{std::vector<std::int8_t>(size()), usual.bits, trait};
  std::ranges::transform(numbers(trait), column.values.begin(), [kind = usual.kind](int number) {
    return ops::trait_value(number, kind);
  });
  return column;
}

const std::deque<Column>& ObjectTable::traits() {
  const std::vector<UsualTrait>& all = usual_traits();
  for (auto n = std::ssize(is_repeat_); n < std::ssize(all) && all[n].bits <= depth_; ++n) {
    // What is made from a repeat has been made from the original. Only a few traits get remainders.
    const int step = all[n].trait.back();
    const bool is_remainder = all[n].trait.size() > 2 || step == static_cast<int>(Aspect::kThirds);
    is_repeat_.push_back(all[n].base >= 0 && is_repeat_[all[n].base] && !is_remainder);
    if (is_repeat_.back()) continue;
    Column column = column_of(static_cast<int>(n));
    const auto demos = std::span(column.values).first(in_demos());
    const bool varies = std::ranges::count(demos, demos[0]) < in_demos();
    const bool is_new =
        seen_.improves(hash_of(column.values, kTraitSeed + static_cast<int>(all[n].kind)));
    is_repeat_.back() = !is_new || (!varies && n > 0);
    if (is_new && (varies || all[n].kind == Kind::kColour)) traits_.push_back(std::move(column));
  }
  return traits_;
}

template <class Add>
void ObjectTable::for_each_test(const Column& column, Add add) const {
  constexpr std::size_t kMostValues = 16;
  const UsualTrait& usual = usual_traits()[column.trait];
  // From -1 up, the values that the demos have.
  ObjectSet shown;
  for (int n = 0; n < in_demos(); ++n) shown.insert(column.values[n] + 1);
  std::array<int, kMostValues + 1> values{};
  std::size_t count = 0;
  for (int w = 0; w < 3; ++w) {
    for (auto bits = shown.words[w]; bits != 0 && count <= kMostValues; bits &= bits - 1) {
      values[count++] = 64 * w + std::countr_zero(bits) - 1;
    }
  }
  for (std::size_t k = 0; count > 1 && k < std::min(count, usual.is_rank ? 3 : kMostValues); ++k) {
    const int value = values[k];
    const ObjectSet equal = objects_where(column.values, [=](int own) { return own == value; });
    // A value that belongs to the rule, and not to one grid, is seen in several.
    const double doubt = (demos_with(equal) < 2 ? 2 : 0) + ((equal & tested_).any() ? 0 : 2);
    const double bits = usual.bits + value_bits(usual, value) + doubt;
    add({equal, bits, {Test::kEqual, column.trait, value}});
    add({everyone_.set - equal, bits + 0.5, {Test::kUnequal, column.trait, value}});
    if (usual.kind != Kind::kAmount || k + 1 == count) continue;
    const int limit = (value + values[k + 1]) / 2;
    const ObjectSet over = objects_where(column.values, [=](int own) { return own > limit; });
    add({over, usual.bits + 4.5, {Test::kOver, column.trait, limit}});
    add({everyone_.set - over, usual.bits + 4.5, {Test::kUnder, column.trait, limit + 1}});
  }
  budget_.spend(1 + count * (60 + size()) / 800);
}

void ObjectTable::add_condition(const Choice& choice) {
  const auto words = std::span(choice.set.words).first((size() + 63) / 64);
  if (seen_.improves(hash_of(words, kConditionSeed), choice.bits)) conditions_.push_back(choice);
}

void ObjectTable::add_relation(int group, Relation relation, double bits) {
  const ObjectSet& members = groups_[group].set;
  const ObjectSet others = everyone_.set - members;
  const ops::Flags inner = flags(members), outer = flags(others);
  std::vector<int> inward(size()), outward(size());
  ObjectSet having, being;
  for (std::size_t g = 0; g < scenes_.size(); ++g) {
    scenes_[g].find_partners(relation, in_grid(inner, g), in_grid(inward, g));
    scenes_[g].find_partners(relation, in_grid(outer, g), in_grid(outward, g));
    for (int n = first(g); n < first(g + 1); ++n) {
      having.insert(n, inward[n] >= 0);
      if (members[n] && outward[n] >= 0) being.insert(first(g) + outward[n]);
    }
  }
  const auto test = [=](Test which) {
    return Condition{which, -1, static_cast<int>(relation), group};
  };
  add_condition({having, bits, test(Test::kHasPartner)});
  add_condition({everyone_.set - having, bits + 1, test(Test::kHasNone)});
  add_condition({being, bits + 1, test(Test::kIsPartner)});
  add_condition({others - being, bits + 2, test(Test::kIsNone)});
  budget_.spend(1 + size() / 60 + couples_ / 2000);
}

const std::vector<Choice>& ObjectTable::conditions() {
  for (traits(); tested_traits_ < traits_.size(); ++tested_traits_) {
    for_each_test(traits_[tested_traits_], [&](const Choice& choice) { add_condition(choice); });
  }
  // A trait's condition has a value to name as well.
  constexpr double kShortestRelation = 7;
  const double most_bits = depth_ + 4;
  if (most_bits < kShortestRelation || most_bits == relation_bits_) return conditions_;
  for (int group = 1; group < std::ssize(groups()); ++group) {
    if (2 * groups_[group].set.count() > size()) continue;
    for (int relation = 0; relation < static_cast<int>(Relation::kEnd); ++relation) {
      const double bits = 1 + groups_[group].bits + ops::word_for_step(relation).bits;
      if (bits > relation_bits_ && bits <= most_bits) {
        add_relation(group, static_cast<Relation>(relation), bits);
      }
    }
  }
  relation_bits_ = most_bits;
  return conditions_;
}

void ObjectTable::add_changing_groups() {
  const auto is_changing = [&](const Choice& each) { return each.set - tested_ == changed_; };
  if (!changed_.any() || std::ranges::any_of(groups_, is_changing)) return;
  Choice changing{.set = {}, .bits = 12};
  for (const Column& column : traits()) {
    if (column.bits >= changing.bits) break;
    for_each_test(column, [&](const Choice& choice) {
      if (choice.bits < changing.bits && is_changing(choice)) changing = choice;
    });
  }
  if (!changing.first.is_some()) return;
  groups_.push_back(changing);
  groups_.push_back(all_but(changing));
  groups_.back().bits += changing.bits;
}

const std::vector<Choice>& ObjectTable::groups() {
  if (!groups_.empty()) return groups_;
  static const std::vector<int> plain_traits = [] {
    std::vector<int> plain;
    for (int n = 0; n < std::ssize(usual_traits()); ++n) {
      if (is_plain(usual_traits()[n].trait)) plain.push_back(n);
    }
    return plain;
  }();
  std::vector<Choice> plain = {everyone_};
  for (const int trait : plain_traits) {
    const UsualTrait& usual = usual_traits()[trait];
    for_each_test(column_of(trait), [&](const Choice& c) {
      const bool is_plain_value =
          usual.kind == Kind::kColour || c.first.value <= (usual.is_rank ? 0 : 1);
      if (c.first.test <= Test::kUnequal && is_plain_value && is_in_every_grid(c.set))
        plain.push_back(c);
    });
  }
  std::ranges::stable_sort(plain, {}, &Choice::bits);
  for (const Choice& choice : plain) {
    if (seen_.improves(hash_of(choice.set.words, kGroupSeed))) groups_.push_back(choice);
  }
  add_changing_groups();
  return groups_;
}

const std::vector<Choice>& ObjectTable::movers() {
  constexpr std::size_t kMostCovers = 3;
  constexpr std::size_t kMostMovers = 7;
  if (std::exchange(has_movers_, true) || !changed_.any()) return movers_;
  const auto idle = [&](const Choice& group) { return (group.set - changed_ - tested_).count(); };
  for (const Choice& group : groups()) {
    if (!(changed_ - group.set).any()) movers_.push_back(group);
  }
  std::ranges::stable_sort(movers_, {}, idle);
  if (movers_.size() > kMostCovers) movers_.resize(kMostCovers);
  for (const Choice& group : groups()) {
    const bool is_part = (changed_ - group.set).any();
    if (is_part && 2 * idle(group) < (group.set & changed_).count() &&
        movers_.size() < kMostMovers) {
      movers_.push_back(group);
    }
  }
  return movers_;
}

void ObjectTable::list_ranked_pairs(const Choice& seekers) {
  using ops::Pairing;
  constexpr std::array kOrders = {Feature::kLeft, Feature::kTop, Feature::kSize};
  // Lists that are paired by rank mostly have one length.
  const bool are_half = std::ranges::all_of(by_grid_, [&](const ObjectSet& all) {
    return 2 * (all & seekers.set).count() == all.count();
  });
  const auto add = [&](bool seeks_others, Pairing pairing, Feature own, Feature other) {
    const bool is_even = are_half || !seeks_others;
    const double doubt =
        (is_even ? 0 : 3) + (reading_ == ops::Reading::kCells ? (is_even ? 4 : 8) : 0);
    const double bits = word_for(pairing).bits + (own == other ? 5.0 : 7.0) + doubt;
    links_.push_back({bits - 2.4,
                      bits,
                      {static_cast<int>(pairing), static_cast<int>(own), static_cast<int>(other)},
                      &seekers,
                      true,
                      seeks_others});
  };
  for (const Feature own : kOrders) {
    for (const Feature other : kOrders) {
      for (const Pairing pairing : {Pairing::kSame, Pairing::kOpposite}) {
        if (seekers.first.is_some()) add(true, pairing, own, other);
        if (own != other || pairing != Pairing::kSame) add(false, pairing, own, other);
      }
    }
  }
  for (const Feature own : {Feature::kLeft, Feature::kTop, Feature::kSize, Feature::kBearing}) {
    add(false, Pairing::kNext, own, own);
    add(false, Pairing::kPrevious, own, own);
  }
}

void ObjectTable::list_pairs() {
  for (const Choice& group : groups()) {
    for (int relation = 0; relation < static_cast<int>(Relation::kEnd); ++relation) {
      const double bits = ops::word_for_step(relation).bits;
      links_.push_back({bits + 0.2 * group.bits, bits + group.bits, {relation}, &group});
    }
  }
  for (std::size_t n = 0; n < std::min<std::size_t>(movers().size(), 2); ++n) {
    list_ranked_pairs(movers_[n]);
  }
  std::ranges::stable_sort(links_, {}, &Link::rarity);
  std::ranges::reverse(links_);
  budget_.spend(links_.size() / 20 + cells_ / 50);
}

bool ObjectTable::try_next_pairs() {
  if (!std::exchange(has_listed_pairs_, true)) list_pairs();
  if (links_.empty()) return false;
  const Link link = links_.back();
  links_.pop_back();
  Pairs made{link.seeks_others ? all_but(*link.group) : *link.group,
             {link.words.begin(), link.words.begin() + (link.is_by_rank ? 3 : 1)},
             link.bits,
             link.is_by_rank ? link.group : nullptr,
             link.rarity,
             std::vector<int>(size())};
  const ops::Flags eligible = flags(made.candidates.set);
  const ops::Flags seekers = link.is_by_rank ? flags(link.group->set) : ops::Flags();
  budget_.spend(1 + (link.is_by_rank ? size() / 30 : couples_ / 1500));
  // A rule may have nothing to do in one demo, but hardly in the test.
  for (std::size_t g = scenes_.size(); g-- > 0;) {
    const std::span<int> own = in_grid(made.partners, g);
    if (link.is_by_rank) {
      std::ranges::copy(linked(scenes_[g], in_grid(seekers, g), in_grid(eligible, g), made.link),
                        own.begin());
    } else {
      scenes_[g].find_partners(static_cast<Relation>(link.words[0]), in_grid(eligible, g), own);
    }
    if (g >= demos_ && std::ranges::max(own) < 0) return true;
  }
  if (seen_.improves(hash_of(made.partners, kPairsSeed), made.bits))
    pairs_.push_back(std::move(made));
  return true;
}

const Pairs* ObjectTable::pairs(std::size_t position) {
  while (position >= pairs_.size() && try_next_pairs()) {
  }
  return position < pairs_.size() ? &pairs_[position] : nullptr;
}

void ObjectTable::add_ink(Column ink) {
  if (seen_.improves(hash_of(ink.values, kInkSeed), ink.bits)) inks_.push_back(std::move(ink));
}

void ObjectTable::add_inks(const Pairs& pairs) {
  // In a legend, what a colour or a shape stands for is beside it.
  const auto relation = static_cast<Relation>(pairs.link[0]);
  const bool is_key = pairs.seekers == nullptr &&
                      (relation == Relation::kSameColour || relation == Relation::kSameShape);
  for (const Feature feature : std::span(kInkFeatures).first(is_key ? kInkFeatures.size() : 3)) {
    if (feature == Feature::kMinorColour && !has_mixed_objects()) continue;
    Column ink{std::vector<std::int8_t>(size()), pairs.bits + std::min(word_for(feature).bits, 5),
               static_cast<int>(feature), &pairs};
    ink.bits += pairs.seekers != nullptr ? pairs.seekers->bits : 0;
    for (std::size_t g = 0; g < scenes_.size(); ++g) {
      std::ranges::transform(in_grid(pairs.partners, g), in_grid(ink.values, g).begin(),
                             [colours = scenes_[g].values(feature).data()](int partner) {
                               return partner < 0 ? -1 : colours[partner];
                             });
    }
    add_ink(std::move(ink));
  }
  budget_.spend((is_key ? 1 : 0) + (100 + size()) / 150);
}

const std::deque<Column>& ObjectTable::inks() {
  for (traits(); inked_traits_ < traits_.size(); ++inked_traits_) {
    const Column& column = traits_[inked_traits_];
    if (usual_traits()[column.trait].kind == Kind::kColour) add_ink(column);
  }
  constexpr double kLeastRarity = 2;
  const double most = depth_ - 2;
  while (most >= kLeastRarity && pairs(inked_pairs_) != nullptr &&
         pairs_[inked_pairs_].rarity <= most) {
    add_inks(pairs_[inked_pairs_++]);
  }
  return inks_;
}

Term ObjectTable::term_for(const Condition& c) const {
  if (c.group < 0) {
    constexpr std::array kNames = {"having", "lacking", "having_over", "having_under"};
    return Term::call(kNames[static_cast<int>(c.test)],
                      {layer_, reading_, trait_term(usual_traits()[c.trait].trait), c.value});
  }
  constexpr std::array kPatterns = {
      "having_partner(_0, _1, _2, _3)", "outside(_0, having_partner(_0, _1, _2, _3))",
      "partners_of(_2, _1, outside(_0, _2), _3)",
      "outside(outside(_0, _2), partners_of(_2, _1, outside(_0, _2), _3))"};
  return term(kPatterns[static_cast<int>(c.test) - static_cast<int>(Test::kHasPartner)],
              {layer_, reading_, term_for(groups_[c.group]),
               relation_term(static_cast<Relation>(c.value))});
}

Term ObjectTable::term_for(const Choice& choice) const {
  Term chosen = choice.first.is_some() ? term_for(choice.first) : layer_;
  if (choice.second.is_some()) chosen = Term::call("within", {chosen, term_for(choice.second)});
  return choice.is_negated ? Term::call("outside", {layer_, chosen}) : chosen;
}

Term ObjectTable::ink_term(const Column& ink) const {
  if (ink.pairs == nullptr) {
    return Term::call("colour_as", {layer_, reading_, trait_term(usual_traits()[ink.trait].trait)});
  }
  const Pairs& pairs = *ink.pairs;
  const Term feature = Term::name(word_for(static_cast<Feature>(ink.trait)).name);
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

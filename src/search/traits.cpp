#include "search/traits.hpp"

#include <algorithm>
#include <utility>

namespace arcbatt::search {
namespace {

using ops::Aspect;
using ops::Feature;
using ops::Kind;
using ops::Relation;

template <class Step>
UsualTrait then(UsualTrait base, Step step, Kind kind, bool is_rank = false) {
  base.trait.push_back(static_cast<int>(step));
  base.bits += ops::word_for_step(static_cast<int>(step)).bits;
  return {std::move(base.trait), kind, base.bits, is_rank};
}

void add_ranks(const UsualTrait& base, std::vector<UsualTrait>& traits) {
  traits.push_back(then(base, Aspect::kFromHighest, Kind::kAmount, true));
  traits.push_back(then(base, Aspect::kFromLowest, Kind::kAmount, true));
}

void add_traits_of(Feature feature, std::vector<UsualTrait>& traits) {
  const ops::Word& word = word_for(feature);
  const UsualTrait base{trait(feature), word.kind, static_cast<double>(word.bits)};
  traits.push_back(base);
  if (word.kind == Kind::kAmount) {
    add_ranks(base, traits);
    traits.push_back(then(base, Aspect::kIsPositive, Kind::kClass));
    traits.push_back(then(base, Aspect::kParity, Kind::kClass));
    if (word.bits <= 5) {
      traits.push_back(then(base, Aspect::kFromHighestAlike, Kind::kAmount, true));
      traits.push_back(then(base, Aspect::kFromLowestAlike, Kind::kAmount, true));
    }
  }
  if (word.kind == Kind::kCode || word.bits <= 5) {
    const UsualTrait sharers = then(base, Aspect::kSharers, Kind::kAmount);
    traits.push_back(sharers);
    if (word.kind == Kind::kCode || word.bits <= 4) add_ranks(sharers, traits);
  }
  if (feature == Feature::kTop || feature == Feature::kLeft || feature == Feature::kBottom ||
      feature == Feature::kRight) {
    const UsualTrait rank = then(base, Aspect::kFromLowest, Kind::kAmount);
    traits.push_back(then(rank, Aspect::kParity, Kind::kClass));
    traits.push_back(then(rank, Aspect::kThirds, Kind::kClass));
    traits.push_back(then(base, Aspect::kThirds, Kind::kClass));
  }
  for (int n = 0; n < static_cast<int>(Relation::kEnd); ++n) {
    const bool is_close = ops::word_for_step(n).bits <= 3;
    const bool is_telling =
        feature == Feature::kSize || feature == Feature::kShape || feature == Feature::kMinorColour;
    if (feature != Feature::kColour && !(is_close && is_telling)) continue;
    traits.push_back(then(base, n, word.kind));
    traits.back().bits += 2;
  }
}

}  // namespace

const std::vector<UsualTrait>& usual_traits() {
  static const std::vector<UsualTrait> all = [] {
    std::vector<UsualTrait> traits;
    for (int n = 0; n < static_cast<int>(Feature::kEnd); ++n) {
      add_traits_of(static_cast<Feature>(n), traits);
    }
    std::ranges::stable_sort(traits, {}, &UsualTrait::bits);
    for (UsualTrait& each : traits) {
      const ops::Trait base(each.trait.begin(), each.trait.end() - 1);
      const auto found = std::ranges::find(traits, base, &UsualTrait::trait);
      if (found != traits.end()) each.base = static_cast<int>(found - traits.begin());
    }
    return traits;
  }();
  return all;
}

Term trait_term(const ops::Trait& trait) {
  std::vector<Term> words = {Term::name(word_for(static_cast<Feature>(trait[0])).name)};
  for (const int step : std::span(trait).subspan(1)) {
    words.push_back(Term::name(ops::word_for_step(step).name));
  }
  return Term::tuple(std::move(words));
}

Term relation_term(Relation relation) {
  return Term::name(ops::word_for_step(static_cast<int>(relation)).name);
}

}  // namespace arcbatt::search

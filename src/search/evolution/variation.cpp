#include "search/evolution/variation.hpp"

#include <algorithm>
#include <utility>

namespace arcbatt::search::evolution {
namespace {

constexpr int kLeastNumber = -2;
constexpr int kMostNumber = 30;
/// From this depth on productions are simple ones, and at twice that they are given up.
constexpr int kSimpleDepth = 3;
constexpr int kSiteDraws = 12;
constexpr std::size_t kMostGaps = 8;

constexpr unsigned bit(Sort sort) { return 1U << static_cast<int>(sort); }
constexpr unsigned kPatches = bit(Sort::kIndices) | bit(Sort::kObject);

/// The sorts that can stand in for one.
unsigned like(Sort sort) { return (bit(sort) & kPatches) != 0 ? kPatches : bit(sort); }

/// The values that are worth taking from this program, or from another, to fill a hole.
unsigned sorts_for(Hole hole) {
  switch (hole) {
    case Hole::kGrids: return bit(Sort::kGrids);
    case Hole::kPatch: return kPatches;
    case Hole::kObject: return bit(Sort::kObject);
    case Hole::kObjects: return bit(Sort::kObjects);
    case Hole::kVector: return bit(Sort::kPair);
    default: return 0;
  }
}

Hole hole_for(Sort sort) {
  switch (sort) {
    case Sort::kInteger: return Hole::kNumber;
    case Sort::kPair: return Hole::kVector;
    case Sort::kGrid: return Hole::kGrid;
    case Sort::kIndices: return Hole::kPatch;
    case Sort::kObject: return Hole::kObject;
    case Sort::kObjects: return Hole::kObjects;
    case Sort::kGrids: return Hole::kGrids;
    default: return Hole::kUnknown;
  }
}

bool is_colour(Hole hole) { return hole == Hole::kInk || hole == Hole::kHue; }

/// A step before `end` of one of the sorts, or `kNothing`.
Operand draw_step(const Genome& genome, Operand end, unsigned sorts, Random& random) {
  std::uint32_t count = 0;
  for (Operand n = 0; n < end; ++n) count += sorts >> static_cast<int>(genome.steps[n].sort) & 1;
  std::uint32_t left = random.below(count);
  for (Operand n = 0; n < end; ++n) {
    if ((bit(genome.steps[n].sort) & sorts) != 0 && left-- == 0) return n;
  }
  return kNothing;
}

}  // namespace

std::string_view change_name(Change change) {
  constexpr std::array<std::string_view, 8> kNames = {"constant", "fact",   "swap",  "rewire",
                                                      "insert",   "delete", "cross", "recolour"};
  return kNames.at(static_cast<std::size_t>(change));
}

Variation::Variation(Vocabulary& vocabulary, Typer& typer, Random& random)
    : vocabulary_(vocabulary),
      typer_(typer),
      random_(random),
      grammar_(vocabulary),
      truths_{vocabulary.constant(lang::Value::boolean(false)),
              vocabulary.constant(lang::Value::boolean(true))} {
  for (int value = kLeastNumber; value <= kMostNumber; ++value) {
    numbers_.push_back(vocabulary.constant(lang::Value::integer(value)));
  }
}

Operand Variation::number(std::int64_t value) {
  return numbers_[std::clamp<std::int64_t>(value, kLeastNumber, kMostNumber) - kLeastNumber];
}

void Variation::set_task(const arc::Task& task) {
  // In how many demos each colour is met, and is drawn.
  std::array<std::size_t, 10> met{};
  std::array<std::size_t, 10> drawn{};
  keeps_shape_ = true;
  for (const auto& [input, output] : task.demos) {
    const bool in_place = input.height == output.height && input.width == output.width;
    keeps_shape_ = keeps_shape_ && in_place;
    unsigned before = 0;
    unsigned after = 0;
    for (const int cell : input.cells) before |= 1U << (cell & 15);
    for (std::size_t n = 0; n < output.cells.size(); ++n) {
      if (!in_place || input.cells[n] != output.cells[n]) after |= 1U << (output.cells[n] & 15);
    }
    for (std::size_t colour = 0; colour < met.size(); ++colour) {
      met[colour] += before >> colour & 1;
      drawn[colour] += after >> colour & 1;
    }
  }
  // A colour that only some demos have is seldom a constant of the task.
  const auto weight = [&](std::size_t demos) -> std::size_t {
    return demos == task.demos.size() ? 12 : std::min<std::size_t>(demos, 1);
  };
  inks_.assign(1, 0);
  hues_.assign(1, 0);
  for (int colour = 0; colour < 10; ++colour) {
    inks_.insert(inks_.end(), weight(drawn[colour]), colour);
    hues_.insert(hues_.end(), std::max(weight(met[colour]), weight(drawn[colour]) / 4), colour);
  }
}

void Variation::begin(const Setting& setting, Genome& child) {
  work_ = &child;
  setting_ = setting;
  mate_ = nullptr;
}

bool Variation::mutate(const Genome& parent, const Setting& setting, Genome& child) {
  child = parent;
  begin(setting, child);
  const std::uint32_t roll = random_.below(100);
  return apply_changes(roll < 75 ? 1 : roll < 95 ? 2 : 3);
}

bool Variation::transplant(const Genome& stranger, const Setting& setting, Genome& child) {
  child.language = stranger.language;
  child.steps.clear();
  child.era = typer_.era();
  begin(setting, child);
  change_ = Change::kRecolour;
  child.result = copy(stranger, stranger.result, {}, true);
  return child.result != kNothing && apply_changes(random_.chance(75) ? 1 : 0);
}

bool Variation::apply_changes(int count) {
  constexpr std::array<std::pair<Change, std::uint32_t>, 7> kShares = {{{Change::kInsert, 38},
                                                                        {Change::kRewire, 20},
                                                                        {Change::kSwap, 13},
                                                                        {Change::kCross, 12},
                                                                        {Change::kConstant, 10},
                                                                        {Change::kDelete, 6},
                                                                        {Change::kFact, 1}}};
  for (int n = 0; n < count; ++n) {
    settled_ = reach_ = static_cast<Operand>(work_->steps.size());
    focus_ = work_->result;
    std::uint32_t roll = random_.below(100);
    const auto* share = kShares.data();
    for (; roll >= share->second; ++share) roll -= share->second;
    change_ = settled_ == 0 && share->first != Change::kCross ? Change::kInsert : share->first;
    if (!apply(change_)) return false;
    work_->prune();
  }
  return typer_.is_linkable(*work_);
}

bool Variation::apply(Change change) {
  switch (change) {
    case Change::kConstant: return change_constant(false);
    case Change::kFact: return change_constant(true);
    case Change::kSwap: return swap_primitive();
    case Change::kRewire: return rewire();
    case Change::kInsert: return insert_step();
    case Change::kDelete: return delete_step();
    default: return cross();
  }
}

template <class Wanted>
Variation::Site Variation::find_site(Wanted wanted) {
  for (int draw = 0; draw < kSiteDraws && settled_ > 0; ++draw) {
    const auto n = static_cast<Operand>(random_.below(settled_));
    const std::size_t position = random_.below(work_->steps[n].count);
    const Site site{n, position, work_->steps[n].operands[position]};
    if (!wanted(site)) continue;
    reach_ = n;
    focus_ = kInput;
    return site;
  }
  return {};
}

Hole Variation::hole_at(const Site& site) {
  const Hole role = grammar_.role(work_->steps[site.step], site.position);
  return role != Hole::kUnknown ? role : hole_for(sort(site.operand));
}

bool Variation::change_constant(bool to_fact) {
  const Site site = find_site([&](const Site& place) {
    return !is_step(place.operand) &&
           (bit(sort(place.operand)) & (bit(Sort::kInteger) | bit(Sort::kPair))) != 0;
  });
  if (site.step == kNothing) return false;
  Hole hole = grammar_.role(work_->steps[site.step], site.position);
  const lang::Value old = typer_.meaning(site.operand).value;
  Operand value = kNothing;
  if (!to_fact) {
    value = literal(hole, old);
  } else {
    if (hole != Hole::kSelector) {
      hole = !old.is_integer()       ? Hole::kSizeFact
             : hole == Hole::kNumber ? Hole::kNumberFact
                                     : Hole::kColourFact;
    }
    value = random_.among(grammar_[hole].all)->genome.result;
  }
  const bool everywhere = !old.is_boolean() && random_.chance(30);
  return everywhere ? substitute(site.operand, value) : set_part(site, value);
}

Operand Variation::literal(Hole hole, lang::Value old) {
  if (hole == Hole::kFlag || old.is_boolean()) return truths_[old.is_true() ? 0 : 1];
  if (hole == Hole::kSelector) return number(random_.below(8));
  if (old.kind() == lang::Kind::kPair) {
    if (hole != Hole::kSize && random_.chance(60))
      return random_.among(grammar_[Hole::kDirection].all)->genome.result;
    const auto near = [&](int value) {
      return std::clamp(value, -kMostNumber, kMostNumber) + static_cast<int>(random_.below(3)) - 1;
    };
    const int i = near(old.i());
    return vocabulary_.constant(lang::Value::pair(i, near(old.j())));
  }
  if (hole == Hole::kInk) return number(random_.among(inks_));
  if (hole == Hole::kHue || (hole != Hole::kNumber && random_.chance(40))) {
    return number(random_.among(hues_));
  }
  if (random_.chance(50)) return number(random_.early(12));
  return number(std::clamp<std::int64_t>(old.number(), -99, 99) + (random_.chance(50) ? 1 : -1));
}

bool Variation::swap_primitive() {
  const Site site = find_site([&](const Site& place) {
    return !is_step(place.operand) && !grammar_.kin(vocabulary_[place.operand].primitive()).empty();
  });
  if (site.step == kNothing) return false;
  const Operand other = random_.among(grammar_.kin(vocabulary_[site.operand].primitive()));
  return random_.chance(15) ? substitute(site.operand, other) : set_part(site, other);
}

bool Variation::rewire() {
  const Site site = find_site([](const Site& place) { return place.position != 0; });
  if (site.step == kNothing) return false;
  const Hole hole = hole_at(site);
  const Sort old = sort(site.operand);
  Operand value = kNothing;
  if (hole == Hole::kUnknown || random_.chance(25)) {
    value = old == Sort::kGrid && random_.chance(30) ? kInput : existing(like(old));
  }
  if (value == kNothing) value = grow(hole, 1);
  const bool everywhere = is_step(site.operand) && random_.chance(50);
  return everywhere ? substitute(site.operand, value) : set_part(site, value);
}

bool Variation::insert_step() {
  Operand target = work_->result;
  if (settled_ > 0 && random_.chance(45)) {
    target = random_.chance(12) ? kInput : static_cast<Operand>(random_.below(settled_));
  }
  Hole hole = hole_for(sort(target));
  if (hole == Hole::kObject && random_.chance(60)) hole = Hole::kPatch;
  reach_ = std::max(target, -1) + 1;
  focus_ = hole == Hole::kGrid ? target : kInput;
  if (hole == Hole::kGrid) {
    const std::uint32_t reframes = keeps_shape_ ? 2 : setting_.has_shape ? 20 : 75;
    hole = random_.chance(reframes) ? Hole::kFrame : Hole::kEdit;
  }
  // A grid may also be drawn anew from the values that led to it.
  const auto& productions = hole == Hole::kFrame ? grammar_[hole].all : grammar_[hole].wrapping;
  if (productions.empty()) return false;
  return substitute(target, say(*random_.among(productions), 0, wrapped_by(hole), target));
}

bool Variation::delete_step() {
  const Site site = find_site([&](const Site& place) {
    return place.position != 0 && (like(sort(place.step)) & bit(sort(place.operand))) != 0;
  });
  return site.step != kNothing && substitute(site.step, site.operand);
}

bool Variation::cross() {
  if (settled_ == 0 || random_.chance(35)) {
    const Strain* const mate = choose_mate();
    if (mate == nullptr) return false;
    // The mate runs before this program, or after it.
    const Operand target = random_.chance(25) ? kInput : work_->result;
    const Binding input{kInput, target};
    return substitute(target, copy(mate->genome, mate->genome.result, {&input, 1}, true));
  }
  const Site site = find_site([&](const Site& place) {
    return place.position != 0 && sort(place.operand) != Sort::kOther;
  });
  if (site.step == kNothing) return false;
  const Sort old = sort(site.operand);
  return set_part(site, graft(hole_at(site) == Hole::kPatch ? kPatches : bit(old)));
}

Operand Variation::add(Step& step, bool is_typed) {
  if (std::ranges::find(step.parts(), kNothing) != step.parts().end()) return kNothing;
  step.hash = vocabulary_.hash(*work_, step);
  if (const Operand known = work_->find(step.hash); known != kNothing) return known;
  if (!is_typed && !typer_.check(*work_, step)) return kNothing;
  work_->steps.push_back(step);
  return static_cast<Operand>(work_->steps.size() - 1);
}

bool Variation::substitute(Operand from, Operand to) {
  if (to == kNothing || to == from) return false;
  const Operand first = std::max(from, -1) + 1;
  places_.resize(settled_);
  const auto place_of = [&](Operand old) {
    return old == from ? to : old >= first ? places_[old] : old;
  };
  for (Operand n = first; n < settled_; ++n) {
    Step step = work_->steps[n];
    bool has_changed = false;
    bool is_typed = step.call.result != 0;
    for (Operand& part : step.parts()) {
      const Operand old = std::exchange(part, place_of(part));
      if (part == old) continue;
      has_changed = true;
      is_typed = is_typed && typer_.type(*work_, part) == typer_.type(*work_, old);
    }
    places_[n] = has_changed ? add(step, is_typed) : n;
    if (places_[n] == kNothing) return false;
  }
  work_->result = place_of(work_->result);
  return true;
}

bool Variation::set_part(const Site& site, Operand value) {
  Step step = work_->steps[site.step];
  step.operands[site.position] = value;
  return substitute(site.step, add(step));
}

Operand Variation::copy(const Genome& from, Operand root, std::span<const Binding> bindings,
                        bool recolours) {
  if (root == from.result) {
    places_.assign(from.steps.size(), 1);
  } else {
    mark_needed(from, root, places_);
  }
  const auto place_of = [&](Operand old) {
    if (is_step(old)) return places_[old];
    if (old == kGiven && !setting_.has_given) old = kInput;
    const auto bound = std::ranges::find(bindings, old, &Binding::atom);
    return bound != bindings.end() ? bound->value : old;
  };
  std::array<Operand, 10> colours{};
  for (std::size_t n = 0; n < places_.size(); ++n) {
    if (places_[n] == 0) continue;
    Step step = from.steps[n];
    for (std::size_t position = step.count; position-- > 0;) {
      Operand& part = step.operands[position];
      const lang::Value value =
          recolours && !is_step(part) ? vocabulary_[part].value : lang::Value();
      part = place_of(part);
      if (!value.is_integer() || value.number() < 0 || value.number() > 9) continue;
      const Hole role = grammar_.role(from.steps[n], position);
      if (!is_colour(role)) continue;
      Operand& colour = colours[value.number()];
      // Black is mostly the background, here too.
      if (colour == 0) {
        colour = value.number() == 0 && random_.chance(70) ? part : literal(role, value);
      }
      part = colour;
    }
    places_[n] = add(step);
    if (places_[n] == kNothing) return kNothing;
  }
  return place_of(root);
}

Operand Variation::grow(Hole hole, int depth) {
  if (depth > 2 * kSimpleDepth) return kNothing;
  const bool is_deep = depth >= kSimpleDepth;
  if (hole == Hole::kGrid) {
    if (depth > 2 || !random_.chance(keeps_shape_ ? 4 : 10)) return some_grid();
    hole = random_.chance(keeps_shape_ ? 30 : 80) ? Hole::kFrame : Hole::kEdit;
  } else if (is_colour(hole)) {
    if (!random_.chance(is_deep ? 8 : 18)) return literal(hole, {});
    hole = Hole::kColour;
  } else if (hole == Hole::kFlag) {
    return random_.among(truths_);
  } else if (hole == Hole::kSelector && random_.chance(85)) {
    return literal(hole, {});
  } else if (const unsigned sorts = sorts_for(hole); sorts != 0) {
    const std::uint32_t roll = random_.below(100);
    Operand value = kNothing;
    if (roll < 25) value = existing(sorts);
    if (roll >= 88 && depth < 2) value = graft(sorts);
    if (value != kNothing) return value;
  }
  const Grammar::Choices& choices = grammar_[hole];
  const bool is_simple = !choices.simple.empty() && (is_deep || (depth > 1 && random_.chance(45)));
  const auto& productions = is_simple ? choices.simple : choices.all;
  return productions.empty() ? kNothing : say(*random_.among(productions), depth);
}

Operand Variation::say(const Production& production, int depth, Hole wrapped, Operand value) {
  std::array<Binding, kMostGaps> bindings{};
  std::size_t count = 0;
  for (const Production::Gap& gap : production.gaps) {
    const bool takes_value = gap.hole == wrapped && value != kNothing;
    const Operand filling =
        takes_value ? std::exchange(value, kNothing) : grow(gap.hole, depth + 1);
    if (filling == kNothing) return kNothing;
    bindings.at(count++) = {gap.atom, filling};
  }
  return copy(production.genome, production.genome.result, {bindings.data(), count}, false);
}

Operand Variation::some_grid() {
  const std::uint32_t roll = random_.below(100);
  if (roll < (keeps_shape_ ? 30 : 55)) return focus_;
  const Operand other = roll >= 88 ? existing(bit(Sort::kGrid)) : kNothing;
  return other != kNothing ? other : kInput;
}

Operand Variation::existing(unsigned sorts) { return draw_step(*work_, reach_, sorts, random_); }

Strain* Variation::choose_mate() {
  const auto& neighbours = setting_.neighbours;
  const bool is_near = !neighbours.empty() && (setting_.strangers.empty() || random_.chance(40));
  if (!is_near && setting_.strangers.empty()) return nullptr;
  Strain* const mate =
      is_near ? neighbours[random_.early(neighbours.size())] : random_.among(setting_.strangers);
  // A fact can mean something else in the other language.
  const Genome& genome = mate->genome;
  if (genome.language != work_->language && vocabulary_.count_calls(genome) > genome.steps.size()) {
    return nullptr;
  }
  mate_ = mate;
  return mate;
}

Operand Variation::graft(unsigned sorts) {
  const Strain* const earlier = mate_;
  Strain* const mate = choose_mate();
  if (mate == nullptr) return kNothing;
  Genome& genome = mate->genome;
  typer_.refresh(genome);
  const Operand root = draw_step(genome, static_cast<Operand>(genome.steps.size()), sorts, random_);
  const Binding input{kInput, some_grid()};
  const bool recolours = random_.chance(70);
  const Operand value = root == kNothing ? kNothing : copy(genome, root, {&input, 1}, recolours);
  if (value == kNothing) mate_ = earlier;
  return value;
}

}  // namespace arcbatt::search::evolution

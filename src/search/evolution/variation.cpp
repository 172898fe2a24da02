#include "search/evolution/variation.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "lang/primitives.hpp"
#include "search/enumeration/steps.hpp"

namespace arcbatt::search::evolution {
namespace {

constexpr int kLeastNumber = -2;
constexpr int kMostNumber = 30;
/// From this depth on productions are simple ones, and at twice that they are given up.
constexpr int kSimpleDepth = 3;
constexpr int kSiteDraws = 12;

constexpr unsigned bit(engine::Sort sort) { return 1U << static_cast<int>(sort); }
constexpr unsigned kPatches = bit(engine::Sort::kIndices) | bit(engine::Sort::kObject);

/// The sorts that can stand in for one.
unsigned like(engine::Sort sort) { return (bit(sort) & kPatches) != 0 ? kPatches : bit(sort); }

/// The values that are worth taking from this program, or from another, to fill a hole.
unsigned sorts_for(Hole hole) {
  switch (hole) {
    case Hole::kGrids: return bit(engine::Sort::kGrids);
    case Hole::kPatch: return kPatches;
    case Hole::kObject: return bit(engine::Sort::kObject);
    case Hole::kObjects: return bit(engine::Sort::kObjects);
    case Hole::kVector: return bit(engine::Sort::kPair);
    default: return 0;
  }
}

Hole hole_for(engine::Sort sort) {
  switch (sort) {
    case engine::Sort::kInteger: return Hole::kNumber;
    case engine::Sort::kPair: return Hole::kVector;
    case engine::Sort::kGrid: return Hole::kGrid;
    case engine::Sort::kIndices: return Hole::kPatch;
    case engine::Sort::kObject: return Hole::kObject;
    case engine::Sort::kObjects: return Hole::kObjects;
    case engine::Sort::kGrids: return Hole::kGrids;
    default: return Hole::kUnknown;
  }
}

bool is_colour(Hole hole) { return hole == Hole::kInk || hole == Hole::kHue; }

Term number_term(std::int64_t value) {
  return static_cast<int>(std::clamp<std::int64_t>(value, kLeastNumber, kMostNumber));
}

Term truth_term(bool value) {
  static const std::array truths = {Term::read("False"), Term::read("True")};
  return truths[value ? 1 : 0];
}

/// A step that reads nothing but `I`. One is about half as likely for each further two bits.
const Term& draw_step(Random& random) {
  for (;;) {
    const BoardStep& step = random.among(board_steps());
    if (step.second == SecondOperand::kNone && random.below(1U << step.bits / 2) <= 3)
      return step.term;
  }
}

}  // namespace

std::string_view change_name(Change change) {
  constexpr std::array<std::string_view, 8> kNames = {"constant", "fact",   "swap",  "rewire",
                                                      "insert",   "delete", "cross", "recolour"};
  return kNames.at(static_cast<std::size_t>(change));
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

void Variation::begin(const Program& parent, const Setting& setting) {
  work_ = parent;
  setting_ = setting;
  mate_ = nullptr;
}

std::optional<Program> Variation::mutate(const Program& parent, const Setting& setting) {
  begin(parent, setting);
  const std::uint32_t roll = random_.below(100);
  return apply_changes(roll < 75 ? 1 : roll < 95 ? 2 : 3);
}

std::optional<Program> Variation::transplant(const Program& stranger, const Setting& setting) {
  begin({recoloured(stranger.term), stranger.language}, setting);
  change_ = Change::kRecolour;
  return apply_changes(random_.chance(75) ? 1 : 0);
}

std::optional<Program> Variation::apply_changes(int count) {
  constexpr std::array<std::pair<Change, std::uint32_t>, 7> kShares = {{{Change::kInsert, 38},
                                                                        {Change::kRewire, 20},
                                                                        {Change::kSwap, 13},
                                                                        {Change::kCross, 12},
                                                                        {Change::kConstant, 10},
                                                                        {Change::kDelete, 6},
                                                                        {Change::kFact, 1}}};
  for (; typer_.is_linkable(work_); --count) {
    if (count == 0) return work_;
    calls_ = calls_of(work_.term);
    reach_ = calls_.size();
    focus_ = work_.term;
    std::uint32_t roll = random_.below(100);
    const auto* share = kShares.data();
    for (; roll >= share->second; ++share) roll -= share->second;
    change_ = calls_.empty() && share->first != Change::kCross ? Change::kInsert : share->first;
    if (!apply(change_)) break;
  }
  return std::nullopt;
}

bool Variation::apply(Change change) {
  switch (change) {
    case Change::kConstant: return change_constant(false);
    case Change::kFact: return change_constant(true);
    case Change::kSwap: return swap_primitive();
    case Change::kRewire: return rewire();
    case Change::kInsert: return insert_call();
    case Change::kDelete: return delete_call();
    default: return cross();
  }
}

template <class Wanted>
std::optional<Variation::Site> Variation::find_site(Wanted wanted) {
  for (int draw = 0; draw < kSiteDraws && !calls_.empty(); ++draw) {
    const std::size_t n = random_.below(calls_.size());
    Site site{calls_[n], random_.below(calls_[n].parts().size())};
    if (!wanted(site)) continue;
    reach_ = n;
    focus_ = Term();
    return site;
  }
  return std::nullopt;
}

Hole Variation::hole_at(const Site& site) {
  const Hole role = grammar_.role(site.call, site.position);
  return role != Hole::kUnknown ? role : hole_for(sort(site.part()));
}

Variation::Maybe Variation::draw_call(std::span<const Term> calls, unsigned sorts) {
  const Term* drawn = nullptr;
  std::uint32_t count = 0;
  for (const Term& call : calls) {
    if ((bit(sort(call)) & sorts) != 0 && random_.below(++count) == 0) drawn = &call;
  }
  return drawn == nullptr ? Maybe() : *drawn;
}

bool Variation::change_constant(bool to_fact) {
  const auto site = find_site(
      [&](const Site& place) { return !typer_.value_of(place.part(), work_.language).is_none(); });
  if (!site) return false;
  Hole hole = grammar_.role(site->call, site->position);
  const lang::Value old = typer_.value_of(site->part(), work_.language);
  if (to_fact && hole != Hole::kSelector) {
    hole = !old.is_integer()       ? Hole::kSizeFact
           : hole == Hole::kNumber ? Hole::kNumberFact
                                   : Hole::kColourFact;
  }
  const Term value = to_fact ? random_.among(grammar_[hole].all)->term : literal(hole, old);
  const bool everywhere = !old.is_boolean() && random_.chance(30);
  return everywhere ? substitute(site->part(), value) : set_part(*site, value);
}

Term Variation::literal(Hole hole, lang::Value old) {
  if (hole == Hole::kFlag || old.is_boolean()) return truth_term(!old.is_true());
  if (hole == Hole::kSelector) return number_term(random_.below(8));
  if (old.kind() == lang::Kind::kPair) {
    if (hole != Hole::kSize && random_.chance(60))
      return random_.among(grammar_[Hole::kDirection].all)->term;
    const auto near = [&](int value) {
      return std::clamp(value, -kMostNumber, kMostNumber) + static_cast<int>(random_.below(3)) - 1;
    };
    const int i = near(old.i());
    return Term::tuple({i, near(old.j())});
  }
  if (hole == Hole::kInk) return random_.among(inks_);
  if (hole == Hole::kHue || (hole != Hole::kNumber && random_.chance(40)))
    return random_.among(hues_);
  if (random_.chance(50)) return number_term(random_.early(12));
  return number_term(std::clamp<std::int64_t>(old.number(), -99, 99) +
                     (random_.chance(50) ? 1 : -1));
}

bool Variation::swap_primitive() {
  const auto site = find_site(
      [&](const Site& place) { return !grammar_.kin(primitive_of(place.part())).empty(); });
  if (!site) return false;
  const Term& other = random_.among(grammar_.kin(primitive_of(site->part())));
  return random_.chance(15) ? substitute(site->part(), other) : set_part(*site, other);
}

bool Variation::rewire() {
  const auto site = find_site([](const Site& place) { return place.position != 0; });
  if (!site) return false;
  const Hole hole = hole_at(*site);
  const engine::Sort old = sort(site->part());
  Maybe value;
  if (hole == Hole::kUnknown || random_.chance(25)) {
    value = old == engine::Sort::kGrid && random_.chance(30) ? Term() : existing(like(old));
  }
  if (!value) value = grow(hole, 1);
  const bool everywhere = site->part().form() == Term::Form::kCall && random_.chance(50);
  return everywhere ? substitute(site->part(), value) : set_part(*site, value);
}

bool Variation::insert_call() {
  Term target = work_.term;
  if (!calls_.empty() && random_.chance(45)) {
    reach_ = random_.chance(12) ? 0 : 1 + random_.below(calls_.size());
    target = reach_ == 0 ? Term() : calls_[reach_ - 1];
  }
  Hole hole = hole_for(sort(target));
  if (hole == Hole::kObject && random_.chance(60)) hole = Hole::kPatch;
  focus_ = hole == Hole::kGrid ? target : Term();
  if (hole == Hole::kGrid) {
    const std::uint32_t reframes = keeps_shape_ ? 2 : setting_.has_shape ? 20 : 75;
    hole = random_.chance(reframes) ? Hole::kFrame : Hole::kEdit;
  }
  // A grid may also be drawn anew from the values that led to it.
  const auto& productions = hole == Hole::kFrame ? grammar_[hole].all : grammar_[hole].wrapping;
  if (productions.empty()) return false;
  return substitute(target, say(*random_.among(productions), 0, wrapped_by(hole), target));
}

bool Variation::delete_call() {
  const auto site = find_site([&](const Site& place) {
    return place.position != 0 && (like(sort(place.call)) & bit(sort(place.part()))) != 0;
  });
  return site && substitute(site->call, site->part());
}

bool Variation::cross() {
  if (calls_.empty() || random_.chance(35)) {
    const Strain* const mate = choose_mate();
    if (mate == nullptr) return false;
    // The mate runs before this program, or after it.
    const Term target = random_.chance(25) ? Term() : work_.term;
    return substitute(target, moved(recoloured(mate->program.term), target));
  }
  const auto site = find_site([&](const Site& place) {
    return place.position != 0 && sort(place.part()) != engine::Sort::kOther;
  });
  return site && set_part(*site, graft(hole_at(*site) == Hole::kPatch ? kPatches
                                                                      : bit(sort(site->part()))));
}

bool Variation::substitute(const Term& from, const Maybe& to) {
  if (!to || *to == from) return false;
  work_.term = replaced(work_.term, from, *to);
  return true;
}

bool Variation::set_part(const Site& site, const Maybe& value) {
  return value && substitute(site.call, with_part(site.call, site.position, *value));
}

Term Variation::recoloured(const Term& term) {
  std::array<Maybe, 10> colours;
  return rewritten(term, [&](const Term& call, std::size_t position) -> Maybe {
    const Term& part = call.parts()[position];
    const lang::Value value = part.form() == Term::Form::kConstant ? part.value() : lang::Value();
    if (!value.is_integer() || value.number() < 0 || value.number() > 9) return {};
    const Hole role = grammar_.role(call, position);
    if (!is_colour(role)) return {};
    Maybe& colour = colours[value.number()];
    // Black is mostly the background, here too.
    if (!colour) colour = value.number() == 0 && random_.chance(70) ? part : literal(role, value);
    return colour;
  });
}

Term Variation::moved(const Term& term, const Term& input) const {
  return setting_.has_given ? term.on(input) : term.on(input, input);
}

Variation::Maybe Variation::grow(Hole hole, int depth) {
  if (depth > 2 * kSimpleDepth) return {};
  const bool is_deep = depth >= kSimpleDepth;
  if (hole == Hole::kGrid) {
    if (depth > 2 || !random_.chance(keeps_shape_ ? 4 : 10)) return some_grid();
    hole = random_.chance(keeps_shape_ ? 30 : 80) ? Hole::kFrame : Hole::kEdit;
  } else if (is_colour(hole)) {
    if (!random_.chance(is_deep ? 8 : 18)) return literal(hole, {});
    hole = Hole::kColour;
  } else if (hole == Hole::kFlag) {
    return truth_term(random_.chance(50));
  } else if (hole == Hole::kSelector && random_.chance(85)) {
    return literal(hole, {});
  } else if (const unsigned sorts = sorts_for(hole); sorts != 0) {
    const std::uint32_t roll = random_.below(100);
    Maybe value;
    if (roll < 25) value = existing(sorts);
    if (roll >= 88 && depth < 2) value = graft(sorts);
    if (value) return value;
  }
  const Grammar::Choices& choices = grammar_[hole];
  const bool is_simple = !choices.simple.empty() && (is_deep || (depth > 1 && random_.chance(45)));
  const auto& productions = is_simple ? choices.simple : choices.all;
  return productions.empty() ? Maybe() : say(*random_.among(productions), depth);
}

Variation::Maybe Variation::say(const Production& production, int depth, Hole wrapped,
                                Maybe value) {
  std::vector<Term> fillings;
  fillings.reserve(production.holes.size());
  for (const Hole hole : production.holes) {
    Maybe filling = hole == wrapped && value ? std::exchange(value, {}) : grow(hole, depth + 1);
    if (!filling) return {};
    fillings.push_back(std::move(*filling));
  }
  return production.term.filled(fillings);
}

Term Variation::some_grid() {
  const std::uint32_t roll = random_.below(100);
  if (roll < (keeps_shape_ ? 30 : 55)) return focus_;
  return (roll >= 88 ? existing(bit(engine::Sort::kGrid)) : Maybe()).value_or(Term());
}

const Strain* Variation::choose_mate() {
  const auto& neighbours = setting_.neighbours;
  const bool is_near = !neighbours.empty() && (setting_.strangers.empty() || random_.chance(40));
  if (!is_near && setting_.strangers.empty()) return nullptr;
  const Strain* const mate =
      is_near ? neighbours[random_.early(neighbours.size())] : random_.among(setting_.strangers);
  // A fact can mean something else in the other language.
  if (mate->program.language != work_.language && !facts_of(mate->program.term).empty())
    return nullptr;
  return mate_ = mate;
}

Variation::Maybe Variation::graft(unsigned sorts) {
  const Strain* const earlier = mate_;
  const Strain* const mate = choose_mate();
  const Maybe part = mate == nullptr ? Maybe() : draw_call(calls_of(mate->program.term), sorts);
  if (!part) {
    mate_ = earlier;
    return {};
  }
  const Term input = some_grid();
  return moved(random_.chance(70) ? recoloured(*part) : *part, input);
}

std::optional<Program> Variation::tweak(const Program& parent) {
  begin(parent, {});
  calls_ = calls_of(work_.term);
  const auto site = find_site([](const Site& place) { return place.position != 0; });
  if (!site) return std::nullopt;
  const Term& part = site->part();
  const std::size_t parameter = site->position - 1;
  const lang::Primitive& callee = lang::primitives()[primitive_of(site->call.parts()[0])];
  if (parameter >= callee.parameters.size()) return std::nullopt;
  const ops::Operation* const operation = ops::find_operation(callee.name);
  const int choices = operation != nullptr ? operation->parameters.at(parameter).choices : 0;
  const lang::Value value = literal_value(part);
  bool is_made = false;
  if (choices > 0 || !value.is_none()) {
    change_ = Change::kConstant;
    is_made =
        set_part(*site, choices > 0 ? Term(static_cast<int>(random_.below(choices)))
                                    : literal(grammar_.role(site->call, site->position), value));
  } else if (operation != nullptr && part.reads(Term::kInput) && random_.chance(40)) {
    change_ = Change::kInsert;
    const Term longer = draw_step(random_).on(part);
    is_made = random_.chance(50) ? substitute(part, longer) : set_part(*site, longer);
  } else if (callee.parameters[parameter].annotation == callee.result_type) {
    // An argument stands in for its call.
    change_ = Change::kDelete;
    is_made = substitute(site->call, part);
  }
  return is_made ? std::optional(work_) : std::nullopt;
}

Program Variation::generalised(const Program& program) {
  if (program.language != lang::Language::kArcDsl) return program;
  return {rewritten(program.term, [&](const Term& call, std::size_t position) -> Maybe {
    const Hole role = grammar_.role(call, position);
    const lang::Value value = literal_value(call.parts()[position]);
    if (value.is_none() || (!is_colour(role) && role != Hole::kSize)) return {};
    for (const Production* const production :
         grammar_[role == Hole::kSize ? Hole::kSizeFact : Hole::kColourFact].all) {
      const lang::Value fact = typer_.value_of(production->term, program.language);
      if (fact.kind() == value.kind() && fact.number() == value.number()) return production->term;
    }
    return {};
  })};
}

}  // namespace arcbatt::search::evolution

// Finding which objects should do an action, and in which colours.

#include "search/objects/clauses.hpp"

#include <utility>

#include "search/notebook.hpp"
#include "search/traits.hpp"

namespace arcbatt::search::objects {
namespace {

using Paint = Clause::Paint;
using ops::kClear;

constexpr Colour kSeveral = ops::kColours;
constexpr double kClauseBits = 3;
/// For a clause that the test gives nothing to do, and for one that rests on a single object, or
/// on a single demo of several.
constexpr double kIdleBits = 4;
constexpr double kLoneBits = 4;
constexpr double kOneDemoBits = 2;

/// What one object would do for the goal, where the plan has not drawn.
struct Effect {
  int gain = 0;
  Colour wanted = kClear;  ///< The colour that it should draw in.
  bool is_right = true;    ///< In its own colours.
  bool is_erased = false;
};

/// An action in one paint, before its objects are chosen.
struct Option {
  Clause clause;
  const std::vector<Effect>* effects = nullptr;
  Set right{};  ///< Only those that gain.
  Set wrong{};
  double promise = 0;
};

template <class Item, class Key>
void keep_least(std::vector<Item>& items, std::size_t count, Key key) {
  std::vector<std::pair<double, std::size_t>> order;
  order.reserve(items.size());
  for (std::size_t n = 0; n < items.size(); ++n) order.emplace_back(key(items[n]), n);
  std::sort(order.begin(), order.end());
  std::vector<Item> kept;
  for (std::size_t n = 0; n < std::min(count, order.size()); ++n) {
    kept.push_back(std::move(items[order[n].second]));
  }
  items = std::move(kept);
}

class Step {
 public:
  Step(const Goal& goal, const Plan& plan, Meter& meter)
      : goal_(goal), plan_(plan), meter_(meter) {}

  std::vector<Clause> run(const std::vector<Action>& actions, std::size_t breadth);

 private:
  [[nodiscard]] std::vector<Effect> effects_of(const Action& action) const;
  [[nodiscard]] double bits_of(const Action& action) const;
  [[nodiscard]] double bits_of(const Cast& cast, const Condition& condition) const;
  [[nodiscard]] double score(double bits, int gain) const {
    return bits + bits_to_go(goal_, plan_.left - gain);
  }
  /// `judge(object, effect)` is positive if it is right, negative if wrong, and 0 if it draws
  /// nothing.
  template <class Judge>
  void offer(std::vector<Option>& list, Clause clause, const std::vector<Effect>& effects,
             Judge judge) const;
  void add_plain_options(const Action& action, const std::vector<Effect>& effects);
  void add_ink_options(const Option& option);
  void add_tables(const Option& option);
  [[nodiscard]] Clause table_for(const Option& option, int trait, const Choice& group) const;
  [[nodiscard]] std::vector<Choice> ready_choices(Cast& cast) const;
  void choose_objects(const Option& option);

  const Goal& goal_;
  const Plan& plan_;
  Meter& meter_;
  std::vector<Option> options_;
  /// Actions whose objects want different colours.
  std::vector<Option> varied_;
  std::vector<Clause> found_;
  double best_ = 1e9;
};

std::vector<Effect> Step::effects_of(const Action& action) const {
  std::vector<Effect> effects(action.ends.size());
  std::size_t grid = 0;
  int next = 0;
  for (int n = 0; n < std::ssize(effects); ++n) {
    Effect& effect = effects[n];
    for (; next < action.ends[n]; ++next) {
      const Mark mark = action.marks[next];
      if (plan_.covered[mark.cell] != 0) continue;
      const Colour wanted = goal_.colours[mark.cell];
      effect.gain += goal_.worths[mark.cell];
      effect.is_right &= wanted == mark.colour;
      effect.wanted = effect.wanted == kClear || effect.wanted == wanted ? wanted : kSeveral;
    }
    while (n >= action.cast->first(grid + 1)) ++grid;
    effect.is_erased = effect.wanted == goal_.backgrounds[grid];
  }
  meter_.spend(1 + (action.marks.size() + 10 * effects.size()) / 600);
  return effects;
}

double Step::bits_of(const Action& action) const {
  double bits = action.cast->bits() + action.bits;
  for (const Clause& clause : plan_.clauses) {
    if (clause.action == &action) return kClauseBits + std::min(action.bits, 1.0);
    if (clause.action->origin == action.origin) return kClauseBits + (action.part ? 3 : 1);
    if (clause.action->cast != action.cast) continue;
    // Those who move in one way are likely to be matched by others who move in a like way.
    const bool is_alike = clause.action->form == action.form && clause.action->bits > 0;
    bits = std::min(bits, is_alike ? 0.7 * action.bits : action.bits);
  }
  return kClauseBits + bits;
}

double Step::bits_of(const Cast& cast, const Condition& condition) const {
  for (const Clause& clause : plan_.clauses) {
    const Condition* const used = clause.choice.first;
    if (clause.action->cast == &cast && used != nullptr && used->trait == condition.trait &&
        condition.group == nullptr) {
      return condition.bits - usual_traits()[condition.trait].bits + 0.5;
    }
  }
  return condition.bits;
}

template <class Judge>
void Step::offer(std::vector<Option>& list, Clause clause, const std::vector<Effect>& effects,
                 Judge judge) const {
  Option option{std::move(clause), &effects};
  int right = 0;
  int wrong = 0;
  for (int n = 0; n < std::ssize(effects); ++n) {
    const int verdict = effects[n].wanted == kClear ? 0 : judge(n, effects[n]);
    if (verdict < 0) {
      option.wrong[n] = true;
      ++wrong;
    } else if (verdict > 0 && effects[n].gain > 0) {
      option.right[n] = true;
      option.clause.gain += effects[n].gain;
      ++right;
    }
  }
  if (right == 0 || (wrong > 0 && option.clause.action->only != nullptr)) return;
  option.promise = score(option.clause.bits, option.clause.gain) + (wrong == 0 ? 0 : 5);
  list.push_back(std::move(option));
}

void Step::add_plain_options(const Action& action, const std::vector<Effect>& effects) {
  const auto verdict = [](bool is_right) { return is_right ? 1 : -1; };
  const bool stays = action.form == Action::Form::kItself;
  const auto painted = [&](Paint paint, double bits, Colour colour = 0) {
    Clause clause{&action, paint, colour};
    clause.bits = bits_of(action) + bits;
    clause.drawing = action.cast->everyone().set;
    return clause;
  };
  unsigned colours = 0;
  bool any_erased = false;
  for (const Effect& effect : effects) {
    if (effect.gain == 0 || effect.wanted == kSeveral) continue;
    colours |= 1U << effect.wanted;
    any_erased |= effect.is_erased;
  }
  if (!stays) {
    offer(options_, painted(Paint::kOwn, 0), effects,
          [&](int, const Effect& effect) { return verdict(effect.is_right); });
  }
  if (any_erased) {
    offer(options_, painted(Paint::kBackground, stays ? 0.5 : 3), effects,
          [&](int, const Effect& effect) { return verdict(effect.is_erased); });
  }
  for (Colour c = 0; c < kSeveral; ++c) {
    if ((colours >> c & 1) == 0) continue;
    offer(options_, painted(Paint::kColour, kLiteralBits + (stays ? 0 : 1), c), effects,
          [&](int, const Effect& effect) { return verdict(effect.wanted == c); });
  }
  if ((colours & (colours - 1)) == 0 || action.form == Action::Form::kCopies) return;
  offer(varied_, painted(Paint::kInk, stays ? 1 : 3), effects,
        [&](int, const Effect& effect) { return effect.wanted == kSeveral ? 0 : 1; });
}

void Step::add_ink_options(const Option& option) {
  constexpr std::size_t kMostInks = 6;
  Cast& cast = *option.clause.action->cast;
  const std::vector<Effect>& effects = *option.effects;
  std::vector<Option> list;
  for (const Ink& ink : cast.inks()) {
    int gain = 0;
    for (std::size_t n = 0; n < effects.size(); ++n) {
      gain += ink.colours[n] == effects[n].wanted ? effects[n].gain : 0;
    }
    if (3 * gain < option.clause.gain) continue;
    Clause clause = option.clause;
    clause.ink = &ink;
    clause.bits += ink.bits;
    clause.gain = 0;
    for (int n = 0; n < cast.size(); ++n) clause.drawing[n] = ink.colours[n] != kClear;
    offer(list, std::move(clause), effects, [&](int n, const Effect& effect) {
      return ink.colours[n] == kClear ? 0 : ink.colours[n] == effect.wanted ? 1 : -1;
    });
  }
  meter_.spend((cast.inks().size() + 10 * list.size()) * (10 + effects.size()) / 2000);
  keep_least(list, kMostInks, [](const Option& each) { return each.promise; });
  options_.insert(options_.end(), list.begin(), list.end());
}

Clause Step::table_for(const Option& option, int trait, const Choice& group) const {
  struct Row {
    Colour colour = kClear;
    int objects = 0;
    int gain = 0;
  };
  Cast& cast = *option.clause.action->cast;
  const std::vector<int>& values = cast.values(trait);
  const std::vector<Effect>& effects = *option.effects;
  std::array<Row, 129> rows;
  int conflicts = 0;
  for (std::size_t n = 0; n < effects.size(); ++n) {
    if (!group.set[n] || effects[n].wanted == kClear) continue;
    Row& row = rows[values[n] + 1];
    const Colour colour =
        row.objects == 0 || row.colour == effects[n].wanted ? effects[n].wanted : kSeveral;
    row = {colour, row.objects + 1, row.gain + effects[n].gain};
    if (colour == kSeveral && effects[n].gain > 0 && ++conflicts > 2 + std::ssize(effects) / 4) {
      return {};
    }
  }
  Clause clause = option.clause;
  clause.paint = Paint::kTable;
  clause.trait = trait;
  clause.choice = group;
  clause.gain = 0;
  clause.bits += usual_traits()[trait].bits + group.bits + 1;
  const auto is_kept = [](const Row& row) { return row.colour != kSeveral && row.gain > 0; };
  for (int value = -1; value + 1 < std::ssize(rows); ++value) {
    const Row& row = rows[value + 1];
    if (!is_kept(row)) continue;
    clause.table.cells.insert(clause.table.cells.end(), {static_cast<Colour>(value), row.colour});
    clause.table = {clause.table.height + 1, 2, std::move(clause.table.cells)};
    clause.gain += row.gain;
    clause.bits += kLiteralBits + (row.objects == 1 ? 2 : 0);
  }
  bool is_unseen = false;
  for (int n = 0; n < cast.size(); ++n) {
    clause.drawing[n] = is_kept(rows[values[n] + 1]);
    is_unseen |= n >= cast.in_demos() && group.set[n] && rows[values[n] + 1].objects == 0;
  }
  clause.bits += is_unseen ? 12 : 0;
  return clause;
}

void Step::add_tables(const Option& option) {
  constexpr std::size_t kMostTables = 3;
  const Action& action = *option.clause.action;
  Cast& cast = *action.cast;
  std::vector<Choice> groups = {action.only != nullptr ? *action.only : cast.everyone()};
  for (const Choice& group : cast.groups()) {
    const bool holds_most = 2 * (group.set & option.right).count() > option.right.count();
    const bool holds_all = (option.right & ~group.set).none();
    const bool is_colour = group.first != nullptr && group.first->trait == 0;
    if (action.only == nullptr && group.first != nullptr && groups.size() < 4 &&
        (holds_all || (holds_most && is_colour))) {
      groups.push_back(group);
    }
  }
  std::vector<Clause> tables;
  for (int trait = 0; trait < std::ssize(usual_traits()) && !meter_.is_spent(); ++trait) {
    for (const Choice& group : groups) {
      Clause clause = table_for(option, trait, group);
      if (clause.table.height >= 2) tables.push_back(std::move(clause));
    }
    meter_.spend(groups.size() * (100 + option.effects->size()) / 400);
  }
  keep_least(tables, kMostTables, [&](const Clause& each) { return score(each.bits, each.gain); });
  for (Clause& table : tables) {
    best_ = std::min(best_, score(table.bits, table.gain));
    found_.push_back(std::move(table));
  }
}

std::vector<Choice> Step::ready_choices(Cast& cast) const {
  std::vector<Choice> choices = {cast.everyone()};
  for (const Clause& clause : plan_.clauses) {
    if (clause.action->cast != &cast || clause.choice.first == nullptr) continue;
    choices.push_back(cast.all_but(clause.choice));
    choices.push_back(clause.choice);
    choices.back().bits = 0.5;
  }
  return choices;
}

void Step::choose_objects(const Option& option) {
  constexpr std::size_t kMostFirsts = 8;
  constexpr std::size_t kMostChoices = 3;
  Cast& cast = *option.clause.action->cast;
  std::vector<int> gainers;
  for (int n = 0; n < cast.in_demos(); ++n) {
    if (option.right[n]) gainers.push_back(n);
  }
  std::vector<Clause> clauses;
  double least = best_ + 12;
  const auto weigh = [&](const Choice& choice) {
    if ((choice.set & option.wrong).any()) return;
    int gain = 0;
    int count = 0;
    for (const int n : gainers) {
      gain += choice.set[n] ? (*option.effects)[n].gain : 0;
      count += choice.set[n] ? 1 : 0;
    }
    const bool is_idle = (choice.set & option.clause.drawing & cast.tested()).none();
    double bits =
        option.clause.bits + choice.bits + (is_idle ? kIdleBits : 0) + (count == 1 ? kLoneBits : 0);
    if (gain == 0 || score(bits, gain) > least + 6) return;
    if (goal_.firsts.size() > 1 && cast.demos_with(choice.set & option.right) == 1)
      bits += kOneDemoBits;
    least = std::min(least, score(bits, gain));
    Clause& clause = clauses.emplace_back(option.clause);
    clause.choice = choice;
    clause.bits = bits;
    clause.gain = gain;
  };
  const auto may_win = [&](double bits) {
    return score(option.clause.bits + bits, option.clause.gain) <= least + 3;
  };
  if (option.clause.action->only != nullptr) {
    weigh(*option.clause.action->only);
  } else {
    for (const Choice& choice : ready_choices(cast)) weigh(choice);
  }
  if (option.clause.action->only == nullptr && option.wrong.any() && may_win(2)) {
    const std::vector<Condition>& conditions = cast.conditions();
    std::vector<const Condition*> firsts;
    for (const Condition& c : conditions) {
      weigh({c.set, bits_of(cast, c), &c});
      const bool is_colour = c.trait == 0 && c.test == Condition::Test::kEqual;
      if (firsts.size() < kMostFirsts && (c.set & option.wrong).any() &&
          (is_colour ? (c.set & option.right).any() : (option.right & ~c.set).none())) {
        firsts.push_back(&c);
      }
    }
    std::size_t weighed = conditions.size();
    for (const Condition* const first : firsts) {
      const double bits = bits_of(cast, *first) + 2;
      for (auto c = conditions.begin(); c != conditions.end() && may_win(bits + c->bits); ++c) {
        weigh({first->set & c->set, bits + c->bits, first, &*c});
        ++weighed;
      }
    }
    meter_.spend(weighed * (15 + gainers.size() / 2) / 2000);
  }
  keep_least(clauses, kMostChoices, [&](const Clause& c) { return score(c.bits, c.gain); });
  best_ = std::min(best_, least);
  found_.insert(found_.end(), clauses.begin(), clauses.end());
}

std::vector<Clause> Step::run(const std::vector<Action>& actions, std::size_t breadth) {
  // An option that promises this much less than the best clause so far is not weighed.
  constexpr double kSlack = 12;
  const auto promise = [](const Option& option) { return option.promise; };
  std::vector<std::vector<Effect>> effects;
  effects.reserve(actions.size());
  for (const Action& action : actions) {
    if (action.is_spare || action.cast == plan_.barred) continue;
    add_plain_options(action, effects.emplace_back(effects_of(action)));
  }
  meter_.spend(options_.size() / 4);
  const auto weigh_options = [&] {
    keep_least(options_, breadth, promise);
    for (const Option& option : std::exchange(options_, {})) {
      if (option.promise < best_ + kSlack && !meter_.is_spent()) choose_objects(option);
    }
  };
  weigh_options();
  keep_least(varied_, breadth / 4, promise);
  for (const Option& option : varied_) {
    if (option.promise + 4 > best_ + kSlack || meter_.is_spent()) break;
    add_ink_options(option);
    weigh_options();
    if (option.promise + 8 < best_ + kSlack) add_tables(option);
  }
  return std::move(found_);
}

}  // namespace

double bits_to_go(const Goal& goal, int left) {
  return left == 0 ? 0 : 6 + 80.0 * left / goal.total;
}

std::vector<Clause> next_clauses(const Goal& goal, const Plan& plan,
                                 const std::vector<Action>& actions, std::size_t breadth,
                                 Meter& meter) {
  return Step(goal, plan, meter).run(actions, breadth);
}

}  // namespace arcbatt::search::objects

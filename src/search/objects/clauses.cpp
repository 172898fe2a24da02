// Finding which objects should do an action, and in which colours.

#include "search/objects/clauses.hpp"

#include <utility>

#include "learn/description_length.hpp"
#include "search/candidate_sink.hpp"
#include "search/traits.hpp"

namespace arcbatt::search::objects {
namespace {

using Paint = Clause::Paint;
using ops::kClear;

constexpr Colour kSeveral = ops::kColours;
constexpr double kClauseBits = 3;

/// What one object would do for the goal, where the plan has not drawn.
struct Effect {
  int gain = 0;
  Colour wanted = kClear;  ///< The colour that it should draw in.
  bool is_right = true;    ///< In its own colours.
  bool is_erased = false;
  std::uint8_t demo = 0;
};

/// An action in one paint, before its objects are chosen.
struct Option {
  const Action* action = nullptr;
  std::span<const Effect> effects;
  Paint paint = Paint::kOwn;
  Colour colour = 0;
  const Column* ink = nullptr;
  double bits = 0;
  int gain = 0;
  double promise = 0;

  [[nodiscard]] bool draws(int n) const { return ink == nullptr || ink->values[n] != kClear; }
  /// For an object that draws where the plan has not.
  [[nodiscard]] bool is_right(int n) const {
    switch (paint) {
      case Paint::kOwn: return effects[n].is_right;
      case Paint::kColour: return effects[n].wanted == colour;
      case Paint::kBackground: return effects[n].is_erased;
      default: return effects[n].wanted == ink->values[n];
    }
  }
};

/// Stably, so that the result does not depend on the library's sort.
template <class Item, class Key>
void keep_least(std::vector<Item>& items, std::size_t count, Key key) {
  std::vector<std::pair<double, std::size_t>> order;
  order.reserve(items.size());
  for (std::size_t n = 0; n < items.size(); ++n) order.emplace_back(key(items[n]), n);
  count = std::min(count, order.size());
  std::ranges::partial_sort(order, order.begin() + static_cast<std::ptrdiff_t>(count));
  std::vector<Item> kept;
  kept.reserve(count);
  for (std::size_t n = 0; n < count; ++n) kept.push_back(std::move(items[order[n].second]));
  items = std::move(kept);
}

class ClauseFinder {
 public:
  ClauseFinder(const Goal& goal, const Plan& plan, double most_bits, Budget& budget)
      : goal_(goal),
        plan_(plan),
        left_(goal.worth_of(plan.open)),
        room_(most_bits - plan.bits),
        best_(score(0, 0) + 2),
        budget_(budget) {}

  std::vector<Clause> run(const Actions& actions, const ObjectTable* barred, std::size_t breadth);

 private:
  void find_effects(const Action& action, std::span<Effect> effects) const;
  [[nodiscard]] double bits_of(const Action& action) const;
  [[nodiscard]] double score(double bits, int gain) const {
    return bits + bits_to_go(goal_, left_ - gain);
  }
  /// Whether a clause could still be near the best, and leave room for what it does not explain.
  [[nodiscard]] bool may_win(double bits, int gain, double slack) const {
    return score(bits, gain) <= best_ + slack && bits + (gain < left_ ? 4 : 0) < room_;
  }
  void offer(std::vector<Option>& list, Option option, bool has_wrong) const;
  void add_plain_options(const Action& action, std::span<const Effect> effects);
  void add_ink_options(const Option& varied);
  void add_tables(const Option& varied);
  [[nodiscard]] Clause table_for(const Option& varied, const Column& keys, const Choice& group,
                                 std::span<const int> members);
  void choose_objects(const Option& option);

  const Goal& goal_;
  const Plan& plan_;
  int left_;  ///< The worth of the cells that are still wrong.
  double room_;
  /// A clause that costs far more than it explains is a guess.
  double best_;
  Budget& budget_;
  std::vector<Option> options_;
  /// Actions whose objects want different colours.
  std::vector<Option> varied_;
  learn::Table colours_;
  std::vector<Clause> found_;
};

void ClauseFinder::find_effects(const Action& action, std::span<Effect> effects) const {
  const Mark* mark = action.marks.data();
  for (std::size_t g = 0; g < goal_.demos.size(); ++g) {
    for (int n = action.table->first(g); n < action.table->first(g + 1); ++n) {
      Effect effect{.demo = static_cast<std::uint8_t>(g)};
      learn::Values wanted = 0;
      for (; mark < action.marks.data() + action.ends[n]; ++mark) {
        if (!learn::has(plan_.open, mark->cell)) continue;
        const Goal::Cell cell = goal_.cells[mark->cell];
        effect.gain += cell.worth;
        effect.is_right &= cell.colour == mark->colour;
        wanted |= learn::just(cell.colour);
      }
      if (wanted != 0) {
        effect.wanted =
            (wanted & (wanted - 1)) == 0 ? static_cast<Colour>(std::countr_zero(wanted)) : kSeveral;
      }
      effect.is_erased = effect.wanted == goal_.demos[g].background;
      effects[n] = effect;
    }
  }
}

double ClauseFinder::bits_of(const Action& action) const {
  double bits = action.table->bits() + action.bits;
  for (const Clause& clause : plan_.rules) {
    if (clause.action == &action) return kClauseBits + std::min(action.bits, 1.0);
    if (clause.action->origin == action.origin) {
      return kClauseBits + (action.part != nullptr ? 3 : 1);
    }
    if (clause.action->table != action.table) continue;
    // Those who move in one way are likely to be matched by others who move in a like way.
    const bool is_alike = clause.action->form == action.form && clause.action->bits > 0;
    bits = std::min(bits, is_alike ? 0.7 * action.bits : action.bits);
  }
  return kClauseBits + bits;
}

void ClauseFinder::offer(std::vector<Option>& list, Option option, bool has_wrong) const {
  if (option.gain == 0 || (has_wrong && option.action->only != nullptr)) return;
  option.promise = score(option.bits, option.gain) + (has_wrong ? 5 : 0);
  if (may_win(option.bits, option.gain, 6)) list.push_back(option);
}

void ClauseFinder::add_plain_options(const Action& action, std::span<const Effect> effects) {
  std::array<int, kSeveral + 1> gains{};
  learn::Values wanted = 0;
  int own_gain = 0, erased_gain = 0;
  bool all_right = true, all_erased = true;
  for (const Effect& effect : effects) {
    if (effect.wanted == kClear) continue;
    wanted |= learn::just(effect.wanted);
    gains[effect.wanted] += effect.gain;
    own_gain += effect.is_right ? effect.gain : 0;
    erased_gain += effect.is_erased ? effect.gain : 0;
    all_right &= effect.is_right;
    all_erased &= effect.is_erased;
  }
  const bool stays = action.form == Action::Form::kItself;
  const double base = bits_of(action);
  const auto painted = [&](Paint paint, double bits, int gain, Colour colour = 0) {
    return Option{&action, effects, paint, colour, nullptr, base + bits, gain};
  };
  if (!stays) offer(options_, painted(Paint::kOwn, 0, own_gain), !all_right);
  offer(options_, painted(Paint::kBackground, stays ? 0.5 : 3, erased_gain), !all_erased);
  int colours = 0, gain = 0;
  for (Colour c = 0; c < kSeveral; ++c) {
    if (gains[c] == 0) continue;
    ++colours;
    gain += gains[c];
    offer(options_, painted(Paint::kColour, kLiteralBits + (stays ? 0 : 1), gains[c], c),
          wanted != learn::just(c));
  }
  if (colours > 1 && action.form != Action::Form::kCopies) {
    offer(varied_, painted(Paint::kInk, stays ? 1 : 3, gain), false);
  }
}

void ClauseFinder::add_ink_options(const Option& varied) {
  constexpr std::size_t kMostInks = 6;
  std::vector<int> gainers;
  for (int n = 0; n < std::ssize(varied.effects); ++n) {
    if (varied.effects[n].gain > 0) gainers.push_back(n);
  }
  std::vector<Option> list;
  const std::deque<Column>& inks = varied.action->table->inks();
  for (const Column& ink : inks) {
    Option option = varied;
    option.ink = &ink;
    option.bits += ink.bits;
    option.gain = 0;
    for (const int n : gainers) {
      option.gain += ink.values[n] == varied.effects[n].wanted ? varied.effects[n].gain : 0;
    }
    if (3 * option.gain < varied.gain) continue;
    bool has_wrong = false;
    for (int n = 0; n < std::ssize(option.effects) && !has_wrong; ++n) {
      has_wrong = option.effects[n].wanted != kClear && option.draws(n) && !option.is_right(n);
    }
    offer(list, option, has_wrong);
  }
  budget_.spend(1 + inks.size() * (10 + gainers.size()) / 1000);
  keep_least(list, kMostInks, [](const Option& each) { return each.promise; });
  options_.insert(options_.end(), list.begin(), list.end());
}

Clause ClauseFinder::table_for(const Option& varied, const Column& keys, const Choice& group,
                               std::span<const int> members) {
  Clause clause{varied.action, Paint::kTable, 0, &keys, varied.bits + keys.bits + group.bits + 1};
  colours_.clear();
  // A row that is contradicted is left out, and its objects to another clause.
  int lost = 0;
  for (const int n : members) {
    const Effect& effect = varied.effects[n];
    const learn::Values wanted = effect.wanted == kSeveral ? 0 : learn::just(effect.wanted);
    if (colours_.see(keys.values[n], effect.demo, wanted, effect.gain)) continue;
    lost += effect.gain;
    if (4 * lost > varied.gain) return {};
  }
  const auto is_kept = [](const learn::Table::Entry& row) {
    return row.values != 0 && row.weight > 0;
  };
  int rows = 0;
  for (const auto& row : colours_.rows()) {
    if (!is_kept(row)) continue;
    ++rows;
    clause.gain += row.weight;
    clause.bits += learn::row_bits(row, kLiteralBits);
  }
  if (rows < 2 || !may_win(clause.bits, clause.gain, 6)) return {};
  std::vector<std::pair<Colour, Colour>> pairs;
  for (const auto& row : colours_.rows()) {
    if (is_kept(row)) pairs.emplace_back(row.key, row.value());
  }
  std::ranges::sort(pairs);
  clause.table = {rows, 2, {}};
  for (const auto& [key, colour] : pairs)
    clause.table.cells.insert(clause.table.cells.end(), {key, colour});
  const ObjectTable& table = *varied.action->table;
  bool is_unseen = false;
  for (int n = 0; n < table.size(); ++n) {
    if (!group.set[n]) continue;
    const auto* const row = colours_.find(keys.values[n]);
    clause.drawing.insert(n, row != nullptr && is_kept(*row));
    is_unseen |= n >= table.in_demos() && row == nullptr;
  }
  clause.choice = group;
  clause.bits += learn::unseen_bits(is_unseen ? 1 : 0);
  return clause;
}

void ClauseFinder::add_tables(const Option& varied) {
  constexpr std::size_t kMostTables = 3, kMostGroups = 4;
  const Action& action = *varied.action;
  ObjectTable& table = *action.table;
  ObjectSet gainers;
  for (int n = 0; n < std::ssize(varied.effects); ++n) {
    gainers.insert(n, varied.effects[n].gain > 0 && varied.effects[n].wanted != kSeveral);
  }
  std::vector<const Choice*> groups = {action.only != nullptr ? action.only : &table.everyone()};
  for (const Choice& group : table.groups()) {
    if (action.only != nullptr || !group.first.is_some() || groups.size() == kMostGroups) continue;
    const bool holds_most = 2 * (group.set & gainers).count() > gainers.count();
    if (!(gainers - group.set).any() || (holds_most && group.first.trait == 0)) {
      groups.push_back(&group);
    }
  }
  std::vector<Clause> tables;
  std::vector<int> members;
  for (const Choice* const group : groups) {
    members.clear();
    for (int n = 0; n < std::ssize(varied.effects); ++n) {
      if (group->set[n] && varied.effects[n].wanted != kClear) members.push_back(n);
    }
    std::size_t tried = 0;
    for (const Column& keys : table.traits()) {
      if (!may_win(varied.bits + keys.bits + group->bits + 1 + 2 * kLiteralBits, varied.gain, 3))
        break;
      Clause clause = table_for(varied, keys, *group, members);
      ++tried;
      if (clause.action == nullptr) continue;
      best_ = std::min(best_, score(clause.bits, clause.gain));
      tables.push_back(std::move(clause));
    }
    budget_.spend(1 + tried * (10 + members.size()) / 250);
  }
  keep_least(tables, kMostTables, [&](const Clause& each) { return score(each.bits, each.gain); });
  for (Clause& each : tables) found_.push_back(std::move(each));
}

void ClauseFinder::choose_objects(const Option& option) {
  constexpr std::size_t kMostFirsts = 8;
  constexpr std::size_t kMostChoices = 3;
  ObjectTable& table = *option.action->table;
  ObjectSet right, wrong, drawing;
  for (int n = 0; n < table.size(); ++n) {
    drawing.insert(n, option.draws(n));
    if (n >= table.in_demos() || option.effects[n].wanted == kClear || !option.draws(n)) continue;
    if (option.is_right(n)) {
      right.insert(n, option.effects[n].gain > 0);
    } else {
      wrong.insert(n);
    }
  }
  const int words = (table.in_demos() + 63) / 64;
  const auto meets = [=](const ObjectSet& a, const ObjectSet& b) {
    for (int w = 0; w < words; ++w) {
      if ((a.words[w] & b.words[w]) != 0) return true;
    }
    return false;
  };
  const auto gain_of = [&](const ObjectSet& set) {
    int gain = 0;
    for (int w = 0; w < words; ++w) {
      for (auto bits = set.words[w] & right.words[w]; bits != 0; bits &= bits - 1) {
        gain += option.effects[64 * w + std::countr_zero(bits)].gain;
      }
    }
    return gain;
  };
  std::vector<Clause> clauses;
  double least = best_ + 6;
  const auto is_near = [&](double bits, int gain) {
    return may_win(option.bits + bits, gain, least + 3 - best_);
  };
  const auto weigh = [&](const Choice& choice) {
    const int gain = gain_of(choice.set);
    if (gain == 0 || !is_near(choice.bits, gain)) return;
    const ObjectSet shown = choice.set & right;
    const double bits = option.bits + choice.bits +
                        learn::doubt_bits({shown.count(), table.demos_with(shown),
                                           static_cast<int>(goal_.demos.size()),
                                           !(choice.set & drawing & table.tested()).any()});
    least = std::min(least, score(bits, gain));
    clauses.push_back({option.action, option.paint, option.colour, option.ink, bits, gain, choice,
                       choice.set & drawing});
  };
  const auto try_choice = [&](const Choice& choice) {
    if (!meets(choice.set, wrong)) weigh(choice);
  };
  try_choice(option.action->only != nullptr ? *option.action->only : table.everyone());
  std::vector<int> used_traits;
  for (const Clause& clause : plan_.rules) {
    if (option.action->only != nullptr || clause.action->table != &table ||
        !clause.choice.first.is_some())
      continue;
    Choice again = clause.choice;
    again.bits = 0.5;
    try_choice(table.all_but(again));
    try_choice(again);
    if (again.first.trait >= 0) used_traits.push_back(again.first.trait);
  }
  std::size_t weighed = 0;
  if (option.action->only == nullptr && wrong.any() && is_near(2, option.gain)) {
    const std::vector<Choice>& conditions = table.conditions();
    const auto priced = [&](Choice choice) {
      if (std::ranges::find(used_traits, choice.first.trait) != used_traits.end()) {
        choice.bits += 0.5 - usual_traits()[choice.first.trait].bits;
      }
      return choice;
    };
    std::vector<Choice> firsts;
    for (const Choice& c : conditions) {
      if (!meets(c.set, right)) continue;
      if (!meets(c.set, wrong)) {
        weigh(priced(c));
      } else if (firsts.size() < kMostFirsts &&
                 ((c.first.trait == 0 && c.first.test == Condition::Test::kEqual) ||
                  !(right - c.set).any())) {
        firsts.push_back(priced(c));
      }
    }
    weighed = 3 * conditions.size();
    for (const Choice& first : firsts) {
      const int gain = gain_of(first.set);
      const ObjectSet still_wrong = first.set & wrong, still_right = first.set & right;
      if (!is_near(first.bits + 2 + 2.5, gain)) continue;
      for (const Choice& c : conditions) {
        if (!meets(c.set, still_wrong) && meets(c.set, still_right) &&
            is_near(first.bits + 2 + c.bits, gain)) {
          weigh({first.set & c.set, first.bits + 2 + c.bits, first.first, c.first});
        }
      }
      weighed += conditions.size();
    }
  }
  budget_.spend(1 + weighed / 300 + table.size() / 100);
  keep_least(clauses, kMostChoices, [&](const Clause& c) { return score(c.bits, c.gain); });
  best_ = std::min(best_, least);
  found_.insert(found_.end(), clauses.begin(), clauses.end());
}

std::vector<Clause> ClauseFinder::run(const Actions& actions, const ObjectTable* barred,
                                      std::size_t breadth) {
  // An option that promises this much less than the best clause so far is not weighed.
  constexpr double kSlack = 8;
  const auto promise = [](const Option& option) { return option.promise; };
  std::size_t objects = 0, marks = 0;
  for (const Action& action : actions.list) objects += action.ends.size();
  std::vector<Effect> effects(objects);
  std::span<Effect> unused = effects;
  for (const Action& action : actions.list) {
    if (action.table == barred || !may_win(bits_of(action), left_, 6)) continue;
    const std::span<Effect> own = unused.first(action.ends.size());
    unused = unused.subspan(own.size());
    find_effects(action, own);
    add_plain_options(action, own);
    marks += 60 + action.marks.size() + 5 * own.size();
  }
  budget_.spend(2 + marks / 600);
  const auto weigh_options = [&] {
    keep_least(options_, breadth, promise);
    for (const Option& option : std::exchange(options_, {})) {
      if (option.promise < best_ + kSlack && !budget_.is_spent()) choose_objects(option);
    }
  };
  weigh_options();
  keep_least(varied_, (breadth + 3) / 4, promise);
  for (const Option& option : varied_) {
    if (option.promise + 4 > best_ + kSlack || budget_.is_spent()) break;
    add_ink_options(option);
    weigh_options();
    if (option.promise + 8 < best_ + kSlack) add_tables(option);
  }
  return std::move(found_);
}

}  // namespace

std::vector<Clause> next_clauses(const Goal& goal, const Plan& plan, const Actions& actions,
                                 const ObjectTable* barred, std::size_t breadth, double most_bits,
                                 Budget& budget) {
  return ClauseFinder(goal, plan, most_bits, budget).run(actions, barred, breadth);
}

}  // namespace arcbatt::search::objects

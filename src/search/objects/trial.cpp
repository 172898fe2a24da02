#include "search/objects/trial.hpp"

#include <functional>
#include <utility>

namespace arcbatt::search::objects {
namespace {

Action stay(ObjectTable& table, const Goal& goal) {
  Action action{&table, Action::Form::kItself, 0,
                [](const Term& objects, bool) { return objects; }};
  for (std::size_t g = 0; g < goal.demos.size(); ++g) {
    const arc::Grid& layer = table.scenes()[g].layer();
    for (const ops::Object& object : table.scenes()[g].objects()) {
      for (const ops::Offset p : object.places) {
        action.marks.push_back({goal.demos[g].first + p.i * layer.width + p.j, ops::at(layer, p)});
      }
      action.ends.push_back(static_cast<int>(action.marks.size()));
    }
  }
  return action;
}

}  // namespace

void add_actions(ObjectTable& table, const Goal& goal, double from, Budget& budget,
                 Actions& actions) {
  if (from == 0 && table.depth() > 0) {
    Action action = stay(table, goal);
    action.origin = static_cast<int>(actions.list.size());
    budget.spend(1 + action.marks.size() / 200);
    const auto gains = [&](Mark mark) { return goal.cells[mark.cell].worth > 0; };
    if (std::ranges::any_of(action.marks, gains)) actions.list.push_back(std::move(action));
  }
  const auto trial = [&](ActionTrial::Sort sort, double lead) {
    // Actions are more particular about their reading than traits are.
    lead -= 1.2 * (table.bits() - 1);
    return ActionTrial(sort, table, goal, from == 0 ? 0 : from + lead, table.depth() + lead, budget,
                       actions);
  };
  ActionTrial remakes = trial(ActionTrial::Sort::kRemake, 0.5);
  try_remakes(remakes);
  if (goal.drawn == 0) return;
  // What moves mostly lands on the background.
  ActionTrial moves = trial(ActionTrial::Sort::kMove, goal.keeps_background ? 1 : 4);
  try_moves(moves);
  try_models(moves);
}

void ActionTrial::begin(const Choice* only) {
  only_ = only;
  marks_.clear();
  ends_.clear();
  has_failure_ = false;
  cells_marked_ = 0;
  at_stake_ = gain_ = own_gain_ = mapped_gain_ = 0;
  gains_ = {};
}

void ActionTrial::begin_demo() {
  demo_ = goal_.demos[grid_];
  layer_ = &table_.scenes()[grid_].layer();
  at_stake_ += is_move_ ? demo_.drawn : demo_.total;
}

void ActionTrial::next_object() {
  const Tally done = std::exchange(object_, {});
  if (done.is_right || done.is_plain) {
    gain_ += done.gain;
    own_gain_ += done.is_right ? done.gain : 0;
    if (done.is_plain && done.gain > 0) gains_[done.colour] += done.gain;
  } else if (done.is_mapped) {
    mapped_gain_ += done.gain;
  } else {
    has_failure_ = true;
    // Not all of its cells have been marked.
    if (is_move_) {
      marks_.resize(ends_.empty() ? 0 : ends_.back());
      marks_.push_back({goal_.impossible(), 0});
    }
  }
  ends_.push_back(static_cast<int>(marks_.size()));
}

void ActionTrial::mark(const ops::Pose& pose) {
  if (pose.object == ops::Objects::kNone) return ends_.push_back(static_cast<int>(marks_.size()));
  all_cells(table_.scenes()[grid_], pose,
            [&](ops::Offset place, Colour colour) { return mark(place, colour); });
  next_object();
}

bool ActionTrial::shows_promise(double share) const {
  // Other colours than its own give an action more chances to be right by luck.
  return std::max({8 * own_gain_, 4 * std::ranges::max(gains_), 2 * gain_,
                   2 * (mapped_gain_ + own_gain_)}) >= share * at_stake_;
}

void ActionTrial::keep(Action::Form form, double bits, Action::Drawing drawing) {
  std::uint64_t hash = hash_of(ends_, mix(static_cast<int>(table_.reading()), table_.size()));
  for (const Mark mark : marks_) hash = mix(hash, mark.cell * 16 + mark.colour);
  spend_nanoseconds(400 + 3 * marks_.size());
  // A second that is the same in the demos may differ in the test, and be the other answer.
  const bool is_shortest = actions_.seen.improves(hash, bits);
  if (!is_shortest && !actions_.seen.improves(hash + 1, bits)) return;
  const Action& action =
      actions_.list.emplace_back(Action{&table_, form, bits, std::move(drawing), only_, nullptr, 0,
                                        static_cast<int>(actions_.list.size()), marks_, ends_});
  // It explains much only if each of its colours is painted anew.
  if (is_shortest && 3 * mapped_gain_ > goal_.drawn) add_parts(action);
}

void ActionTrial::add_parts(const Action& whole) {
  const auto marks_of = [&](std::size_t n) {
    const int first = n == 0 ? 0 : whole.ends[n - 1];
    return std::span(whole.marks).subspan(first, whole.ends[n] - first);
  };
  std::vector<Colour> usual;
  for (std::size_t n = 0; n < whole.ends.size(); ++n) {
    ops::Census census;
    for (const Mark mark : marks_of(n)) census.add(mark.colour);
    usual.push_back(census.commonest());
  }
  const auto add = [&](const char* pattern, Colour colour, double bits, auto is_kept) {
    Action part{&table_, whole.form, whole.bits + bits, whole.drawing, whole.only,
                pattern, colour,     whole.origin};
    for (std::size_t n = 0; n < whole.ends.size(); ++n) {
      for (const Mark mark : marks_of(n)) {
        if (mark.cell == goal_.impossible() || is_kept(mark.colour, usual[n])) {
          part.marks.push_back(mark);
        }
      }
      part.ends.push_back(static_cast<int>(part.marks.size()));
    }
    spend_nanoseconds(500 + 5 * whole.marks.size());
    if (!part.marks.empty() && part.marks.size() < whole.marks.size()) {
      actions_.list.push_back(std::move(part));
    }
  };
  add("usual_cells(_0, MIXED_BY_CORNERS)", 0, 3, std::equal_to());
  add("odd_cells(_0, MIXED_BY_CORNERS)", 0, 3, std::not_equal_to());
  for (const Colour c : goal_.shared_colours) {
    add("only(_0, _1)", c, 2.5, [=](Colour own, Colour) { return own == c; });
  }
}

}  // namespace arcbatt::search::objects

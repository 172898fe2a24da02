#include "search/objects/trial.hpp"

#include <functional>
#include <tuple>

namespace arcbatt::search::objects {

namespace {

/// `changing` has a bit for each colour that changes somewhere other than as the background.
void raise_shield(Goal& goal, unsigned changing, bool ground_changes) {
  const Term figures =
      goal.ground == ops::kClear ? term("foreground(I)") : term("without(I, _0)", {goal.ground});
  const bool by_colours = std::popcount(changing) <= 2;
  bool is_first = !ground_changes;
  goal.exposed = ground_changes ? term("outside(I, _0)", {figures}) : figures;
  for (Colour c = 0; by_colours && c < ops::kColours; ++c) {
    if ((changing >> c & 1) == 0) continue;
    goal.exposed = term(std::exchange(is_first, false) ? "only(I, _1)" : "overlay(_0, only(I, _1))",
                        {goal.exposed, c});
  }
  goal.shield_bits = by_colours ? 2 + 2 * std::popcount(changing) : ground_changes ? 0 : 4;
  for (std::size_t g = 0; g < goal.firsts.size(); ++g) {
    for (const Colour c : goal.inputs[g].cells) {
      const bool is_ground = c == goal.backgrounds[g];
      const bool is_exposed =
          (is_ground && ground_changes) || (by_colours ? (changing >> c & 1) != 0 : !is_ground);
      goal.shielded.push_back(is_exposed ? 0 : 1);
    }
  }
  if (std::ranges::count(goal.shielded, 1) == 0) goal.shield_bits = 0;
}

/// The part of `whole` that `is_kept(colour, commonest)` chooses, unless it is all or nothing.
template <class Keep>
void add_part(const Goal& goal, const Action& whole, const Term& mask, double bits, Keep is_kept,
              std::vector<Action>& parts) {
  Action part = whole;
  part.part = mask;
  part.bits += bits;
  part.marks.clear();
  for (std::size_t n = 0; n < whole.ends.size(); ++n) {
    const int first = n == 0 ? 0 : whole.ends[n - 1];
    const auto marks = std::span(whole.marks).subspan(first, whole.ends[n] - first);
    ops::Census census;
    for (const Mark mark : marks) census.add(mark.colour);
    const Colour commonest = census.commonest();
    for (const Mark mark : marks) {
      if (mark.cell == goal.impossible() || is_kept(mark.colour, commonest))
        part.marks.push_back(mark);
    }
    part.ends[n] = static_cast<int>(part.marks.size());
  }
  if (!part.marks.empty() && part.marks.size() < whole.marks.size())
    parts.push_back(std::move(part));
}

void add_parts(const Goal& goal, const Action& whole, std::vector<Action>& parts) {
  const auto of_whole = [&](std::string_view pattern, Colour c = 0) {
    return term(pattern, {whole.drawing, c});
  };
  add_part(goal, whole, of_whole("usual_cells(_0, MIXED_BY_CORNERS)"), 3, std::equal_to(), parts);
  add_part(goal, whole, of_whole("odd_cells(_0, MIXED_BY_CORNERS)"), 3, std::not_equal_to(), parts);
  const std::vector<ops::Census> censuses(goal.inputs.begin(), goal.inputs.end());
  for (Colour c = 0; c < ops::kColours; ++c) {
    if (std::ranges::any_of(censuses, [=](const auto& each) { return each.counts[c] == 0; }))
      continue;
    add_part(
        goal, whole, of_whole("only(_0, _1)", c), 2.5, [=](Colour own, Colour) { return own == c; },
        parts);
  }
}

std::uint64_t digest_of(const Action& action) {
  constexpr std::uint64_t kOdd = 0x9e3779b97f4a7c15;
  std::uint64_t digest = 0;
  const auto add = [&](int number) { digest = (std::rotl(digest, 23) + number + 1) * kOdd; };
  for (const Mark mark : action.marks) add(mark.cell * 16 + mark.colour);
  for (const int end : action.ends) add(end);
  return digest;
}

}  // namespace

void tidy_actions(const Goal& goal, std::size_t first, Meter& meter, std::vector<Action>& actions) {
  // A second that is the same in the demos may differ in the test, and be the other answer.
  constexpr int kMostAlike = 2;
  std::vector<std::tuple<std::uint64_t, double, std::size_t>> order;
  for (std::size_t n = first; n < actions.size(); ++n) {
    order.emplace_back(digest_of(actions[n]), actions[n].bits, n);
    meter.spend(1 + actions[n].marks.size() / 1000);
  }
  std::sort(order.begin(), order.end());
  std::vector<Action> parts;
  int alike = 0;
  for (std::size_t k = 0; k < order.size(); ++k) {
    Action& action = actions[std::get<2>(order[k])];
    const bool is_alike = k > 0 && std::get<0>(order[k]) == std::get<0>(order[k - 1]) &&
                          action.cast == actions[std::get<2>(order[k - 1])].cast;
    alike = is_alike ? alike + 1 : 0;
    action.is_spare = alike >= kMostAlike;
    if (alike > 0 || !action.has_parts) continue;
    add_parts(goal, action, parts);
    meter.spend(20 + action.marks.size() / 30);
  }
  actions.insert(actions.end(), parts.begin(), parts.end());
}

Term Goal::erasing(const Term& layer) const {
  return ground == ops::kClear ? term("within(wash(I, I), _0)", {layer})
                               : term("tint(_0, _1)", {layer, ground});
}

Goal::Goal(const Problem& problem) : inputs(problem.inputs), ground(steady_ground(problem)) {
  constexpr int kPatch = 1024;
  unsigned changing = 0;
  bool ground_changes = false;
  for (std::size_t g = 0; g < problem.demos(); ++g) {
    const arc::Grid& input = problem.inputs[g];
    const arc::Grid& output = problem.outputs[g];
    const Colour background =
        backgrounds.emplace_back(ground != ops::kClear ? ground : ops::Census(input).commonest());
    const int first = firsts.emplace_back(static_cast<int>(colours.size()));
    colours.insert(colours.end(), output.cells.begin(), output.cells.end());
    worths.resize(colours.size());
    arc::Grid changes = output;
    for (std::size_t n = 0; n < input.cells.size(); ++n) {
      if (input.cells[n] == output.cells[n]) {
        changes.cells[n] = ops::kClear;
      } else if (input.cells[n] == background) {
        ground_changes = true;
      } else {
        changing |= 1U << input.cells[n];
      }
    }
    for (const ops::Object& patch : ops::Objects(changes, ops::Reading::kCorners)) {
      // Erasing is the easy half of a move.
      const bool is_erased = ops::at(changes, patch.places[0]) == background;
      const int worth = 1 + (is_erased ? kPatch / 4 : kPatch) / patch.size();
      for (const ops::Offset p : patch.places) worths[first + p.i * input.width + p.j] = worth;
      total += worth * patch.size();
      drawn += is_erased ? 0 : worth * patch.size();
    }
  }
  keeps_foreground = changing == 0;
  raise_shield(*this, changing, ground_changes);
  colours.push_back(ops::kColours);
  worths.push_back(0);
  shielded.push_back(0);
}

Action* Trial::keep(const Choice* only) {
  Action& action = actions_.emplace_back(Action{&cast_});
  action.only = only;
  action.origin = static_cast<int>(actions_.size());
  action.has_parts = 3 * mapped_gain_ > goal_.drawn;
  action.marks = marks_;
  action.ends = ends_;
  return &action;
}

void Trial::begin() {
  marks_.clear();
  ends_.clear();
  has_failure_ = false;
  gain_ = own_gain_ = mapped_gain_ = 0;
  gains_ = {};
}

void Trial::next_object() {
  const Tally done = std::exchange(object_, {});
  ends_.push_back(static_cast<int>(marks_.size()));
  const bool is_lost = is_move_ && done.colour == goal_.backgrounds[grid_] && !done.is_right;
  if (!done.is_right && !done.is_plain && done.is_mapped) {
    mapped_gain_ += done.gain;
  } else if (is_lost || !(done.is_right || done.is_plain)) {
    has_failure_ = true;
  } else if (done.gain > 0) {
    gain_ += done.gain;
    own_gain_ += done.is_right ? done.gain : 0;
    gains_[done.colour] += done.is_plain ? done.gain : 0;
  }
}

void Trial::mark(const ops::Pose& pose) {
  const auto visit = [&](ops::Offset place, Colour colour) { return mark(place, colour); };
  if (!all_cells(cast_.scenes()[grid_], pose, visit)) marks_.push_back({goal_.impossible(), 0});
  next_object();
}

bool Trial::shows_promise() const {
  // Other colours than its own give an action more chances to be right by luck.
  const int whole = is_move_ ? goal_.drawn : goal_.total;
  return 8 * own_gain_ > whole || 4 * std::ranges::max(gains_) > whole || 2 * gain_ > whole ||
         2 * (mapped_gain_ + own_gain_) > whole;
}

}  // namespace arcbatt::search::objects

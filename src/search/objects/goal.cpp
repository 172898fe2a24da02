#include "search/objects/goal.hpp"

#include <bit>
#include <utility>

#include "ops/objects.hpp"

namespace arcbatt::search::objects {
namespace {

using ops::Colour;

/// The background, unless that is each input's commonest colour anyway. Or clear.
Colour steady_ground(const Problem& problem, const std::vector<ops::Census>& censuses) {
  const Colour ground = background_of(problem);
  const auto leads = std::ranges::count(censuses, ground, &ops::Census::commonest);
  return leads < std::ssize(censuses) ? ground : ops::kClear;
}

/// `changing` has a bit for each colour that changes somewhere other than as the background.
void raise_shield(Goal& goal, unsigned changing) {
  const bool ground_changes = !goal.keeps_background;
  const Term figures = goal.ground == ops::kClear ? Term::call("foreground", {Term()})
                                                  : Term::call("without", {Term(), goal.ground});
  const bool by_colours = std::popcount(changing) <= 2;
  bool is_first = !ground_changes;
  goal.exposed = ground_changes ? Term::call("outside", {Term(), figures}) : figures;
  for (Colour c = 0; by_colours && c < ops::kColours; ++c) {
    if ((changing >> c & 1) == 0) continue;
    const Term own = Term::call("only", {Term(), c});
    goal.exposed =
        std::exchange(is_first, false) ? own : Term::call("overlay", {goal.exposed, own});
  }
  goal.shield_bits = by_colours ? 2 + 2 * std::popcount(changing) : ground_changes ? 0 : 4;
  auto cell = goal.cells.begin();
  for (std::size_t g = 0; g < goal.demos.size(); ++g) {
    for (const Colour c : goal.inputs[g].cells) {
      const bool is_ground = c == goal.demos[g].background;
      const bool is_exposed =
          (is_ground && ground_changes) || (by_colours ? (changing >> c & 1) != 0 : !is_ground);
      (cell++)->is_shielded = !is_exposed;
    }
  }
  if (std::ranges::none_of(goal.cells, &Goal::Cell::is_shielded)) goal.shield_bits = 0;
}

}  // namespace

Term Goal::erasing(const Term& layer) const {
  return ground == ops::kClear ? term("within(wash(I, I), _0)", {layer})
                               : term("tint(_0, _1)", {layer, ground});
}

Goal::Goal(const Problem& problem)
    : inputs(problem.inputs),
      censuses(inputs.begin(), inputs.end()),
      ground(steady_ground(problem, censuses)) {
  constexpr int kPatch = 1024;
  for (Colour c = 0; c < ops::kColours; ++c) {
    const auto has_it = [=](const ops::Census& census) { return census.counts[c] > 0; };
    if (std::ranges::all_of(censuses, has_it)) shared_colours.push_back(c);
  }
  unsigned changing = 0;
  for (std::size_t g = 0; g < problem.demos(); ++g) {
    const arc::Grid& input = inputs[g];
    Demo demo{static_cast<int>(cells.size()),
              ground != ops::kClear ? ground : censuses[g].commonest()};
    arc::Grid changes = problem.outputs[g];
    for (std::size_t n = 0; n < input.cells.size(); ++n) {
      cells.push_back({changes.cells[n]});
      if (input.cells[n] == changes.cells[n]) {
        changes.cells[n] = ops::kClear;
      } else if (input.cells[n] == demo.background) {
        keeps_background = false;
      } else {
        changing |= 1U << input.cells[n];
      }
    }
    for (const ops::Object& patch : ops::Objects(changes, ops::Reading::kCorners)) {
      // Erasing is the easy half of a move.
      const bool is_erased = ops::at(changes, patch.places[0]) == demo.background;
      const int worth = 1 + (is_erased ? kPatch / 4 : kPatch) / patch.size();
      for (const ops::Offset p : patch.places) {
        cells[demo.first + p.i * input.width + p.j].worth = static_cast<std::int16_t>(worth);
      }
      demo.total += worth * patch.size();
      demo.drawn += is_erased ? 0 : worth * patch.size();
    }
    total += demo.total;
    drawn += demo.drawn;
    demos.push_back(demo);
  }
  keeps_foreground = changing == 0;
  raise_shield(*this, changing);
  cells.push_back({ops::kColours});
  changed = learn::no_examples(cells.size());
  for (int n = 0; n < impossible(); ++n) {
    if (cells[n].worth > 0) learn::insert(changed, n);
  }
}

int Goal::worth_of(learn::BitSpan some_cells) const {
  int worth = 0;
  for (std::size_t word = 0; word < changed.size(); ++word) {
    for (std::uint64_t left = changed[word] & some_cells[word]; left != 0; left &= left - 1) {
      worth += cells[64 * word + std::countr_zero(left)].worth;
    }
  }
  return worth;
}

}  // namespace arcbatt::search::objects

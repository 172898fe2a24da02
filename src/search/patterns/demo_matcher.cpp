#include "search/patterns/demo_matcher.hpp"

#include <cstdlib>
#include <limits>

#include "learn/description_length.hpp"
#include "ops/blending.hpp"
#include "search/patterns/recipe_fit.hpp"

namespace arcbatt::search::patterns {
namespace {

int count_differences(const Grid& a, const Grid& b) {
  int count = 0;
  for (std::size_t n = 0; n < a.cells.size(); ++n) count += a.cells[n] != b.cells[n] ? 1 : 0;
  return count;
}

/// The margins before and after, each as (times the side, plus), that take `sides` to `wanted`.
std::vector<std::array<int, 4>> margins_along(const std::vector<int>& sides,
                                              const std::vector<int>& wanted) {
  constexpr int kLargestPlus = 12;
  std::vector<std::array<int, 4>> margins;
  for (int times = 0; times <= 4; ++times) {
    const auto plus_in = [&](std::size_t n) { return wanted[n] - (times + 1) * sides[n]; };
    const int plus = plus_in(0);
    bool holds = std::abs(plus) <= (times == 0 ? kLargestPlus : 2);
    for (std::size_t n = 1; n < sides.size(); ++n) holds = holds && plus_in(n) == plus;
    if (!holds) continue;
    margins.push_back({0, 0, times, plus});
    if (times == 0 && plus == 0) break;
    if (times % 2 == 0 && plus % 2 == 0) {
      margins.push_back({times / 2, plus / 2, times / 2, plus / 2});
    }
    margins.push_back({times, plus, 0, 0});
  }
  return margins;
}

}  // namespace

DemoMatcher::DemoMatcher(const RuleContext& context)
    : context_(context), input_(context), nearest_miss_(std::numeric_limits<double>::max()) {
  for (std::size_t demo = 0; demo < demos(); ++demo) {
    const Grid& given = input_.on(demo);
    const Grid& wanted = output(demo);
    gaps_.push_back(count_differences(
        wanted,
        same_shape(given, wanted) ? given : blank_like(wanted, Census(wanted).commonest())));
  }
  context.budget.spend(demos());
}

bool DemoMatcher::wants(double bits) const {
  return !context_.budget.is_spent() && bits < context_.sink.bits_to_beat();
}

bool DemoMatcher::can_afford_long_shots() const {
  constexpr double kAmple = 12000;
  return context_.budget.left() > kAmple;
}

void DemoMatcher::spend_steps(std::size_t steps) {
  constexpr std::size_t kStepsInEvaluation = 200;
  steps_ += steps;
  context_.budget.spend(steps_ / kStepsInEvaluation);
  steps_ %= kStepsInEvaluation;
}

bool DemoMatcher::has_output_shape(const LazyTerm& guess) const {
  return in_every_demo([&](std::size_t demo) { return same_shape(guess.on(demo), output(demo)); });
}

std::vector<Colour> DemoMatcher::changed_colours() const {
  Census changed;
  for (std::size_t demo = 0; demo < demos(); ++demo) {
    for_each_cell(input_.on(demo), [&](Offset place, Colour colour) {
      if (colour != at(output(demo), place)) changed.add(colour);
    });
  }
  std::vector<Colour> colours;
  for (Colour colour = 0; colour < kColours; ++colour) {
    if (changed.counts[colour] > 0) colours.push_back(colour);
  }
  return colours;
}

std::vector<Colour> DemoMatcher::constant_colours() const {
  std::vector<Colour> colours = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9};
  for (const Grid& grid : problem().inputs) {
    const Census census(grid);
    std::erase_if(colours, [&](Colour colour) { return census.counts[colour] == 0; });
  }
  return colours;
}

bool DemoMatcher::have_same_results(const LazyTerm& a, const LazyTerm& b) const {
  for (std::size_t n = 0; n < inputs(); ++n) {
    if (a.on(n) != b.on(n)) return false;
  }
  return true;
}

void DemoMatcher::add_distinct(std::vector<LazyTerm>& list, const LazyTerm& guess) const {
  if (!in_every_demo([&](std::size_t demo) { return !guess.on(demo).cells.empty(); })) return;
  const auto is_same = [&](const LazyTerm& other) { return have_same_results(guess, other); };
  if (std::ranges::none_of(list, is_same)) list.push_back(guess);
}

std::vector<LazyTerm> DemoMatcher::margins_for(const LazyTerm& layer) const {
  std::array<std::vector<int>, 2> sides, wanted;
  for (std::size_t demo = 0; demo < demos(); ++demo) {
    sides[0].push_back(layer.on(demo).height);
    sides[1].push_back(layer.on(demo).width);
    wanted[0].push_back(output(demo).height);
    wanted[1].push_back(output(demo).width);
  }
  std::vector<LazyTerm> tables;
  for (const auto& rows : margins_along(sides[0], wanted[0])) {
    for (const auto& columns : margins_along(sides[1], wanted[1])) {
      Grid table{4, 2, {}};
      double bits = rows == columns ? 1 : 3;
      for (int n = 0; n < 8; ++n) {
        const int number = n < 4 ? rows[n] : columns[n - 4];
        table.cells.push_back(static_cast<Colour>(number));
        bits += number == 0 ? 0 : n % 2 == 0 ? 1 : 1.5;
      }
      if (table != blank(4, 2, 0)) tables.emplace_back(table, bits);
    }
  }
  return tables;
}

bool DemoMatcher::offer(const LazyTerm& guess) {
  const double bits = guess.bits();
  if (!wants(bits)) return false;
  int wrong = 0, gap = 0;
  for (std::size_t demo = 0; demo < demos(); ++demo) {
    if (!same_shape(guess.on(demo), output(demo))) return false;
    wrong += count_differences(guess.on(demo), output(demo));
    gap += gaps_[demo];
    if (3 * wrong > 2 * gap) return false;
  }
  if (wrong > 0) {
    if (!fits_.empty() || bits + wrong >= nearest_miss_) return false;
    nearest_miss_ = bits + wrong;
  } else {
    // A table that is longer than what it explains has only been learnt by heart.
    constexpr double kPlainBits = 45, kLongestBits = 160;
    if (bits > std::min(kPlainBits + gap, kLongestBits)) return false;
    const auto is_as_good = [&](const LazyTerm& fit) {
      return fit.bits() <= bits && have_same_results(fit, guess);
    };
    if (std::ranges::any_of(fits_, is_as_good)) return true;
    fits_.push_back(guess);
  }
  return context_.propose(guess.term(), bits);
}

void DemoMatcher::suggest(const LazyTerm& guess) {
  if (has_fit() || !wants(guess.bits()) || !has_output_shape(guess)) return;
  context_.propose(guess.term(), guess.bits());
}

bool DemoMatcher::offer_recoloured(const LazyTerm& guess) {
  if (offer(guess)) return true;
  if (!wants(guess.bits() + kCallBits) || !same_shape(guess.on(0), output(0))) return false;
  return offer_blends(guess, problem().keeps_shape() ? input_ : guess);
}

bool DemoMatcher::offer_blends(const LazyTerm& guess, const LazyTerm& other) {
  // Several keys may fit, and differ on a test input.
  bool fits = false;
  for (int key = 0; key < static_cast<int>(BlendKey::kEnd); ++key) {
    std::array<Entry, kBlendKeys> entries;
    const bool holds = in_every_demo([&](std::size_t demo) {
      if (!same_shape(guess.on(demo), output(demo))) return false;
      spend_steps(output(demo).cells.size() / 2);
      return each_blend(guess.on(demo), other.on(demo), static_cast<BlendKey>(key),
                        [&](std::size_t cell, int row, const Roles& roles) {
                          return entries[row].see(demo, output(demo).cells[cell], roles);
                        });
    });
    if (!holds) continue;
    Recipe recipe;
    for (int row = 0; row < kBlendKeys; ++row) {
      if (entries[row].value() != kFirstRole) recipe.rows[row][0] = entries[row];
    }
    if (recipe.rows.empty()) return offer(guess);
    // A table of several colours has probably missed the idea if a test input brings another.
    const auto is_known = [&](std::size_t /*cell*/, int row, const Roles& /*roles*/) {
      return entries[row].demos != 0;
    };
    const Grid &last = guess.on(inputs() - 1), &last_other = other.on(inputs() - 1);
    const bool is_doubtful = recipe.rows.size() > 1 && same_shape(last, last_other) &&
                             !each_blend(last, last_other, static_cast<BlendKey>(key), is_known);
    const LazyTerm name = named("BLEND_CHANGE", key);
    const LazyTerm blended = call("blend", {guess, other, name, recipe.table()});
    fits = offer(blended.costing(3 + learn::unseen_bits(is_doubtful ? 1 : 0))) || fits;
  }
  return fits;
}

}  // namespace arcbatt::search::patterns

#include "search/views/partial.hpp"

#include <utility>

#include "learn/network.hpp"

namespace arcbatt::search {
namespace {

/// Nothing unless most demos have changes that `is_chosen(old, new)`, and some have others.
template <class IsChosen>
std::optional<Subproblem> partial_view(const Problem& problem, IsChosen is_chosen) {
  Subproblem part{{Term(), Term(), 0, ViewKind::kSomeChanges}, problem};
  int chosen = 0, others = 0, demos_with = 0, demos_with_others = 0;
  for (std::size_t demo = 0; demo < problem.demos(); ++demo) {
    const auto& olds = problem.inputs[demo].cells;
    auto& news = part.problem.outputs[demo].cells;
    const int chosen_before = chosen, others_before = others;
    for (std::size_t n = 0; n < olds.size(); ++n) {
      if (olds[n] == news[n]) continue;
      const bool is_kept = is_chosen(olds[n], news[n]);
      ++(is_kept ? chosen : others);
      if (!is_kept) news[n] = olds[n];
    }
    demos_with += chosen > chosen_before ? 1 : 0;
    demos_with_others += others > others_before ? 1 : 0;
  }
  const auto demos = static_cast<int>(problem.demos());
  if (3 * demos_with < 2 * demos || 3 * demos_with_others < 2 * demos) return {};
  part.hints = {learn::share(chosen, chosen + others), learn::share(demos_with, demos),
                learn::share(demos_with_others, demos)};
  return part;
}

}  // namespace

std::vector<Subproblem> partial_views(const Problem& problem, Budget& budget) {
  if (!problem.keeps_shape()) return {};
  ops::Census olds, news;
  for (std::size_t demo = 0; demo < problem.demos(); ++demo) {
    ops::for_each_cell(problem.inputs[demo], [&](ops::Offset place, ops::Colour old) {
      if (ops::at(problem.outputs[demo], place) == old) return;
      olds.add(old);
      news.add(ops::at(problem.outputs[demo], place));
    });
  }
  std::vector<Subproblem> parts;
  for (ops::Colour colour = 0; colour < 10; ++colour) {
    for (const bool is_new : {true, false}) {
      const ops::Census& census = is_new ? news : olds;
      if (census.counts[colour] == 0 || census.colours() == 1) continue;
      for (const bool has_it : {true, false}) {
        budget.spend(problem.inputs.size());
        auto part = partial_view(problem, [=](ops::Colour from, ops::Colour to) {
          return ((is_new ? to : from) == colour) == has_it;
        });
        if (!part) break;
        part->promise = has_it ? 0.6 : 0.3;
        part->hints[3] = learn::flag(is_new);
        part->hints[4] = 4 * census.colours();
        parts.push_back(std::move(*part));
      }
    }
  }
  return parts;
}

std::optional<Subproblem> in_place_view(const NearMiss& frame, CandidateSink& sink,
                                        Budget& budget) {
  Term crop = frame.term;
  if (crop.form() == Term::Form::kCall && crop.parts()[0] == Term::name("flatten"))
    crop = Term(crop.parts()[1]);
  if (crop.form() != Term::Form::kCall || crop.parts()[0] != Term::name("crop_to") ||
      !crop.parts()[3].value().is_integer()) {
    return {};
  }
  const Problem& problem = sink.problem();
  const Term& mask = crop.parts()[2];
  const auto margin = static_cast<int>(crop.parts()[3].value().number());
  const std::vector<arc::Grid> masks = sink.run(mask, budget);
  const Term after = term("crop_to(I, _0, _1)", {mask.on(Term::name("J")), margin});
  Subproblem whole{{Term(), after, frame.bits - kCallBits + 3, ViewKind::kInPlace}, problem, 1.2};
  for (std::size_t n = 0; n < problem.demos(); ++n) {
    if (!ops::same_shape(masks[n], problem.inputs[n])) return {};
    whole.problem.outputs[n] = problem.inputs[n];
    ops::draw(whole.problem.outputs[n],
              ops::bounds(masks[n]).corner() - ops::Offset{margin, margin}, problem.outputs[n]);
  }
  return whole;
}

}  // namespace arcbatt::search

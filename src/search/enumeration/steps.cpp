#include "search/enumeration/steps.hpp"

#include <algorithm>
#include <array>
#include <sstream>
#include <stdexcept>
#include <string>
#include <utility>

#include "lang/board_step.hpp"
#include "search/guide/guide.hpp"

namespace arcbatt::search {
namespace {

using ops::Offset;

void note_operations(const Term& term, BoardStep& step) {
  if (term.form() != Term::Form::kCall) return;
  const int number = Advice::number_of(term.parts()[0].text());
  if (number >= 0 && step.operations[1] < 0 && step.operations[0] != number)
    step.operations[step.operations[0] < 0 ? 0 : 1] = number;
  for (const Term& part : term.parts()) note_operations(part, step);
}

/// Adds a step for each way to fill the `$` names that `text` still has.
void expand(const std::string& text, BoardStep step, std::vector<BoardStep>& steps) {
  constexpr std::array<std::pair<std::string_view, SecondOperand>, 4> kSeconds = {
      {{"$input", SecondOperand::kInput},
       {"$figure", SecondOperand::kFigure},
       {"$part", SecondOperand::kPart},
       {"$shape", SecondOperand::kModel}}};
  const std::size_t start = text.find('$');
  if (start == std::string::npos) {
    step.term = Term::read(text);
    note_operations(step.term, step);
    if (step.second != SecondOperand::kModel) step.code = step_for(step.term, 0).code;
    steps.push_back(std::move(step));
    return;
  }
  const std::string name = text.substr(start, text.find_first_of("(,)", start) - start);
  const auto with = [&](std::string_view filling) {
    return std::string(text).replace(start, name.size(), filling);
  };
  for (const auto& [word, second] : kSeconds) {
    if (word != name) continue;
    step.second = second;
    return expand(with(second == SecondOperand::kModel ? "_0" : "J"), step, steps);
  }
  if (name == "$colour") {
    for (step.colour = 0; step.colour < 10; ++step.colour)
      expand(with(std::to_string(step.colour)), step, steps);
    return;
  }
  for (const ops::Option& option : ops::choices().at(name)) {
    BoardStep filled = step;
    filled.bits += option.bits;
    if (option.needs_colours) filled.takes &= ~(1U << static_cast<int>(Sort::kPlain));
    expand(with(option.text), filled, steps);
  }
}

/// The reading of the objects that a step starts with, or -1.
int reading_of(const BoardStep& step) {
  if (step.term.form() != Term::Form::kCall || step.term.parts().size() < 3) return -1;
  for (int n = 0; n < static_cast<int>(ops::Reading::kEnd); ++n) {
    if (step.term.parts()[2] == Term(static_cast<ops::Reading>(n))) return n;
  }
  return -1;
}

}  // namespace

BoardStep step_for(const Term& term, int bits) {
  const auto code = lang::board_step(term);
  if (!code) throw std::logic_error("a step has no board definition: " + term.text());
  return {term, *code, bits};
}

const std::vector<BoardStep>& board_steps() {
  static const std::vector<BoardStep> all = [] {
    std::vector<BoardStep> steps;
    const auto add = [&](const ops::Step& declared, bool is_learned) {
      BoardStep step{.term = {},
                     .bits = declared.bits,
                     .gives = declared.gives,
                     .reads_context = declared.reads_context,
                     .is_learned = is_learned};
      for (const char letter : declared.takes) step.takes |= 1U << kSortLetters.find(letter);
      expand(std::string(declared.expression), step, steps);
    };
    for (const ops::Step& declared : ops::all_steps()) add(declared, false);
    std::istringstream fragments{std::string(learned_fragments())};
    std::string takes, expression;
    std::getline(fragments, expression);
    for (int bits = 0;
         fragments >> bits >> takes >> std::ws && std::getline(fragments, expression);)
      add({bits, takes, expression}, true);
    // Steps on one value share its objects when they follow each other.
    std::vector<std::pair<int, std::size_t>> order;
    order.reserve(steps.size());
    for (const BoardStep& step : steps) order.emplace_back(reading_of(step), order.size());
    std::ranges::sort(order);
    std::vector<BoardStep> sorted;
    sorted.reserve(steps.size());
    for (const auto& [reading, n] : order) sorted.push_back(std::move(steps[n]));
    return sorted;
  }();
  return all;
}

std::vector<StepArgument> colour_fillings(const Problem& problem) {
  std::array<std::size_t, 10> spread{};
  for (const arc::Grid& grid : problem.inputs) {
    const ops::Census census(grid);
    for (std::size_t c = 0; c < spread.size(); ++c) spread[c] += census.counts[c] > 0 ? 1 : 0;
  }
  std::vector<StepArgument> fillings;
  for (int c = 0; c < std::ssize(spread); ++c) {
    if (2 * spread[c] > problem.inputs.size())
      fillings.push_back({c, spread[c] == problem.inputs.size() ? 0 : 2});
  }
  return fillings;
}

std::vector<StepArgument> shape_fillings(const Problem& problem) {
  if (problem.keeps_shape()) return {{term("shape(J)")}};
  const auto shape = [](const arc::Grid& grid) { return Offset{grid.height, grid.width}; };
  std::vector<StepArgument> fillings;
  const auto offer = [&](std::string_view pattern, Offset pair, int bits, auto make) {
    for (std::size_t n = 0; n < problem.demos(); ++n) {
      if (make(shape(problem.inputs[n]), pair) != shape(problem.outputs[n])) return;
    }
    fillings.push_back({term(pattern, {Term::tuple({pair.i, pair.j})}), bits});
  };
  const Offset in = shape(problem.inputs[0]);
  const Offset out = shape(problem.outputs[0]);
  offer("multiply(shape(J), _0)", {out.i / in.i, out.j / in.j}, 0, [](Offset a, Offset b) {
    return Offset{a.i * b.i, a.j * b.j};
  });
  offer("_0", out, 0, [](Offset, Offset b) { return b; });
  offer("divide(shape(J), _0)", {std::max(in.i / out.i, 1), std::max(in.j / out.j, 1)}, 1,
        [](Offset a, Offset b) {
          return Offset{a.i / b.i, a.j / b.j};
        });
  offer("add(shape(J), _0)", out - in, 2, [](Offset a, Offset b) { return a + b; });
  return fillings;
}

}  // namespace arcbatt::search

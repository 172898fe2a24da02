#include "search/plausibility.hpp"

#include <algorithm>

namespace arcbatt::search {
namespace {

using ops::Census;

/// Something to say of a pair, and the bits against an answer that alone does not say it.
struct Fact {
  int value = 0;
  double bits = 0;
};

int palette_of(const Census& census) {
  int palette = 0;
  for (int c = 0; c < ops::kColours; ++c) palette |= census.counts[c] > 0 ? 1 << c : 0;
  return palette;
}

int sign(int number) { return number > 0 ? 1 : number < 0 ? -1 : 0; }

/// A fact of value 0 does not hold, and says nothing.
std::vector<Fact> facts_of(const arc::Grid& input, const arc::Grid& output) {
  const Census before(input);
  const Census after(output);
  const int old_colours = palette_of(before);
  const int colours = palette_of(after);
  const bool keeps_shape = ops::same_shape(input, output);
  const int background = before.commonest();
  std::vector<Fact> facts;
  const auto add = [&](int value, double bits) { facts.push_back({value, bits}); };
  add(keeps_shape ? 1 : 0, 30);
  add(input != output ? 1 : 0, 30);
  add(keeps_shape ? 0 : output.height * 256 + output.width, 8);
  add(output.height == output.width && !keeps_shape ? 1 : 0, 4);
  add(after.colours() > 1 ? 1 : 0, 20);
  add(1 + (colours & ~old_colours), 8);
  add(1 + (old_colours & ~colours), 6);
  add(after.colours(), 3);
  add(16 + after.colours() - before.colours(), 3);
  add(before.counts == after.counts ? 1 : 0, 15);
  add(2 + sign(after.counts[background] - before.counts[background]), keeps_shape ? 6 : 0);
  for (const int turn : {ops::kHmirror, ops::kVmirror, ops::kDmirror, ops::kRot180}) {
    add(output == ops::turned(output, turn) ? 1 : 0, 4);
  }
  // Which colours lose cells to others.
  int changed = 0;
  for (std::size_t n = 0; keeps_shape && n < input.cells.size(); ++n) {
    if (input.cells[n] != output.cells[n]) changed |= 1 << input.cells[n];
  }
  add(changed, 6);
  add(changed == 1 << background ? 1 : 0, 8);
  add(keeps_shape && (changed >> background & 1) == 0 ? 1 : 0, 10);
  return facts;
}

}  // namespace

double implausibility(const Problem& problem, std::span<const arc::Grid> answers) {
  constexpr double kMissingBits = 30;
  // More would tell little, and a task may have thousands.
  constexpr std::size_t kMostRead = 24;
  if (problem.demos() == 0) return 0;
  answers = answers.first(std::min(answers.size(), kMostRead));
  std::vector<Fact> usual = facts_of(problem.inputs[0], problem.outputs[0]);
  for (std::size_t n = 1; n < std::min(problem.demos(), kMostRead); ++n) {
    const std::vector<Fact> facts = facts_of(problem.inputs[n], problem.outputs[n]);
    for (std::size_t f = 0; f < usual.size(); ++f) {
      if (facts[f].value != usual[f].value) usual[f].value = 0;
    }
  }
  double bits = 0;
  for (std::size_t n = 0; n < answers.size(); ++n) {
    if (answers[n].cells.empty()) {
      bits += kMissingBits;
      continue;
    }
    const std::vector<Fact> facts = facts_of(problem.inputs[problem.demos() + n], answers[n]);
    for (std::size_t f = 0; f < usual.size(); ++f) {
      if (usual[f].value != 0 && facts[f].value != usual[f].value) bits += usual[f].bits;
    }
  }
  return bits / static_cast<double>(std::max<std::size_t>(answers.size(), 1));
}

}  // namespace arcbatt::search

#include "search/growth/sheet.hpp"

#include "ops/layers.hpp"

namespace arcbatt::search::growth {
namespace {

using ops::Census;
using ops::Colour;

bool is_constant(const std::vector<Colour>& colours) {
  return std::ranges::count(colours, colours[0]) == std::ssize(colours);
}

void count_changes(Sheet& sheet) {
  for (int demo = 0; demo < sheet.demos(); ++demo) {
    const auto& cells = sheet.layers[demo].cells;
    for (std::size_t n = 0; n < cells.size(); ++n) {
      if (cells[n] == sheet.targets[demo].cells[n]) continue;
      ++sheet.changes;
      sheet.figure_changes += cells[n] == ops::kClear ? 0 : 1;
    }
  }
}

}  // namespace

Term Sheet::finished(const Term& drawing) const {
  return is_constant(grounds) ? term("flatten(_0, _1)", {drawing, grounds[0]})
                              : term("overlay(wash(I, I), _0)", {drawing});
}

std::vector<Sheet> sheets_of(const Problem& problem) {
  if (!problem.keeps_shape()) return {};
  Census changed;
  std::size_t all_cells = 0;
  for (std::size_t n = 0; n < problem.demos(); ++n) {
    const auto& cells = problem.inputs[n].cells;
    all_cells += cells.size();
    for (std::size_t k = 0; k < cells.size(); ++k) {
      if (cells[k] != problem.outputs[n].cells[k]) changed.add(cells[k]);
    }
  }

  if (changed.cells() == 0 || all_cells > Sheet::kMostCells) return {};
  std::vector<Census> censuses(problem.inputs.begin(), problem.inputs.end());
  std::vector<Sheet> sheets;
  // With a clear colour, each grid's commonest.
  const auto add = [&](Colour colour) {
    Sheet sheet;
    for (const Census& census : censuses) {
      if (colour != ops::kClear && census.counts[colour] * 6 < census.cells()) return;
      sheet.grounds.push_back(colour == ops::kClear ? census.commonest() : colour);
    }
    if (std::ranges::find(sheets, sheet.grounds, &Sheet::grounds) != sheets.end()) return;
    for (std::size_t n = 0; n < problem.demos(); ++n) {
      sheet.layers.push_back(ops::without(problem.inputs[n], sheet.grounds[n]));
      sheet.targets.push_back(ops::without(problem.outputs[n], sheet.grounds[n]));
    }
    sheet.problem = &problem;
    sheet.layer = is_constant(sheet.grounds) ? term("without(I, _0)", {sheet.grounds[0]})
                                             : term("foreground(I)");
    sheet.bits = 2.0 * static_cast<double>(sheets.size());
    count_changes(sheet);
    sheets.push_back(std::move(sheet));
  };
  if (changed.commonest() == 0) add(0);
  add(ops::kClear);
  add(0);
  add(changed.commonest());
  return sheets;
}

}  // namespace arcbatt::search::growth

#include "search/strokes/figure_ground.hpp"

#include "ops/layers.hpp"

namespace arcbatt::search::strokes {
namespace {

using ops::Census;
using ops::Colour;

bool is_constant(const std::vector<Colour>& colours) {
  return std::ranges::count(colours, colours[0]) == std::ssize(colours);
}

void count_changes(FigureGround& scene) {
  for (int demo = 0; demo < scene.demos(); ++demo) {
    const auto& cells = scene.layers[demo].cells;
    for (std::size_t n = 0; n < cells.size(); ++n) {
      if (cells[n] == scene.targets[demo].cells[n]) continue;
      ++scene.changes;
      scene.figure_changes += cells[n] == ops::kClear ? 0 : 1;
    }
  }
}

}  // namespace

Term FigureGround::finished(const Term& drawing) const {
  return is_constant(grounds) ? term("flatten(_0, _1)", {drawing, grounds[0]})
                              : term("overlay(wash(I, I), _0)", {drawing});
}

std::vector<FigureGround> figure_grounds_of(const Problem& problem) {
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

  if (changed.cells() == 0 || all_cells > FigureGround::kMostCells) return {};
  std::vector<Census> censuses(problem.inputs.begin(), problem.inputs.end());
  std::vector<FigureGround> scenes;
  // With a clear colour, each grid's commonest.
  const auto add = [&](Colour colour) {
    FigureGround scene;
    for (const Census& census : censuses) {
      if (colour != ops::kClear && census.counts[colour] * 6 < census.cells()) return;
      scene.grounds.push_back(colour == ops::kClear ? census.commonest() : colour);
    }
    if (std::ranges::find(scenes, scene.grounds, &FigureGround::grounds) != scenes.end()) return;
    for (std::size_t n = 0; n < problem.demos(); ++n) {
      scene.layers.push_back(ops::without(problem.inputs[n], scene.grounds[n]));
      scene.targets.push_back(ops::without(problem.outputs[n], scene.grounds[n]));
    }
    scene.problem = &problem;
    scene.layer = is_constant(scene.grounds) ? term("without(I, _0)", {scene.grounds[0]})
                                             : term("foreground(I)");
    scene.bits = 2.0 * static_cast<double>(scenes.size());
    count_changes(scene);
    scenes.push_back(std::move(scene));
  };
  if (changed.commonest() == 0) add(0);
  add(ops::kClear);
  add(0);
  add(changed.commonest());
  return scenes;
}

}  // namespace arcbatt::search::strokes

#include "search/objects/readings.hpp"

#include <utility>

#include "ops/layers.hpp"

namespace arcbatt::search::objects {
namespace {

using ops::Reading;

constexpr std::array<std::pair<Reading, double>, 10> kReadingBits = {{{Reading::kSides, 1},
                                                                      {Reading::kCorners, 1.5},
                                                                      {Reading::kMixedCorners, 1.5},
                                                                      {Reading::kMixedSides, 2},
                                                                      {Reading::kByColour, 3},
                                                                      {Reading::kCells, 3.5},
                                                                      {Reading::kWhole, 4},
                                                                      {Reading::kNearby, 5},
                                                                      {Reading::kColumns, 6},
                                                                      {Reading::kRows, 6}}};

}  // namespace

Readings::Readings(const Problem& problem, const Goal& goal, Budget& budget)
    : problem_(problem), budget_(budget) {
  const std::span all(kReadingBits);
  const auto add = [&](Layer made, double bits, const auto& readings) {
    const int position = static_cast<int>(layers_.size());
    layers_.push_back(std::move(made));
    for (const auto& [reading, own] : readings) ways_.push_back({position, reading, bits + own});
    return position;
  };
  const int input = add({.grids = problem.inputs}, 2, all.first(2));
  const int figures = add({input, goal.ground}, 0, all);
  if (goal.ground != ops::kClear) add({input}, 2, all);
  // The second colour may be that of the containers which hold the objects.
  add({figures}, 4.5, all.subspan(2, 1));
  std::array<bool, ops::kColours> changes{};
  ops::Census overall;
  for (std::size_t g = 0; g < problem.demos(); ++g) {
    const std::vector<Colour>& cells = problem.inputs[g].cells;
    for (std::size_t n = 0; n < cells.size(); ++n) {
      if (cells[n] != problem.outputs[g].cells[n]) changes[cells[n]] = true;
    }
    for (int c = 0; c < ops::kColours; ++c) overall.counts[c] += goal.censuses[g].counts[c];
  }
  for (const Colour c : goal.shared_colours) {
    const bool is_ground = c == goal.ground || std::ranges::all_of(goal.censuses, [=](auto& each) {
                             return each.commonest() == c;
                           });
    if (!is_ground && (c == 0 || c == overall.commonest())) add({input, c}, 0.5, all);
    if (changes[c]) {
      add({input, c, true}, 4, all.first(2));
    } else if (!is_ground) {
      // It may be the colour of walls, between rooms or against objects.
      add({input, c}, 4, all.subspan(3, 1));
      add({figures, c}, 5, all.subspan(2, 1));
    }
  }
  std::ranges::stable_sort(ways_, {}, &Way::bits);
  std::ranges::reverse(ways_);
  budget.spend(5 + goal.cells.size() / 60);
}

const Readings::Layer& Readings::layer(int position) {
  Layer& own = layers_[position];
  if (!own.grids.empty()) return own;
  const Layer& source = layer(own.source);
  const bool is_named = own.colour != ops::kClear;
  own.term = is_named ? Term::call(own.keeps_colour ? "only" : "without", {source.term, own.colour})
                      : Term::call("foreground", {source.term});
  for (const arc::Grid& grid : source.grids) {
    own.grids.push_back(!is_named          ? ops::foreground(grid)
                        : own.keeps_colour ? ops::only(grid, own.colour)
                                           : ops::without(grid, own.colour));
  }
  return own;
}

void Readings::open(const Way& way) {
  const Layer& source = layer(way.layer);
  const ObjectTable& table =
      tables_.emplace_back(problem_, source.term, source.grids, way.reading, way.bits, budget_);
  bool is_usable = table.size() <= kMostObjects;
  std::uint64_t hash = 0;
  for (const ops::Scene& scene : table.scenes()) {
    is_usable = is_usable && scene.size() > 0;
    hash = hash_of(scene.layer().cells, hash);
    for (const ops::Object& object : scene.objects()) {
      hash = mix(hash_of(std::span(&object.box, 1), hash), object.size());
    }
  }
  if (!is_usable || !seen_.improves(hash)) tables_.pop_back();
}

std::deque<ObjectTable>& Readings::tables(double depth) {
  constexpr double kLeastDepth = 2;
  for (; !ways_.empty() && ways_.back().bits + kLeastDepth <= depth && !budget_.is_spent();
       ways_.pop_back()) {
    open(ways_.back());
  }
  for (ObjectTable& table : tables_) table.deepen(depth);
  return tables_;
}

}  // namespace arcbatt::search::objects

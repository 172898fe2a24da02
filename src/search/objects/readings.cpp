// Which layers of a problem to read, and how.

#include <utility>

#include "ops/layers.hpp"
#include "search/objects/cast.hpp"

namespace arcbatt::search::objects {
namespace {

using arc::Grid;
using ops::Reading;

struct Way {
  Reading reading;
  double bits;
};

constexpr std::array<Way, 10> kWays = {{{Reading::kSides, 1},
                                        {Reading::kCorners, 1.5},
                                        {Reading::kMixedCorners, 1.5},
                                        {Reading::kMixedSides, 2},
                                        {Reading::kByColour, 3},
                                        {Reading::kCells, 3.5},
                                        {Reading::kWhole, 4},
                                        {Reading::kNearby, 5},
                                        {Reading::kColumns, 6},
                                        {Reading::kRows, 6}}};

struct Layer {
  Term term;
  std::vector<Grid> grids;
  double bits = 0;
  std::span<const Way> ways;
};

template <class Take>
Layer layer_of(const Layer& source, Term taking, double bits, std::span<const Way> ways,
               Take take) {
  Layer layer{std::move(taking), {}, source.bits + bits, ways};
  for (const Grid& grid : source.grids) layer.grids.push_back(take(grid));
  return layer;
}

Layer dropping(const Layer& source, Colour colour, double bits, std::span<const Way> ways) {
  return layer_of(source, Term::call("without", {source.term, colour}), bits, ways,
                  [=](const Grid& grid) { return ops::without(grid, colour); });
}

std::vector<Layer> layers_of(const Problem& problem) {
  const std::span<const Way> ways = kWays;
  const Layer input{Term(), problem.inputs, 2, ways.first(2)};
  const Colour ground = steady_ground(problem);
  const bool is_steady = ground != ops::kClear;
  const Layer usual =
      layer_of(input, term("foreground(I)"), is_steady ? 0 : -2, ways, ops::foreground);
  const Layer figures = is_steady ? dropping(input, ground, -2, ways) : usual;
  std::vector<Layer> layers = {figures, input};
  if (is_steady) layers.push_back(usual);
  // The second colour may be that of the containers which hold the objects.
  layers.push_back(layer_of(figures, term("foreground(_0)", {figures.term}), 4.5,
                            ways.subspan(2, 1), ops::foreground));
  std::array<bool, ops::kColours> changes{};
  ops::Census overall;
  for (std::size_t g = 0; g < problem.demos(); ++g) {
    ops::for_each_cell(problem.inputs[g], [&](ops::Offset place, Colour colour) {
      overall.add(colour);
      changes[colour] |= colour != ops::at(problem.outputs[g], place);
    });
  }
  std::vector<ops::Census> censuses(problem.inputs.begin(), problem.inputs.end());
  for (Colour c = 0; c < ops::kColours; ++c) {
    if (std::ranges::any_of(censuses, [=](const auto& each) { return each.counts[c] == 0; })) {
      continue;
    }
    if (c == 0 || c == overall.commonest()) layers.push_back(dropping(input, c, -1.5, ways));
    if (changes[c]) {
      layers.push_back(layer_of(input, Term::call("only", {Term(), c}), 2, ways.first(2),
                                [=](const Grid& grid) { return ops::only(grid, c); }));
    } else {
      // It may be the colour of walls, between rooms or against objects.
      layers.push_back(dropping(input, c, 2, ways.subspan(3, 1)));
      layers.push_back(dropping(figures, c, 5, ways.subspan(2, 1)));
    }
  }
  return layers;
}

bool are_alike(const ops::Scene& a, const ops::Scene& b) {
  return a.size() == b.size() && a.layer() == b.layer() &&
         std::ranges::equal(a.objects(), b.objects(), [](const auto& x, const auto& y) {
           return x.box == y.box && x.size() == y.size();
         });
}

bool is_worth_having(const std::deque<Cast>& casts) {
  const Cast& cast = casts.back();
  const auto is_empty = [](const ops::Scene& scene) { return scene.size() == 0; };
  return cast.size() <= kMostObjects && std::ranges::none_of(cast.scenes(), is_empty) &&
         std::none_of(casts.begin(), casts.end() - 1, [&](const Cast& other) {
           return std::ranges::equal(cast.scenes(), other.scenes(), are_alike);
         });
}

}  // namespace

Colour steady_ground(const Problem& problem) {
  const std::vector<ops::Census> censuses(problem.inputs.begin(), problem.inputs.end());
  for (Colour c = 0; c < ops::kColours; ++c) {
    const auto leads = std::ranges::count(censuses, c, &ops::Census::commonest);
    const auto is_plentiful = [=](const ops::Census& each) {
      return 5 * each.counts[c] >= each.cells();
    };
    if (2 * leads >= std::ssize(censuses) && std::ranges::all_of(censuses, is_plentiful)) {
      return leads < std::ssize(censuses) ? c : ops::kClear;
    }
  }
  return ops::kClear;
}

std::deque<Cast> casts_of(const Problem& problem, Meter& meter) {
  const std::vector<Layer> layers = layers_of(problem);
  std::vector<std::pair<const Layer*, Way>> plans;
  for (const Layer& layer : layers) {
    const auto is_copy = [&](const Layer& other) {
      return other.grids == layer.grids && other.ways.size() == kWays.size();
    };
    if (std::any_of(layers.data(), &layer, is_copy)) continue;
    for (const Way way : layer.ways)
      plans.push_back({&layer, {way.reading, layer.bits + way.bits}});
  }
  std::ranges::stable_sort(plans, {}, [](const auto& plan) { return plan.second.bits; });
  std::deque<Cast> casts;
  for (const auto& [layer, way] : plans) {
    if (meter.is_spent()) break;
    casts.emplace_back(problem, layer->term, layer->grids, way.reading, way.bits, meter);
    if (!is_worth_having(casts)) casts.pop_back();
  }
  return casts;
}

}  // namespace arcbatt::search::objects

#include "ops/senses.hpp"

#include <climits>
#include <cstdlib>

#include "ops/layers.hpp"

namespace arcbatt::ops {
namespace {

using Plane = Senses::Plane;

int sign(int number) { return (number > 0 ? 1 : 0) - (number < 0 ? 1 : 0); }

int room(const Box& box, Offset place, Offset step) {
  if (step.i != 0) return step.i < 0 ? place.i - box.top : box.bottom() - place.i;
  return step.j < 0 ? place.j - box.left : box.right() - place.j;
}

int depth(const Box& box, Offset place) {
  return std::min(
      {place.i - box.top, box.bottom() - place.i, place.j - box.left, box.right() - place.j});
}

int bits_of(const Census& census) {
  int bits = 0;
  for (int c = 0; c < kColours; ++c) bits |= census.counts[c] > 0 ? colour_bit(c) : 0;
  return bits;
}

/// 1 if, of the eight steps, `step` best points from the centre of the box to that of the cells
/// of `colour` (all of them, if it is clear), and -1 if its opposite does.
int lean(const Grid& layer, const Object& figure, Colour colour, Offset step) {
  const Box& box = figure.box;
  Offset pull;
  for (const Offset place : figure.places) {
    if (colour != kClear && at(layer, place) != colour) continue;
    pull = pull + place * 2 - Offset{box.top + box.bottom(), box.left + box.right()};
  }
  const Offset way{2 * std::abs(pull.i) > std::abs(pull.j) ? sign(pull.i) : 0,
                   2 * std::abs(pull.j) > std::abs(pull.i) ? sign(pull.j) : 0};
  return way == step ? 1 : way == -step ? -1 : 0;
}

struct Spread {
  Plane labels;
  Plane distances;
};

/// Spreads the labels that are not negative by the first `steps` of `kSteps`. Where two arrive
/// together the cell gets `tie`, or keeps the first if that is negative.
Spread spread(const Grid& layer, Plane labels, int steps, int tie) {
  Plane distances(labels.size());
  std::vector<Offset> queue;
  queue.reserve(labels.size());
  for_each_cell(layer, [&](Offset place, Colour) { queue.push_back(place); });
  for (std::size_t head = 0; head < queue.size(); ++head) {
    const int from = queue[head].i * layer.width + queue[head].j;
    for (int n = 0; n < steps; ++n) {
      const Offset next = queue[head] + kSteps[n];
      if (!contains(layer, next)) continue;
      const int to = next.i * layer.width + next.j;
      if (labels[to] < 0) {
        labels[to] = labels[from];
        distances[to] = distances[from] + 1;
        queue.push_back(next);
      } else if (tie >= 0 && distances[to] > distances[from] && labels[to] != labels[from]) {
        labels[to] = tie;
      }
    }
  }
  return {std::move(labels), std::move(distances)};
}

/// For each cell, the side steps to the nearest of `colour`.
Plane steps_to(const Grid& layer, Colour colour) {
  const int width = layer.width, cells = static_cast<int>(layer.cells.size());
  Plane steps(cells);
  for (int n = 0; n < cells; ++n) steps[n] = layer.cells[n] == colour ? 0 : 2 * kLongestSide;
  for (int row = 0; row < cells; row += width) {
    for (int n = row + 1; n < row + width; ++n) steps[n] = std::min(steps[n], steps[n - 1] + 1);
    for (int n = row + width - 2; n >= row; --n) steps[n] = std::min(steps[n], steps[n + 1] + 1);
  }
  for (int n = width; n < cells; ++n) steps[n] = std::min(steps[n], steps[n - width] + 1);
  for (int n = cells - width - 1; n >= 0; --n) steps[n] = std::min(steps[n], steps[n + width] + 1);
  return steps;
}

constexpr Facts fact_if(bool holds, int fact) { return Facts{holds ? 1U : 0U} << fact; }

Offset mirrored(const Box& box, Offset place, Offset step) {
  return {step.i == 0 ? place.i : box.top + box.bottom() - place.i,
          step.j == 0 ? place.j : box.left + box.right() - place.j};
}

}  // namespace

const SenseInfo& info_of(Sense sense) {
  static constexpr std::array<SenseInfo, static_cast<std::size_t>(Sense::kEnd)> kInfo = {{
#define SENSE(enumerator, name, gives, steps, bits, help) \
  {name, SenseInfo::gives, SenseInfo::steps, bits, help},
#include "ops/senses.def"
#undef SENSE
  }};
  return kInfo[static_cast<std::size_t>(sense)];
}

template <class Read>
Plane Senses::each_region(Read read) const {
  Plane plane(layer_.cells.size());
  for (const Object& region : regions_) {
    const int value = read(region);
    for (const Offset place : region.places) plane[index(place)] = value;
  }
  return plane;
}

template <class Read>
Plane Senses::each_figure(Read read) const {
  std::vector<int> values;
  for (const Object& figure : figures_) values.push_back(read(figure));
  return each([&](Offset place) { return values[figure_of_[index(place)]]; });
}

Senses::Senses(const Grid& layer)
    : layer_(layer),
      census_(layer),
      regions_(flatten(layer, kColours - 1), Reading::kSides),
      figures_(layer, Reading::kMixedCorners),
      colours_(layer, Reading::kByColour) {
  const Plane owners = each([&](Offset place) { return figures_.owner(place); });
  figure_of_ = spread(layer, owners, 8, -1).labels;
  Plane areas(owners.size(), INT_MAX);
  for (int n = 0; n < figures_.size(); ++n) {
    const Box& box = figures_[n].box;
    for_each_place(box, [&](Offset place) {
      const int cell = index(place);
      if (owners[cell] != Objects::kNone || areas[cell] <= box.area()) return;
      areas[cell] = box.area();
      figure_of_[cell] = n;
    });
  }
}

Plane Senses::nearby(Sense sense) const {
  const int steps = sense == Sense::kBeside || sense == Sense::kSides ? 4 : 8;
  const auto fold = [&](auto add) {
    return each([&](Offset place) {
      int sum = 0;
      for (int n = 0; n < steps; ++n) sum = add(sum, colour(place + kSteps[n]), at(layer_, place));
      return sum;
    });
  };
  switch (sense) {
    case Sense::kBeside:
    case Sense::kTouching: return fold([](int sum, int c, int) { return sum | colour_bit(c); });
    case Sense::kSides:
    case Sense::kCorners:
      return fold([](int sum, int c, int own) { return c == own ? sum + 1 : sum; });
    case Sense::kAround:
      return each([&](Offset place) {
        Census census;
        int best = kNoColour;
        for (const Offset step : kSteps) {
          const Colour c = peek(layer_, place + step);
          if (c == kClear || c == at(layer_, place)) continue;
          census.add(c);
          if (best == kNoColour || census.counts[c] > census.counts[best]) best = c;
        }
        return best;
      });
    case Sense::kSquare: return squares();
    default: return {};
  }
}

Plane Senses::squares() const {
  // The largest square that ends at each cell. Each is then handed back over the cells it covers.
  constexpr int kLargest = 8;
  Plane ends(layer_.cells.size(), 1);
  Plane sides = ends;
  for_each_place(Box{1, 1, layer_.height - 1, layer_.width - 1}, [&](Offset place) {
    int side = kLargest;
    for (const Offset step : {Offset{1, 0}, Offset{0, 1}, Offset{1, 1}}) {
      const bool is_alike = at(layer_, place - step) == at(layer_, place);
      side = std::min(side, is_alike ? ends[index(place - step)] + 1 : 1);
    }
    ends[index(place)] = side;
    for_each_place(Box{0, 0, side, side}, [&](Offset back) {
      sides[index(place - back)] = std::max(sides[index(place - back)], side);
    });
  });
  return sides;
}

Plane Senses::nesting() const {
  std::vector<int> levels(regions_.size(), -1), queue;
  const auto reach = [&](int region, int level) {
    if (region == Objects::kNone || levels[region] >= 0) return;
    levels[region] = level;
    queue.push_back(region);
  };
  for_each_place(layer_, [&](Offset place) {
    if (depth({0, 0, layer_.height, layer_.width}, place) == 0) reach(regions_.owner(place), 0);
  });
  for (std::size_t head = 0; head < queue.size(); ++head) {
    const int region = queue[head];
    for (const Offset place : regions_[region].places) {
      for (int n = 0; n < 4; ++n) reach(regions_.owner(place + kSteps[n]), levels[region] + 1);
    }
  }
  return each([&](Offset place) { return levels[regions_.owner(place)]; });
}

Plane Senses::nearest_other() {
  const Plane& nearest = read({Sense::kNearest});
  Plane colours(nearest.size(), kNoColour), least(nearest.size(), INT_MAX);
  for (Colour c = 0; c < kColours; ++c) {
    if (census_.counts[c] == 0) continue;
    const Plane steps = steps_to(layer_, c);
    for (std::size_t n = 0; n < steps.size(); ++n) {
      if (nearest[n] == c || steps[n] > least[n]) continue;
      colours[n] = steps[n] < least[n] ? c : kNoColour;
      least[n] = steps[n];
    }
  }
  return colours;
}

Plane Senses::of_region(Probe probe) const {
  const auto of_shore = [&](auto read) {
    return each_region([&](const Object& region) {
      Census shore;
      int bits = 0;
      for (const Offset place : region.places) {
        for (int n = 0; n < 4; ++n) {
          const int c = colour(place + kSteps[n]);
          if (c == at(layer_, place)) continue;
          bits |= colour_bit(c);
          if (c != kNoColour) shore.add(static_cast<Colour>(c));
        }
      }
      return read(shore, bits);
    });
  };
  switch (probe.sense) {
    case Sense::kShoreMain:
      return of_shore([](const Census& shore, int) { return or_none(shore.commonest()); });
    case Sense::kShoreOdd:
      return of_shore([](const Census& shore, int) { return or_none(shore.rarest()); });
    case Sense::kShore: return of_shore([](const Census&, int bits) { return bits; });
    case Sense::kRegionSize: return each_region([](const Object& r) { return r.size(); });
    case Sense::kRegionGaps:
      return each_region([](const Object& r) { return r.box.area() - r.size(); });
    case Sense::kRegionSkew:
      return each_region([](const Object& r) { return std::abs(r.box.height - r.box.width); });
    case Sense::kRegionSpan:
      return each_region(
          [&](const Object& r) { return probe.step.i == 0 ? r.box.width : r.box.height; });
    case Sense::kRegionDepth:
      return each([&](Offset p) { return depth(regions_[regions_.owner(p)].box, p); });
    case Sense::kNesting: return nesting();
    case Sense::kRegionRoom:
      return each([&](Offset p) { return room(regions_[regions_.owner(p)].box, p, probe.step); });
    default: return {};
  }
}

Plane Senses::of_figure(Probe probe) {
  if (figures_.size() == 0) return {};
  const auto box = [&](Offset place) { return figures_[figure_of_[index(place)]].box; };
  const auto census = [&](const Object& figure) { return census_of(layer_, figure); };
  switch (probe.sense) {
    case Sense::kFigureMain:
      return each_figure([&](const Object& f) { return census(f).commonest(); });
    case Sense::kFigureOdd: return each_figure([&](const Object& f) { return census(f).rarest(); });
    case Sense::kFigureOther: {
      const Plane& nearest = read({Sense::kNearest});
      const Plane& main = read({Sense::kFigureMain});
      const Plane second = each_figure([&](const Object& f) {
        Census rest = census(f);
        rest.counts[rest.commonest()] = 0;
        return or_none(rest.commonest());
      });
      return each([&](Offset p) {
        return (nearest[index(p)] == main[index(p)] ? second : main)[index(p)];
      });
    }
    case Sense::kFigureSees: {
      const Plane& seen = read({Sense::kSeen, probe.step});
      const Plane& gaps = read({Sense::kGap, probe.step});
      return each_figure([&](const Object& f) {
        std::pair nearest(INT_MAX, kNoColour);
        for (const Offset p : f.places) {
          const int gap = gaps[index(p)];
          if (seen[index(p)] == kNoColour || f.box.contains(p + probe.step * gap)) continue;
          nearest = std::min(nearest, {gap, seen[index(p)]});
        }
        return nearest.second;
      });
    }
    case Sense::kFigureMirror:
      return each([&](Offset p) { return colour(mirrored(box(p), p, probe.step)); });
    case Sense::kFigureHues:
      return each_figure([&](const Object& f) { return census(f).colours(); });
    case Sense::kFigureColours:
      return each_figure([&](const Object& f) { return bits_of(census(f)); });
    case Sense::kFigureSize: return each_figure([](const Object& f) { return f.size(); });
    case Sense::kLean:
      return each_figure([&](const Object& f) { return lean(layer_, f, kClear, probe.step); });
    case Sense::kOddLean:
      return each_figure(
          [&](const Object& f) { return lean(layer_, f, census(f).rarest(), probe.step); });
    case Sense::kFigureRoom: return each([&](Offset p) { return room(box(p), p, probe.step); });
    case Sense::kFigureDepth: return each([&](Offset p) { return depth(box(p), p); });
    default: return {};
  }
}

Plane Senses::of_layer(Probe probe) {
  const Offset step = probe.step;
  const auto spread_by = [&](int steps) {
    return spread(layer_, {layer_.cells.begin(), layer_.cells.end()}, steps, kNoColour);
  };
  const bool is_of_grid = probe.sense == Sense::kRoom || probe.sense == Sense::kGridDepth;
  const Box grid{0, 0, layer_.height, layer_.width};
  const Box box = is_of_grid ? grid : bounds(layer_);
  switch (probe.sense) {
    case Sense::kColour: return each([&](Offset place) { return colour(place + step); });
    case Sense::kNearest: return spread_by(4).labels;
    case Sense::kKingNearest: return spread_by(8).labels;
    case Sense::kNearestOther: return nearest_other();
    case Sense::kMirror: return each([&](Offset p) { return colour(mirrored(grid, p, step)); });
    case Sense::kEdge:
      return each([&](Offset p) {
        const Offset far = p + step * kLongestSide;
        return colour({std::clamp(far.i, 0, grid.bottom()), std::clamp(far.j, 0, grid.right())});
      });
    case Sense::kBoxColour: {
      Plane plane(layer_.cells.size(), kNoColour), areas(plane.size(), INT_MAX);
      for (const Object& object : colours_) {
        for_each_place(object.box, [&](Offset place) {
          if (areas[index(place)] <= object.box.area()) return;
          areas[index(place)] = object.box.area();
          plane[index(place)] = at(layer_, object.places[0]);
        });
      }
      return plane;
    }
    case Sense::kSideSteps: return spread_by(4).distances;
    case Sense::kKingSteps: return spread_by(8).distances;
    case Sense::kLayerMain: return Plane(layer_.cells.size(), or_none(census_.commonest()));
    case Sense::kLayerOdd: return Plane(layer_.cells.size(), or_none(census_.rarest()));
    case Sense::kLayerOther: {
      const int main = or_none(census_.commonest());
      const int second = or_none(Census(foreground(layer_)).commonest());
      const Plane& nearest = read({Sense::kNearest});
      return each([&](Offset place) { return nearest[index(place)] == main ? second : main; });
    }
    case Sense::kLineColour: {
      const auto line = [&](Offset place) { return step.i == 0 ? place.i : place.j; };
      std::vector<Census> lines(std::max(layer_.height, layer_.width));
      for_each_cell(layer_, [&](Offset place, Colour c) { lines[line(place)].add(c); });
      Plane colours;
      for (const Census& census : lines) colours.push_back(or_none(census.commonest()));
      return each([&](Offset place) { return colours[line(place)]; });
    }
    case Sense::kBoxes: {
      Plane plane(layer_.cells.size());
      for (const Object& object : colours_) {
        const int bit = colour_bit(at(layer_, object.places[0]));
        for_each_place(object.box, [&](Offset place) { plane[index(place)] |= bit; });
      }
      return plane;
    }
    case Sense::kRoom:
    case Sense::kBoundsRoom: return each([&](Offset place) { return room(box, place, step); });
    case Sense::kGridDepth:
    case Sense::kBoundsDepth: return each([&](Offset place) { return depth(box, place); });
    default: return {};
  }
}

const Plane& Senses::read(Probe probe) {
  if (probe.sense != Sense::kColour) probe.step = {sign(probe.step.i), sign(probe.step.j)};
  if (const auto known = planes_.find(probe); known != planes_.end()) return known->second;
  Plane plane = along(probe);
  if (plane.empty()) plane = in_sight(probe.sense);
  if (plane.empty()) plane = nearby(probe.sense);
  if (plane.empty()) plane = of_region(probe);
  if (plane.empty()) plane = of_figure(probe);
  if (plane.empty()) plane = of_layer(probe);
  // A layer with no figure.
  plane.resize(layer_.cells.size(), info_of(probe.sense).gives == SenseInfo::kHue ? kNoColour : 0);
  return planes_[probe] = std::move(plane);
}

void Senses::add_colour_facts(Probe probe, std::vector<Facts>& facts) {
  const bool is_set = info_of(probe.sense).gives == SenseInfo::kHues;
  const auto as_set = [&](int value) { return is_set ? value : colour_bit(value); };
  const Plane& values = read(probe);
  const Plane& opposite = read({probe.sense, -probe.step});
  const Plane& nearest = read({Sense::kNearest});
  const int main = colour_bit(census_.commonest());
  const int odd = colour_bit(census_.rarest());
  for (std::size_t n = 0; n < facts.size(); ++n) {
    const int set = as_set(values[n]);
    const int colours = set & (colour_bit(kNoColour) - 1);
    facts[n] = set | fact_if((set & colour_bit(layer_.cells[n])) != 0, kIsOwnColour) |
               fact_if((set & main) != 0, kIsMainColour) | fact_if((set & odd) != 0, kIsOddColour) |
               fact_if((colours & colour_bit(nearest[n])) != 0, kIsNearestColour) |
               fact_if((colours & as_set(opposite[n])) != 0, kAsOpposite);
  }
}

void Senses::add_number_facts(Probe probe, std::vector<Facts>& facts) {
  const Plane& values = read(probe);
  const Plane& opposite = read({probe.sense, -probe.step});
  const Plane& left = read(turned(probe, kRot270));
  const Plane& right = read(turned(probe, kRot90));
  // Clear cells are compared among themselves, and so are the others.
  std::array<int, 2> least{INT_MAX, INT_MAX}, greatest{INT_MIN, INT_MIN};
  for (std::size_t n = 0; n < facts.size(); ++n) {
    const int kind = layer_.cells[n] == kClear ? 0 : 1;
    least[kind] = std::min(least[kind], values[n]);
    greatest[kind] = std::max(greatest[kind], values[n]);
  }
  for (std::size_t n = 0; n < facts.size(); ++n) {
    const int v = values[n];
    const int kind = layer_.cells[n] == kClear ? 0 : 1;
    const int across = std::max(left[n], right[n]);
    facts[n] = (v >= -1 && v < 16 ? colour_bit(v) : 0) | fact_if(v == opposite[n], kAsOpposite) |
               fact_if(v > opposite[n], kOverOpposite) | fact_if(v < opposite[n], kUnderOpposite) |
               fact_if(v == across, kAsAcross) | fact_if(v > across, kOverAcross) |
               fact_if(v % 2 != 0, kIsOdd) | fact_if(true, kIsThird + (v + 3 * kLongestSide) % 3) |
               fact_if(v == greatest[kind], kIsGreatest) | fact_if(v == least[kind], kIsLeast) |
               (kAtMostZero + v < 64 ? ~Facts{0} << (kAtMostZero + std::max(v, -4)) : 0);
  }
}

std::vector<Facts> Senses::facts(Probe probe) {
  std::vector<Facts> result(layer_.cells.size());
  if (info_of(probe.sense).gives == SenseInfo::kNumber) {
    add_number_facts(probe, result);
  } else {
    add_colour_facts(probe, result);
  }
  return result;
}

}  // namespace arcbatt::ops

#include "ops/senses.hpp"

#include <climits>
#include <cstdlib>

namespace arcbatt::ops {
namespace {

using Plane = Senses::Plane;

int sign(int number) { return (number > 0 ? 1 : 0) - (number < 0 ? 1 : 0); }

/// A step is a byte and its negation.
int key_of(Probe probe) {
  return (static_cast<int>(probe.sense) * 512 + probe.step.i) * 512 + probe.step.j;
}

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
Spread spread(const Grid& layer, const Plane& labels, int steps, int tie) {
  // A border that counts as reached spares each step a check.
  struct Cell {
    std::int16_t label = 0;
    std::int16_t distance = -1;
  };
  const int stride = layer.width + 1;
  const auto padded = [=](Offset place) { return (place.i + 1) * stride + place.j + 1; };
  std::vector<Cell> cells(static_cast<std::size_t>((layer.height + 2) * stride + 1));
  std::vector<int> queue;
  queue.reserve(labels.size());
  const int* label = labels.data();
  for_each_place(layer, [&](Offset place) {
    if (*label >= 0) queue.push_back(padded(place));
    cells[padded(place)] = {static_cast<std::int16_t>(*label++), 0};
  });
  for (std::size_t head = 0; head < queue.size(); ++head) {
    const Cell from = cells[queue[head]];
    for (int n = 0; n < steps; ++n) {
      const int next = queue[head] + kSteps[n].i * stride + kSteps[n].j;
      Cell& to = cells[next];
      if (to.label < 0) {
        to = {from.label, static_cast<std::int16_t>(from.distance + 1)};
        queue.push_back(next);
      } else if (tie >= 0 && to.distance > from.distance && to.label != from.label) {
        to.label = static_cast<std::int16_t>(tie);
      }
    }
  }
  Spread result{Plane(labels.size()), Plane(labels.size())};
  std::size_t n = 0;
  for_each_place(layer, [&](Offset place) {
    result.labels[n] = cells[padded(place)].label;
    result.distances[n++] = cells[padded(place)].distance;
  });
  return result;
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
  for (const Object& region : regions()) {
    const int value = read(region);
    for (const Offset place : region.places) plane[index(place)] = value;
  }
  return plane;
}

template <class Read>
Plane Senses::each_figure(Read read) {
  std::vector<int> values;
  for (const Object& figure : figures()) values.push_back(read(figure));
  return each_index([&, owners = figure_of().data()](std::size_t n) { return values[owners[n]]; });
}

const Plane& Senses::figure_of() {
  if (!figure_of_.empty()) return figure_of_;
  const Objects& all = figures();
  const Plane owners = each([&](Offset place) { return all.owner(place); });
  figure_of_ = spread(layer_, owners, 8, -1).labels;
  Plane areas(owners.size(), INT_MAX);
  for (int n = 0; n < all.size(); ++n) {
    const Box& box = all[n].box;
    for_each_place(box, [&](Offset place) {
      const int cell = index(place);
      if (owners[cell] != Objects::kNone || areas[cell] <= box.area()) return;
      areas[cell] = box.area();
      figure_of_[cell] = n;
    });
  }
  return figure_of_;
}

Plane Senses::shifted(Offset step) const {
  Plane plane(layer_.cells.size(), kNoColour);
  const int left = std::max(-step.j, 0), width = layer_.width - std::abs(step.j);
  const int end = layer_.height - std::max(step.i, 0);
  for (int i = std::max(-step.i, 0); i < end && width > 0; ++i) {
    std::copy_n(&layer_.cells[index(Offset{i, left} + step)], width, &plane[index({i, left})]);
  }
  return plane;
}

Plane Senses::nearby(Sense sense) {
  const int steps = sense == Sense::kBeside || sense == Sense::kSides ? 4 : 8;
  const Colour* const cells = layer_.cells.data();
  const auto fold = [&](auto add) {
    Plane sums(layer_.cells.size());
    for (int way = 0; way < steps; ++way) {
      const Plane& colours = read({Sense::kColour, kSteps[way]});
      for (std::size_t n = 0; n < sums.size(); ++n) sums[n] = add(sums[n], colours[n], cells[n]);
    }
    return sums;
  };
  switch (sense) {
    case Sense::kBeside:
    case Sense::kTouching: return fold([](int sum, int c, int) { return sum | colour_bit(c); });
    case Sense::kSides:
    case Sense::kCorners:
      return fold([](int sum, int c, int own) { return c == own ? sum + 1 : sum; });
    case Sense::kAround:
      return each([&, touching = read({Sense::kTouching}).data()](Offset place) {
        const unsigned others =
            touching[index(place)] & (colour_bit(kNoColour) - 1) & ~colour_bit(at(layer_, place));
        if ((others & (others - 1)) == 0) return others == 0 ? kNoColour : std::countr_zero(others);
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
  // The largest square that ends at each cell. Each side in turn is then handed back over the cells
  // that it covers, a step at a time.
  constexpr int kLargest = 8;
  const int width = layer_.width, count = static_cast<int>(layer_.cells.size());
  const Colour* const cells = layer_.cells.data();
  std::vector<std::uint8_t> ends(count, 1), covered(count + width + 1);
  for (int row = width; row < count; row += width) {
    for (int n = row + 1; n < row + width; ++n) {
      if (cells[n - 1] != cells[n] || cells[n - width] != cells[n] ||
          cells[n - width - 1] != cells[n])
        continue;
      ends[n] = std::min<int>(kLargest,
                              1 + std::min({ends[n - 1], ends[n - width], ends[n - width - 1]}));
    }
  }
  Plane sides(count, 1);
  std::vector<std::uint8_t> wider = covered;
  for (int side = 2, most = std::ranges::max(ends); side <= most; ++side) {
    std::ranges::transform(ends, covered.begin(), [=](int end) { return end >= side; });
    for (int step = 1; step < side; ++step, covered.swap(wider)) {
      const std::uint8_t* const from = covered.data();
      std::uint8_t* const to = wider.data();
      for (int n = 0; n < count; ++n)
        to[n] = from[n] | from[n + 1] | from[n + width] | from[n + width + 1];
    }
    for (int n = 0; n < count; ++n) sides[n] += covered[n];
  }
  return sides;
}

Plane Senses::nesting() const {
  std::vector<int> levels(regions().size(), -1), queue;
  const auto reach = [&](int region, int level) {
    if (region == Objects::kNone || levels[region] >= 0) return;
    levels[region] = level;
    queue.push_back(region);
  };
  for_each_place(layer_, [&](Offset place) {
    if (depth({0, 0, layer_.height, layer_.width}, place) == 0) reach(regions().owner(place), 0);
  });
  for (std::size_t head = 0; head < queue.size(); ++head) {
    const int region = queue[head];
    for (const Offset place : regions()[region].places) {
      for (int n = 0; n < 4; ++n) reach(regions().owner(place + kSteps[n]), levels[region] + 1);
    }
  }
  return each([&](Offset place) { return levels[regions().owner(place)]; });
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
  const auto each_box = [&](auto measure) {
    const Objects& all = regions();
    return each([&](Offset p) { return measure(all[all.owner(p)].box, p); });
  };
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
    case Sense::kRegionDepth: return each_box(depth);
    case Sense::kNesting: return nesting();
    case Sense::kRegionRoom:
      return each_box([=](const Box& box, Offset p) { return room(box, p, probe.step); });
    default: return {};
  }
}

Plane Senses::of_figure(Probe probe) {
  if (census_.cells() == 0) return {};
  const auto each_box = [&](auto measure) {
    const Objects& all = figures();
    return each([&, owner = figure_of().data()](Offset p) mutable {
      return measure(all[*owner++].box, p);
    });
  };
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
      return each_index([&](std::size_t n) { return nearest[n] == main[n] ? second[n] : main[n]; });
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
      return each_box(
          [&](const Box& box, Offset p) { return colour(mirrored(box, p, probe.step)); });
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
    case Sense::kFigureRoom:
      return each_box([=](const Box& box, Offset p) { return room(box, p, probe.step); });
    case Sense::kFigureDepth: return each_box(depth);
    default: return {};
  }
}

Plane Senses::of_layer(Probe probe) {
  const Offset step = probe.step;
  // It gives two senses at once.
  const auto spread_by = [&](int steps, Sense of_colours, Sense of_steps) {
    Spread both = spread(layer_, {layer_.cells.begin(), layer_.cells.end()}, steps, kNoColour);
    if (probe.sense == of_steps) std::swap(both.labels, both.distances);
    planes_.try_emplace(key_of({probe.sense == of_steps ? of_colours : of_steps, step}),
                        std::move(both.distances));
    return std::move(both.labels);
  };
  const bool is_of_bounds = probe.sense == Sense::kBoundsRoom || probe.sense == Sense::kBoundsDepth;
  const Box grid{0, 0, layer_.height, layer_.width};
  const Box box = is_of_bounds ? bounds(layer_) : grid;
  switch (probe.sense) {
    case Sense::kColour: return shifted(step);
    case Sense::kNearest:
    case Sense::kSideSteps: return spread_by(4, Sense::kNearest, Sense::kSideSteps);
    case Sense::kKingNearest:
    case Sense::kKingSteps: return spread_by(8, Sense::kKingNearest, Sense::kKingSteps);
    case Sense::kNearestOther: return nearest_other();
    case Sense::kMirror: return each([&](Offset p) { return colour(mirrored(grid, p, step)); });
    case Sense::kEdge:
      return each([&](Offset p) {
        const Offset far = p + step * kLongestSide;
        return colour({std::clamp(far.i, 0, grid.bottom()), std::clamp(far.j, 0, grid.right())});
      });
    case Sense::kBoxColour: {
      Plane plane(layer_.cells.size(), kNoColour), areas(plane.size(), INT_MAX);
      for (const Object& object : colours()) {
        for_each_place(object.box, [&](Offset place) {
          if (areas[index(place)] <= object.box.area()) return;
          areas[index(place)] = object.box.area();
          plane[index(place)] = at(layer_, object.places[0]);
        });
      }
      return plane;
    }

    case Sense::kLayerMain: return Plane(layer_.cells.size(), or_none(census_.commonest()));
    case Sense::kLayerOdd: return Plane(layer_.cells.size(), or_none(census_.rarest()));
    case Sense::kLayerOther: {
      const int main = or_none(census_.commonest());
      const int second = or_none(Census(foreground(layer_)).commonest());
      const Plane& nearest = read({Sense::kNearest});
      return each_index([&](std::size_t n) { return nearest[n] == main ? second : main; });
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
      for (const Object& object : colours()) {
        const int bit = colour_bit(at(layer_, object.places[0]));
        for_each_place(object.box, [&](Offset place) { plane[index(place)] |= bit; });
      }
      return plane;
    }
    case Sense::kRoom:
    case Sense::kBoundsRoom: return each([=](Offset place) { return room(box, place, step); });
    case Sense::kGridDepth:
    case Sense::kBoundsDepth: return each([=](Offset place) { return depth(box, place); });
    default: return {};
  }
}

const Plane& Senses::read(Probe probe) {
  if (probe.sense != Sense::kColour) probe.step = {sign(probe.step.i), sign(probe.step.j)};
  if (const auto known = planes_.find(key_of(probe)); known != planes_.end()) return known->second;
  Plane plane = along(probe);
  if (plane.empty()) plane = in_sight(probe.sense);
  if (plane.empty()) plane = nearby(probe.sense);
  if (plane.empty()) plane = of_region(probe);
  if (plane.empty()) plane = of_figure(probe);
  if (plane.empty()) plane = of_layer(probe);
  // A layer with no figure.
  plane.resize(layer_.cells.size(), info_of(probe.sense).gives == SenseInfo::kHue ? kNoColour : 0);
  return planes_[key_of(probe)] = std::move(plane);
}

}  // namespace arcbatt::ops

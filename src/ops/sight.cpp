// The senses that look along lines.

#include <climits>
#include <cstdlib>

#include "ops/senses.hpp"

namespace arcbatt::ops {
namespace {

using Plane = Senses::Plane;

/// The period of cells that start and end with a colour. If they do not repeat, the next round
/// follows after the same gap as the second colour does.
int period_of(const std::vector<Colour>& cells) {
  const int length = static_cast<int>(cells.size());
  for (int period = 1; period < length; ++period) {
    if (std::equal(cells.begin() + period, cells.end(), cells.begin())) return period;
  }
  int gap = 0;
  while (gap + 1 < length && cells[gap + 1] == kClear) ++gap;
  return length + gap;
}

}  // namespace

/// `read` has the cell's index, the next cell's, and the next cell's reading.
template <class Read>
Plane Senses::scan(Offset step, int at_edge, Read read) const {
  Plane plane(layer_.cells.size(), at_edge);
  const int stride = index(step), width = layer_.width;
  const int rows = layer_.height - std::abs(step.i), length = width - std::abs(step.j);
  int* const out = plane.data();
  for (int k = 0; k < rows; ++k) {
    const int first = (step.i > 0 ? rows - 1 - k : k - step.i) * width + std::max(-step.j, 0);
    if (step.i != 0) {
      for (int n = first; n < first + length; ++n) out[n] = read(n, n + stride, out[n + stride]);
    } else if (step.j == 0) {
      for (int n = first; n < first + length; ++n) out[n] = read(n, n, at_edge);
    } else {
      int reading = at_edge;
      for (int m = 0, n = step.j > 0 ? first + length - 1 : first; m < length; ++m, n -= stride) {
        out[n] = reading = read(n, n + stride, reading);
      }
    }
  }
  return plane;
}

Plane Senses::sequences(Offset step) const {
  Plane plane(layer_.cells.size(), kNoColour);
  const Offset across{step.j, step.i};
  std::vector<Colour> cells;
  for (Offset start; contains(layer_, start); start = start + across) {
    cells.clear();
    for (Offset p = start; contains(layer_, p); p = p + step) cells.push_back(at(layer_, p));
    const int length = static_cast<int>(cells.size());
    while (!cells.empty() && cells.back() == kClear) cells.pop_back();
    const auto first = std::ranges::find_if(cells, [](Colour c) { return c != kClear; });
    const int lead = static_cast<int>(first - cells.begin());
    cells.erase(cells.begin(), first);
    if (cells.size() < 2) continue;
    const int period = period_of(cells);
    cells.resize(period, kClear);
    for (int n = 0, phase = (length * period - lead) % period; n < length; ++n) {
      plane[index(start + step * n)] = or_none(cells[phase]);
      phase = phase + 1 == period ? 0 : phase + 1;
    }
  }
  return plane;
}

Plane Senses::along(Probe probe) {
  const Offset step = probe.step;
  const Colour* const cells = layer_.cells.data();
  const auto ahead = [&](Sense sense) { return read({sense, step}).data(); };
  const auto both_ways = [&](Sense sense, auto join) {
    const int* const front = ahead(sense);
    const int* const back = read({sense, -step}).data();
    return each_index([=](std::size_t n) { return join(front[n], back[n], cells[n]); });
  };
  const auto first = [&](int at_edge, auto value) {
    return scan(step, at_edge, [=](int, int n, int v) {
      const int met = value(n);
      return cells[n] < 0 ? v : met;
    });
  };
  switch (probe.sense) {
    case Sense::kSeen: return first(kNoColour, [&](int n) -> int { return cells[n]; });
    case Sense::kSeenSize:
      return first(0, [sizes = read({Sense::kRegionSize}).data()](int n) { return sizes[n]; });
    case Sense::kSeenNext:
      return scan(step, kNoColour, [&, seen = ahead(Sense::kSeen)](int, int n, int v) {
        return cells[n] < 0 || cells[n] == seen[n] ? v : seen[n];
      });
    case Sense::kSeenOther:
      return each_index(
          [=, seen = ahead(Sense::kSeen), next = ahead(Sense::kSeenNext)](std::size_t n) {
            const int own = seen[n], other = next[n];
            return own == cells[n] ? other : own;
          });
    case Sense::kShadow: {
      const Plane lengths = first(0, [runs = ahead(Sense::kRun)](int n) { return runs[n] + 1; });
      return each_index(
          [&, gaps = ahead(Sense::kGap)](std::size_t n) { return gaps[n] - lengths[n]; });
    }
    case Sense::kRunsAhead:
      return scan(step, 0, [=](int c, int n, int v) {
        return cells[n] < 0 || cells[n] == cells[c] ? v : v + 1;
      });
    case Sense::kSequence: return sequences(step.i == 0 ? Offset{0, 1} : Offset{1, 0});
    case Sense::kSeenLast:
      return scan(step, kNoColour,
                  [=](int, int n, int v) { return v == kNoColour ? or_none(cells[n]) : v; });
    case Sense::kPastRun:
      return scan(step, kNoColour,
                  [=](int c, int n, int v) { return cells[n] == cells[c] ? v : cells[n]; });
    case Sense::kAhead:
      return scan(step, 0, [=](int, int n, int v) { return v | colour_bit(cells[n]); });
    case Sense::kGap:
      return scan(step, 1, [=](int, int n, int v) { return cells[n] < 0 ? v + 1 : 1; });
    case Sense::kRun:
      return scan(step, 0, [=](int c, int n, int v) { return cells[n] == cells[c] ? v + 1 : 0; });
    case Sense::kCountAhead:
      return scan(step, 0, [=](int, int n, int v) { return cells[n] < 0 ? v : v + 1; });
    case Sense::kInLine:
      return both_ways(Sense::kAhead, [](int a, int b, int c) { return a | b | colour_bit(c); });
    case Sense::kSpan: return both_ways(Sense::kRun, [](int a, int b, int) { return a + b + 1; });
    case Sense::kLineCount:
      return both_ways(Sense::kCountAhead,
                       [](int a, int b, int c) { return a + b + (c < 0 ? 0 : 1); });
    default: return {};
  }
}

Plane Senses::in_sight(Sense sense) {
  if (sense != Sense::kInSight && sense != Sense::kSightings && sense != Sense::kClosestSeen)
    return {};
  Plane plane(layer_.cells.size(), sense == Sense::kClosestSeen ? kNoColour : 0);
  Plane least(plane.size(), INT_MAX);
  for (int way = 0; way < 4; ++way) {
    const Plane& seen = read({Sense::kSeen, kSteps[way]});
    const Plane& gaps = read({Sense::kGap, kSteps[way]});
    for (std::size_t n = 0; n < plane.size(); ++n) {
      if (sense == Sense::kInSight) {
        plane[n] |= colour_bit(seen[n]);
      } else if (sense == Sense::kSightings) {
        plane[n] += seen[n] == kNoColour ? 0 : 1;
      } else if (seen[n] != kNoColour && gaps[n] <= least[n]) {
        plane[n] = gaps[n] < least[n] || plane[n] == seen[n] ? seen[n] : kNoColour;
        least[n] = gaps[n];
      }
    }
  }
  return plane;
}

}  // namespace arcbatt::ops

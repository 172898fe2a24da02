#include <climits>
#include <cstdlib>

#include "ops/brushes.hpp"

namespace arcbatt::ops {
namespace {

/// A colour of more cells than this is scenery, to which no stroke leads.
constexpr int kMostGoals = 16;

Offset heading(Offset offset) { return {std::clamp(offset.i, -1, 1), std::clamp(offset.j, -1, 1)}; }

/// Follows a ray and its branches.
class Ray {
 public:
  Ray(const Grid& layer, const Stroke& stroke, std::vector<PaintedCell>& dabs)
      : layer_(layer),
        stroke_(stroke),
        dabs_(dabs),
        first_(dabs.size()),
        fuel_(6 * (layer.height + layer.width)) {}

  void run(Offset place, Offset step, int dye) {
    const int own = at(layer_, place);
    while (fuel_-- > 0) {
      const Offset next = place + step;
      const int met = peek(layer_, next, kNoColour);
      const Reaction reaction = met == kClear ? Reaction::kOver : stroke_.reactions[met];
      // The body that a ray comes from neither dyes nor deflects it.
      const bool is_home = met != kClear && met == own && dabs_.size() == first_;
      const bool dyes = reaction == Reaction::kUnderDyed || reaction == Reaction::kBounceDyed;
      if (dyes && !is_home && met != kNoColour) dye = met;
      if (reaction != Reaction::kOver && reaction != Reaction::kUnder &&
          reaction != Reaction::kUnderDyed) {
        if (!is_home) deflect(reaction, place, step, dye);
        return;
      }
      if (met == kNoColour) return;
      if (reaction == Reaction::kOver) dabs_.push_back({next, dye});
      place = next;
    }
  }

 private:
  [[nodiscard]] bool is_open(Offset place) const {
    return peek(layer_, place, kNoColour) == kClear;
  }

  void deflect(Reaction reaction, Offset place, Offset step, int dye) {
    const Offset left{-step.j, step.i};
    switch (reaction) {
      case Reaction::kBounce:
      case Reaction::kBounceDyed: {
        const Offset out{is_open(place + Offset{step.i, 0}) ? step.i : -step.i,
                         is_open(place + Offset{0, step.j}) ? step.j : -step.j};
        if (out != step && out != -step) run(place, out, dye);
        break;
      }
      case Reaction::kBounceAcross:
        if (step.i != 0 && !is_open(place + Offset{0, step.j})) turn(place, {step.i, -step.j}, dye);
        break;
      case Reaction::kLand:
        if (contains(layer_, place + step)) dabs_.push_back({place + step, dye});
        break;
      case Reaction::kTurnLeft: turn(place, left, dye); break;
      case Reaction::kTurnRight: turn(place, -left, dye); break;
      case Reaction::kFork:
        turn(place, left, dye);
        turn(place, -left, dye);
        break;
      case Reaction::kDodgeLeft: dodge(place, step, left, dye); break;
      case Reaction::kDodgeRight: dodge(place, step, -left, dye); break;
      case Reaction::kDodgeBoth:
        dodge(place, step, left, dye);
        dodge(place, step, -left, dye);
        break;
      default: break;
    }
  }

  /// A ray that turns again where it has turned before is in a loop.
  void turn(Offset place, Offset step, int dye) {
    const std::pair bend(place, step);
    if (!is_open(place + step) || std::ranges::find(bends_, bend) != bends_.end()) return;
    bends_.push_back(bend);
    run(place, step, dye);
  }

  void dodge(Offset place, Offset step, Offset side, int dye) {
    while (!is_open(place + step)) {
      place = place + side;
      if (!is_open(place)) return;
      dabs_.push_back({place, dye});
    }
    turn(place, step, dye);
  }

  const Grid& layer_;
  const Stroke& stroke_;
  std::vector<PaintedCell>& dabs_;
  std::size_t first_;
  int fuel_;
  std::vector<std::pair<Offset, Offset>> bends_;
};

}  // namespace

void Tracer::dab(Offset place) {
  if (peek(layer_, place, kNoColour) == kClear) dabs_.push_back({place});
}

void Tracer::trace_figure(Brush brush, Offset start, Offset step) {
  const Object& figure = senses_.figures()[senses_.figures().owner(start)];
  const Box& box = figure.box;
  if (brush == Brush::kFigure) {
    for (const Offset place : figure.places) dabs_.push_back({place});
  } else if (brush == Brush::kBox) {
    for_each_place(box, [&](Offset place) { dab(place); });
  } else if (brush == Brush::kFold) {
    const auto fold = [](int at, int way, int low, int high) {
      return way == 0 ? at : 2 * (way < 0 ? low : high) + way - at;
    };
    dab({fold(start.i, step.i, box.top, box.bottom()),
         fold(start.j, step.j, box.left, box.right())});
  } else if (step != Offset{}) {
    const int gap = brush == Brush::kSpacedCopy ? 1 : 0;
    const Offset stride{step.i * (box.height + gap), step.j * (box.width + gap)};
    for (Offset place = start + stride; contains(layer_, place); place = place + stride) dab(place);
  }
}

const std::vector<Offset>& Tracer::goals(int colour, Offset start) {
  const Objects& regions = senses_.regions();
  goals_.clear();
  for (const Object& object : senses_.colours()) {
    if (object.size() > kMostGoals) continue;
    if (at(layer_, object.places[0]) != (colour == kClear ? at(layer_, start) : colour)) continue;
    for (const Offset place : object.places) {
      if (regions.owner(place) != regions.owner(start)) goals_.push_back(place);
    }
  }
  return goals_;
}

void Tracer::trace_elbow(int goal, Offset start, Offset step) {
  Offset nearest = start;
  int least = INT_MAX;
  const auto leads_to = [&](Offset place) {
    const Offset way = heading(place - start);
    return (step.i == 0 || step.i == way.i) && (step.j == 0 || step.j == way.j);
  };
  for (const Offset place : goals(goal, start)) {
    const int distance = std::abs(place.i - start.i) + std::abs(place.j - start.j);
    if (distance < least && leads_to(place)) std::tie(nearest, least) = std::pair(place, distance);
  }
  if (step == Offset{} || nearest == start) return;
  for (; leads_to(nearest); start = start + step) dab(start + step);
  for (; start != nearest; start = start + heading(nearest - start))
    dab(start + heading(nearest - start));
}

void Tracer::trace_path(int goal, Offset start, Offset step) {
  const int ways = step.i != 0 && step.j != 0 ? 8 : 4;
  std::vector<Offset> queue = goals(goal, start);
  if (queue.empty() || step == Offset{}) return;
  Senses::Plane& moves = distances_[{ways, queue}];
  if (moves.empty()) {
    moves.assign(layer_.cells.size(), INT_MAX);
    for (const Offset place : queue) moves[senses_.index(place)] = 0;
    for (std::size_t head = 0; head < queue.size(); ++head) {
      for (int n = 0; n < ways; ++n) {
        const Offset next = queue[head] + kSteps[n];
        if (peek(layer_, next, kNoColour) != kClear || moves[senses_.index(next)] < INT_MAX)
          continue;
        moves[senses_.index(next)] = moves[senses_.index(queue[head])] + 1;
        queue.push_back(next);
      }
    }
  }
  const auto moves_from = [&](Offset p) {
    return contains(layer_, p) ? moves[senses_.index(p)] : INT_MAX;
  };
  // The best step from a place, which is `step` if that is as good as any.
  const auto onward = [&](Offset place) {
    Offset best = step;
    for (int n = 0; n < ways; ++n) {
      if (moves_from(place + kSteps[n]) < moves_from(place + best)) best = kSteps[n];
    }
    return best;
  };
  if (ways == 4 && onward(start) != step) return;
  for (Offset place = start + onward(start); moves_from(place) > 0 && moves_from(place) < INT_MAX;
       place = place + step) {
    dabs_.push_back({place});
    step = onward(place);
  }
}

const std::vector<PaintedCell>& Tracer::trace(const Stroke& stroke, Offset start, Offset step) {
  dabs_.clear();
  if (stroke.brush != Brush::kDot && at(layer_, start) == kClear) return dabs_;
  const std::span<const Offset> star =
      step == Offset{} ? std::span<const Offset>(kSteps) : std::span<const Offset>(&step, 1);
  switch (stroke.brush) {
    case Brush::kDot: dabs_.push_back({start}); break;
    case Brush::kDab:
      for (const Offset way : star) dab(start + way);
      break;
    case Brush::kRay:
      for (const Offset way : star) Ray(layer_, stroke, dabs_).run(start, way, kNoColour);
      break;
    case Brush::kFlood:
      if (const int region = senses_.regions().owner(start + step); region != Objects::kNone) {
        for (const Offset place : senses_.regions()[region].places) dabs_.push_back({place});
      }
      break;
    case Brush::kElbow: trace_elbow(stroke.goal, start, heading(step)); break;
    case Brush::kPath: trace_path(stroke.goal, start, heading(step)); break;
    default: trace_figure(stroke.brush, start, step);
  }
  return dabs_;
}

}  // namespace arcbatt::ops

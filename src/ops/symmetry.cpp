// Making sparse figures symmetric. A centre is held doubled, so that it may lie between cells.

#include "ops/symmetry.hpp"

#include <cstdlib>
#include <optional>
#include <tuple>

#include "ops/table.hpp"

namespace arcbatt::ops {
namespace {

/// Pairs of cells are counted, so the time goes as the square of this.
constexpr int kLargestFigure = 300;
constexpr int kLongestFigure = 40;

std::vector<int> turns_of(Group group) {
  static const std::array<std::vector<int>, static_cast<int>(Group::kEnd)> turns = {
      {{kVmirror},
       {kHmirror},
       {kVmirror, kHmirror, kRot180},
       {kRot90, kRot180, kRot270},
       {kRot180},
       {kVmirror, kHmirror, kRot180, kDmirror, kCmirror, kRot90, kRot270},
       {kDmirror},
       {kCmirror},
       {kVmirror, kHmirror},
       {}}};
  return turns[static_cast<int>(group)];
}

Offset turned_step(Offset step, int turn) { return turned(step, turn, 1, 1); }

/// What a turn about `centre` adds to the turned place, unless that takes cells between cells.
std::optional<Offset> shift_about(Offset centre, int turn) {
  const Offset twice = centre - turned_step(centre, turn);
  if (twice.i % 2 != 0 || twice.j % 2 != 0) return std::nullopt;
  return Offset{twice.i / 2, twice.j / 2};
}

struct Pivot {
  Offset centre;
  std::vector<int> turns;

  template <class Visit>
  void each_image(Offset place, Visit visit) const {
    for (const int turn : turns) {
      if (const auto shift = shift_about(centre, turn)) visit(turned_step(place, turn) + *shift);
    }
  }
};

Offset centre_of(const Box& box) { return {box.top + box.bottom(), box.left + box.right()}; }

/// Where lines that span the grid cross.
Offset median_of(const Object& object) {
  std::vector<int> rows, columns;
  for (const Offset place : object.places) {
    rows.push_back(place.i);
    columns.push_back(place.j);
  }
  std::ranges::sort(rows);
  std::ranges::sort(columns);
  const int low = (object.size() - 1) / 2, high = object.size() / 2;
  return {rows[low] + rows[high], columns[low] + columns[high]};
}

/// The mirror along the side of `box` that faces the nearest cell straight beyond it.
Pivot facing_pivot(const Box& box, const Grid& layer) {
  for (int reach = 1; reach < std::max(layer.height, layer.width); ++reach) {
    const std::array<Box, 4> strips = {{{box.top - reach, box.left, 1, box.width},
                                        {box.bottom() + reach, box.left, 1, box.width},
                                        {box.top, box.left - reach, box.height, 1},
                                        {box.top, box.right() + reach, box.height, 1}}};
    for (int side = 0; side < 4; ++side) {
      if (bounds(part(layer, strips[side])).height == 0) continue;
      const Offset step = kSteps[side];
      return {centre_of(box) + Offset{step.i * box.height, step.j * box.width},
              {side < 2 ? kHmirror : kVmirror}};
    }
  }
  return {};
}

/// The mirror that lies along most of the anchor.
Pivot lengthwise_pivot(const Object& anchor) {
  const Box& box = anchor.box;
  if (box.height > 1 && box.height == box.width && anchor.size() == box.height) {
    return {centre_of(box), {anchor.places[0].j == box.left ? kDmirror : kCmirror}};
  }
  return {median_of(anchor), {box.height >= box.width ? kVmirror : kHmirror}};
}

Pivot anchored_pivot(const Object& anchor, Group group, const Grid& layer) {
  const Box& box = anchor.box;
  if (group == Group::kFacingSide) return facing_pivot(box, layer);
  if (group == Group::kEitherWay) return lengthwise_pivot(anchor);
  const bool spans = box.area() == layer.height * layer.width && anchor.size() < box.area();
  return {spans ? median_of(anchor) : centre_of(box), turns_of(group)};
}

int nearest_object(const Objects& objects, Offset place) {
  int best = objects.owner(place);
  if (best != Objects::kNone) return best;
  int least = 2 * kLongestSide;
  for (int n = 0; n < objects.size(); ++n) {
    const Box& box = objects[n].box;
    const int distance = std::max({box.top - place.i, place.i - box.bottom(), 0}) +
                         std::max({box.left - place.j, place.j - box.right(), 0});
    if (distance >= least) continue;
    least = distance;
    best = n;
  }
  return best;
}

/// For each turn and shift, how many of an object's cells land on their like, less the clashes.
class Landings {
 public:
  Landings(const Grid& layer, const Object& object, const std::vector<int>& turns)
      : reach_(2 * std::max(object.box.height, object.box.width)), side_(2 * reach_ + 1) {
    for (const int turn : turns) {
      counts_[turn].resize(side_ * side_);
      for (const Offset from : object.places) {
        const Offset image = turned_step(from - object.box.corner(), turn) + object.box.corner();
        for (const Offset to : object.places) {
          counts_[turn][index(to - image)] += at(layer, from) == at(layer, to) ? 1 : -2;
        }
      }
    }
  }

  /// `centre` is from the object's corner, and within its box.
  [[nodiscard]] int merit(Offset centre, const std::vector<int>& turns) const {
    int sum = 0;
    for (const int turn : turns) {
      const auto shift = shift_about(centre, turn);
      if (!shift) return -1;
      sum += counts_[turn][index(*shift)];
    }
    return sum;
  }

 private:
  [[nodiscard]] int index(Offset shift) const {
    return (shift.i + reach_) * side_ + shift.j + reach_;
  }

  int reach_;
  int side_;
  std::array<std::vector<int>, kTurns> counts_;
};

/// The centre about which the object is most nearly symmetric, and of equals the most central.
Pivot best_pivot(const Grid& layer, const Object& object, Group group) {
  const Box& box = object.box;
  if (object.size() > kLargestFigure || object.size() == 1) return {};
  if (std::max(box.height, box.width) > kLongestFigure) return {};
  const Landings landings(layer, object, turns_of(group));
  std::vector<std::vector<int>> choices = {turns_of(group)};
  if (group == Group::kEitherWay) choices = {{kVmirror}, {kHmirror}};
  Pivot best;
  std::pair best_merit(0, 0);
  for (const std::vector<int>& turns : choices) {
    for_each_place(Box{0, 0, 2 * box.height - 1, 2 * box.width - 1}, [&](Offset centre) {
      const std::pair merit(landings.merit(centre, turns), -std::abs(centre.i - box.height + 1) -
                                                               std::abs(centre.j - box.width + 1));
      if (merit <= best_merit) return;
      best_merit = merit;
      best = {centre + box.corner() * 2, turns};
    });
  }
  return best;
}

void add_images(Grid& result, const Pivot& pivot, Offset place, Colour colour) {
  pivot.each_image(place, [&](Offset image) {
    if (peek(result, image, 0) == kClear) at(result, image) = colour;
  });
}

}  // namespace

Grid symmetrise(const Grid& layer, Group group, const Grid& anchors, Reading reading) {
  constexpr int kMostAnchors = 64;
  if (!same_shape(layer, anchors)) return {};
  const Objects objects(anchors, reading);
  if (objects.size() == 0 || objects.size() > kMostAnchors) return {};
  std::vector<Pivot> pivots;
  for (const Object& anchor : objects) pivots.push_back(anchored_pivot(anchor, group, layer));
  Grid result = layer;
  for_each_cell(layer, [&](Offset place, Colour colour) {
    add_images(result, pivots[nearest_object(objects, place)], place, colour);
  });
  return result;
}

Grid complete_symmetry(const Grid& layer, Group group, Reading reading) {
  Grid result = layer;
  // Where the images of two cells meet, the one that is reached first wins.
  for (const Object& object : Objects(layer, reading, Objects::Order::kBreadthFirst)) {
    const Pivot pivot = best_pivot(layer, object, group);
    for (const Offset place : object.places) add_images(result, pivot, place, at(layer, place));
  }
  return result;
}

Grid asymmetry(const Grid& layer, Group group, Reading reading) {
  Grid result = blank_like(layer);
  for (const Object& object : Objects(layer, reading)) {
    const Pivot pivot = best_pivot(layer, object, group);
    for (const Offset place : object.places) {
      pivot.each_image(place, [&](Offset image) {
        if (peek(layer, image) != at(layer, place)) at(result, place) = at(layer, place);
      });
    }
  }
  return result;
}

Family symmetry_family() {
  const auto name = [](std::string_view text, Group group, std::string_view help) {
    return Constant{text, static_cast<int>(group), help};
  };
  return {"Symmetric figures",
          {
              operation<symmetrise>(
                  "symmetrise(layer, group, anchors, reading)", 10,
                  "The layer with each cell's images about the centre of the "
                  "nearest object of the anchors.",
                  "symmetric: {layer}, with the images of its cells under {group:MIRROR_SIDEWAYS}, "
                  "about the centre of the nearest {reading} of {anchors}"),
              operation<complete_symmetry>("complete_symmetry(layer, group, reading)", 80,
                                           "Each object with its images about the centre that "
                                           "suits it best.",
                                           "symmetric: each {reading} of {layer}, completed so "
                                           "that it is symmetric under {group:MIRROR_SIDEWAYS}"),
              operation<asymmetry>("asymmetry(layer, group, reading)", 80,
                                   "The cells that lack an image about that centre.",
                                   "odd_parts: the cells of each {reading} of {layer} that spoil "
                                   "its symmetry under {group:MIRROR_SIDEWAYS}"),
          },
          {
              name("MIRROR_SIDEWAYS", Group::kLeftRight, "Groups: a left-right mirror."),
              name("MIRROR_UPRIGHT", Group::kUpDown, "A top-bottom mirror."),
              name("MIRROR_BOTH", Group::kBothWays, "Both a left-right and a top-bottom mirror."),
              name("SPIN_QUARTERS", Group::kQuarterTurns, "Quarter turns."),
              name("SPIN_HALF", Group::kHalfTurn, "A half turn."),
              name("MIRROR_AND_SPIN", Group::kEveryTurn, "Every mirror and turn."),
              name("MIRROR_DIAGONAL", Group::kDiagonal,
                   "A mirror in the diagonal from upper left to lower right."),
              name("MIRROR_COUNTER", Group::kCounterDiagonal,
                   "A mirror in the diagonal from upper right to lower left."),
              name("MIRROR_EITHER", Group::kEitherWay,
                   "A mirror along the anchor, or without one whichever of left-right and "
                   "top-bottom suits."),
              name("MIRROR_FACING", Group::kFacingSide,
                   "A mirror along the side of the anchor that faces the nearest cell. Without an "
                   "anchor there is none."),
          }};
}

}  // namespace arcbatt::ops

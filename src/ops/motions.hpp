#pragma once

// Where objects go: beside or onto partners, or along a heading. `motions_family` has the help.

#include <cstdint>
#include <span>
#include <vector>

#include "ops/features.hpp"
#include "ops/table.hpp"

namespace arcbatt::ops {

template <class Enum>
bool has_word(std::span<const int> words, std::size_t position) {
  return position < words.size() && words[position] >= 0 &&
         words[position] < static_cast<int>(Enum::kEnd);
}

template <class Enum>
void add_constants(std::vector<Constant>& constants) {
  for (int n = 0; n < static_cast<int>(Enum::kEnd); ++n) {
    const Word& word = word_for(static_cast<Enum>(n));
    constants.push_back({word.name, n, word.help});
  }
}

/// The plainer first, so that they win ties.
constexpr std::array<int, kTurns> kTurnsInOrder = {kNoTurn, kVmirror, kHmirror, kRot180,
                                                   kRot90,  kRot270,  kDmirror, kCmirror};

/// A copy of one of a scene's objects, or a row of copies.
struct Pose {
  int object = Objects::kNone;  ///< Or else there is no copy.
  Offset corner{};
  int turn = kNoTurn;
  Offset shape{};  ///< What its box is stretched to, if anything.
  Offset stride{};
  int count = 1;
};

/// Visits each place of the copy, in the grid or not, with its colour, while `visit` returns true.
template <class Visit>
bool all_cells(const Scene& scene, const Pose& pose, Visit visit) {
  if (pose.object == Objects::kNone) return true;
  const Box& box = scene[pose.object].box;
  const Offset own =
      swaps_sides(pose.turn) ? Offset{box.width, box.height} : Offset{box.height, box.width};
  const auto stretched = [&](Offset p) {
    return Offset{p.i * pose.shape.i / own.i, p.j * pose.shape.j / own.j};
  };
  for (int copy = 0; copy < pose.count; ++copy) {
    const Offset corner = pose.corner + pose.stride * copy;
    for (const Offset place : scene[pose.object].places) {
      const Colour colour = at(scene.layer(), place);
      Offset inner = place - box.corner();
      if (pose.turn != kNoTurn) inner = turned(inner, pose.turn, box.height, box.width);
      if (pose.shape.i == 0) {
        if (!visit(corner + inner, colour)) return false;
        continue;
      }
      const Offset first = stretched(inner);
      const Offset end = stretched(inner + Offset{1, 1});
      for (int i = first.i; i < end.i; ++i) {
        for (int j = first.j; j < end.j; ++j) {
          if (!visit(corner + Offset{i, j}, colour)) return false;
        }
      }
    }
  }
  return true;
}

/// Copies of the object at each stride from it, as far as any is in the grid.
Pose row_of_copies(const Scene& scene, int object, Offset stride);

/// Ways to pair two lists of objects by their ranks.
enum class Pairing : std::uint8_t { kSame, kOpposite, kNext, kPrevious, kEnd };

/// How objects find partners: a `Relation`, or a `Pairing` with the features by which the objects
/// and the candidates are ranked.
using Link = std::span<const int>;

/// The partner of each of `seekers` among `eligible`. Empty for what is not a link.
std::vector<int> linked(const Scene& scene, Chosen seekers, Chosen eligible, Link link);

enum class Placement : std::uint8_t {
#define PLACEMENT(name, ...) name,
#include "ops/placements.def"
#undef PLACEMENT
  kEnd,
};

Pose placed(const Scene& scene, int object, int anchor, Placement placement);

/// The first eight are `kSteps`. Each of the rest is followed by its opposite.
enum class Heading : std::uint8_t {
  kToWeight = 8,
  kToMarks = 10,
  kToBorder = 12,
  kToCorner = 14,
  kToPartner = 16,
  kFromPartner,
  kToPartnersBorder,
  kFromPartnersBorder,
  kToPartnersWeight,
  kFromPartnersWeight,
  kToPartnersMarks,
  kFromPartnersMarks,
  kToPartnersMiddle,
  kFromPartnersMiddle,
  kOutOfPartner,
  kThroughPartner,
  kEnd,
};

enum class Reach : std::uint8_t {
  kUntilBlocked,
  kEdge,
  kOne,
  kTwo,
  kLength,
  kSize,
  kBreadth,
  kMarks,
  kPartnerSize,
  kLastGap,
  kCount,
  kTrail,
  kBlockedTrail,
  kRow,
  kSpacedRow,
  kEnd,
};

/// A pose for each of `movers`. What blocks them is the objects in `solid`, and each other.
std::vector<Pose> travelled(const Scene& scene, Chosen movers, Chosen solid,
                            std::span<const int> partners, Heading heading, Reach reach);

/// How to put objects one after another.
struct Queue {
  Feature order = Feature::kSize;
  bool is_falling = false;
  /// The corner that they are aligned by, and that the queue grows away from.
  Heading corner{};
  Offset growth{};  ///< 1 for each axis along which it grows.
  int gap = 0;
  bool starts_in_place = false;  ///< Or else in that corner of the grid.
};

/// A pose for each of `movers`.
std::vector<Pose> queued(const Scene& scene, Chosen movers, const Queue& queue);

const Word& word_for(Pairing pairing);
const Word& word_for(Placement placement);
const Word& word_for(Heading heading);
const Word& word_for(Reach reach);

}  // namespace arcbatt::ops

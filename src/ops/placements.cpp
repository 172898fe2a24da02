// Putting an object somewhere about another.

#include "ops/motions.hpp"

namespace arcbatt::ops {
namespace {

/// What becomes of an object's rows, or of its columns.
enum class Fit : std::uint8_t {
  kStay,
  kStart,
  kMiddle,
  kFinish,
  kBefore,
  kAfter,
  kNear,
  kApart,
  kArrive,
  kAcross,
  kFace,
  kFar,
  kInside,
  kDeep,
  kMirror,
  kFold,
  kFlip,
};

struct Entry {
  Word word;
  Fit rows = Fit::kStay;
  Fit columns = Fit::kStay;
};

constexpr std::array<Entry, static_cast<int>(Placement::kEnd)> kEntries = {{
#define PLACEMENT(name, constant, rows, columns, bits, help) \
  {{#constant, bits, help}, Fit::rows, Fit::columns},
#include "ops/placements.def"
#undef PLACEMENT
}};

/// The searches for a pose take the product of the objects' sizes, so they give up beyond this.
constexpr int kMostPairsOfCells = 4000;

struct Range {
  int first = 0;
  int length = 0;

  [[nodiscard]] int end() const { return first + length; }
};

struct Fitted {
  int first = 0;
  bool is_flipped = false;
};

Fitted fitted(Fit fit, Range own, Range anchor) {
  const int before = anchor.first - own.length;
  const int finish = anchor.end() - own.length;
  const int middle = (anchor.first + finish) >> 1;
  const auto by_side = [&](Fitted if_before, Fitted if_after, int otherwise) {
    return own.first <= before         ? if_before
           : own.first >= anchor.end() ? if_after
                                       : Fitted{otherwise};
  };
  const Fitted flipped{anchor.first + anchor.end() - own.end(), true};
  switch (fit) {
    case Fit::kStart: return {anchor.first};
    case Fit::kMiddle: return {middle};
    case Fit::kFinish: return {finish};
    case Fit::kBefore: return {before};
    case Fit::kAfter: return {anchor.end()};
    case Fit::kNear: return by_side({before}, {anchor.end()}, own.first);
    case Fit::kApart: return by_side({before - 1}, {anchor.end() + 1}, own.first);
    case Fit::kArrive: return by_side({anchor.first}, {finish}, own.first);
    case Fit::kAcross: return by_side({flipped.first}, {flipped.first}, own.first);
    case Fit::kFace: return by_side({before}, {anchor.end()}, middle);
    case Fit::kFar: return by_side({anchor.end()}, {before}, own.first);
    case Fit::kInside: return {std::max(anchor.first, std::min(own.first, finish))};
    case Fit::kDeep: return {std::max(anchor.first + 1, std::min(own.first, finish - 1))};
    case Fit::kMirror: return by_side(flipped, flipped, own.first);
    case Fit::kFold:
      return by_side({2 * anchor.first - own.end(), true}, {2 * anchor.end() - own.end(), true},
                     own.first);
    case Fit::kFlip: return flipped;
    default: return {own.first};
  }
}

Pose covering(const Scene& scene, int object, int anchor) {
  const Box& own = scene[object].box;
  const Box& box = scene[anchor].box;
  for (const int turn : kTurnsInOrder) {
    const int height = swaps_sides(turn) ? own.width : own.height;
    const int scale = box.height / height;
    if (height * scale != box.height || own.area() * scale * scale != box.area()) continue;
    const Pose pose{object, box.corner(), turn, {box.height, box.width}};
    const auto is_anchors = [&](Offset place, Colour) {
      return scene.objects().owner(place) == anchor;
    };
    if (all_cells(scene, pose, is_anchors)) return pose;
  }
  return {};
}

/// Each pair of an own cell and a cell of the anchor gives `worth` to the corners that bring them
/// to the same place, or to neighbouring ones. Returns the pose of most worth.
template <class Worth>
Pose best_pose(const Scene& scene, int object, int anchor, int turns, Worth worth) {
  if (scene[object].size() * scene[anchor].size() > kMostPairsOfCells) return {};
  const Box& own = scene[object].box;
  const Box& box = scene[anchor].box;
  const int side = std::max(own.height, own.width) + 1;
  const Box corners{box.top - side, box.left - side, box.height + side + 1, box.width + side + 1};
  std::vector<int> votes(corners.area());
  Pose best;
  int most = 0;
  for (const int turn : std::span(kTurnsInOrder).first(turns)) {
    std::ranges::fill(votes, 0);
    all_cells(scene, {object, corners.corner(), turn}, [&](Offset cell, Colour colour) {
      for (const Offset place : scene[anchor].places) {
        const auto [on, beside] = worth(colour, at(scene.layer(), place));
        const int n = (place.i - cell.i) * corners.width + place.j - cell.j;
        votes[n] += on;
        for (const int step : {-1, 1, -corners.width, corners.width}) votes[n + step] += beside;
      }
      return true;
    });
    const auto top = std::ranges::max_element(votes);
    if (*top <= most) continue;
    most = *top;
    const int n = static_cast<int>(top - votes.begin());
    best = {object, corners.corner() + Offset{n / corners.width, n % corners.width}, turn};
  }
  return best;
}

Pose stretched(int object, const Box& box, int margin) {
  const Offset shape{box.height - 2 * margin, box.width - 2 * margin};
  if (shape.i <= 0 || shape.j <= 0) return {};
  return {object, box.corner() + Offset{margin, margin}, kNoTurn, shape};
}

/// Twice the place of its centre.
Offset middle_of(const Box& box) { return {box.top + box.bottom(), box.left + box.right()}; }
Offset halved(Offset offset) { return {offset.i >> 1, offset.j >> 1}; }

Pose pinned(const Scene& scene, int object, const Box& anchor) {
  const int colour = scene.values(Feature::kMinorColour)[object];
  Box pin;
  for (const Offset place : scene[object].places) {
    if (at(scene.layer(), place) == colour) pin.include(place);
  }
  if (pin.height == 0) return {};
  return {object, scene[object].box.corner() + halved(middle_of(anchor) - middle_of(pin))};
}

Pose swung(int object, const Box& own, const Box& anchor, int turn) {
  const Offset middle = middle_of(anchor) + turned(middle_of(own) - middle_of(anchor), turn, 1, 1);
  return {object, halved(middle - Offset{own.width - 1, own.height - 1}), turn};
}

std::vector<int> ranked(const Scene& scene, Chosen chosen, int feature, bool is_falling = false) {
  const std::vector<int>& values = scene.values(static_cast<Feature>(feature));
  std::vector<int> order;
  order.reserve(scene.size());
  for (int n = 0; n < scene.size(); ++n) {
    if (chosen[n]) order.push_back(n);
  }
  std::ranges::sort(order, {},
                    [&](int n) { return std::pair(is_falling ? -values[n] : values[n], n); });
  return order;
}

}  // namespace

const Word& word_for(Placement placement) { return kEntries[static_cast<int>(placement)].word; }

Pose placed(const Scene& scene, int object, int anchor, Placement placement) {
  if (object == Objects::kNone || anchor == Objects::kNone) return {};
  if (placement == Placement::kCovering) return covering(scene, object, anchor);
  if (placement == Placement::kMatching) {
    const std::vector<int>& palettes = scene.values(Feature::kPalette);
    if ((palettes[object] & palettes[anchor]) == 0) return {};
    return best_pose(scene, object, anchor, kTurns,
                     [](Colour own, Colour other) { return std::pair(own == other ? 1 : 0, 0); });
  }
  if (placement == Placement::kNested || placement == Placement::kNestedTurned) {
    return best_pose(scene, object, anchor, placement == Placement::kNested ? 1 : kTurns,
                     [](Colour, Colour) { return std::pair(-4 * kMostPairsOfCells, 1); });
  }
  const Entry& entry = kEntries[static_cast<int>(placement)];
  const Box& own = scene[object].box;
  const Box& box = scene[anchor].box;
  switch (placement) {
    case Placement::kFilling: return stretched(object, box, 0);
    case Placement::kFillingInside: return stretched(object, box, 1);
    case Placement::kPinned: return pinned(scene, object, box);
    case Placement::kClockwise: return swung(object, own, box, kRot90);
    case Placement::kAnticlockwise: return swung(object, own, box, kRot270);
    default: break;
  }
  const Fitted rows = fitted(entry.rows, {own.top, own.height}, {box.top, box.height});
  const Fitted columns = fitted(entry.columns, {own.left, own.width}, {box.left, box.width});
  if (placement == Placement::kRepeating) {
    return row_of_copies(scene, object, Offset{rows.first, columns.first} - own.corner());
  }
  const int turn = rows.is_flipped ? (columns.is_flipped ? kRot180 : kHmirror)
                                   : (columns.is_flipped ? kVmirror : kNoTurn);
  return {object, {rows.first, columns.first}, turn};
}

std::vector<Pose> queued(const Scene& scene, Chosen movers, const Queue& queue) {
  std::vector<int> order = ranked(scene, movers, static_cast<int>(queue.order), queue.is_falling);
  std::vector<Pose> poses(scene.size());
  if (order.empty()) return poses;
  const Offset side = kSteps[static_cast<int>(queue.corner)];
  const auto to_corner = [=](const Box& box) {
    return Offset{side.i > 0 ? box.height - 1 : 0, side.j > 0 ? box.width - 1 : 0};
  };
  const Box start = queue.starts_in_place ? scene[order[0]].box
                                          : Box{0, 0, scene.layer().height, scene.layer().width};
  Offset next = start.corner() + to_corner(start);
  for (const int n : order) {
    const Box& box = scene[n].box;
    poses[n] = {n, next - to_corner(box)};
    next = next - Offset{side.i * queue.growth.i * (box.height + queue.gap),
                         side.j * queue.growth.j * (box.width + queue.gap)};
  }
  return poses;
}

std::vector<int> linked(const Scene& scene, Chosen seekers, Chosen eligible, Link link) {
  if (link.size() == 1 && has_word<Relation>(link, 0)) {
    std::vector<int> partners(scene.size());
    scene.find_partners(static_cast<Relation>(link[0]), eligible, partners);
    return partners;
  }
  if (link.size() != 3 || !has_word<Pairing>(link, 0) || !has_word<Feature>(link, 1) ||
      !has_word<Feature>(link, 2)) {
    return {};
  }
  const std::vector<int> own = ranked(scene, seekers, link[1]);
  std::vector<int> others = ranked(scene, eligible, link[2]);
  const auto pairing = static_cast<Pairing>(link[0]);
  if (pairing == Pairing::kOpposite) std::ranges::reverse(others);
  const std::size_t count = others.size();
  const std::size_t shift = pairing == Pairing::kNext       ? 1
                            : pairing == Pairing::kPrevious ? count - 1
                                                            : 0;
  std::vector<int> partners(scene.size(), Objects::kNone);
  for (std::size_t n = 0; count > 0 && n < own.size(); ++n) {
    partners[own[n]] = others[(n + shift) % count];
  }
  return partners;
}

}  // namespace arcbatt::ops

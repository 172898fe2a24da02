// Moving objects, and giving them the colours or pictures of others.

#include "ops/motions.hpp"

#include <optional>

#include "ops/layers.hpp"

namespace arcbatt::ops {
namespace {

constexpr std::array<Word, static_cast<int>(Pairing::kEnd)> kPairings = {{
    {"SAME_RANK", 1,
     "Pairings: the same rank. So (SAME_RANK, SIZE, FIRST_ROW) gives the smallest the highest."},
    {"OPPOSITE_RANK", 1, "The same rank from the other end."},
    {"NEXT_RANK", 2, "The next rank, or the first for the last."},
    {"PREVIOUS_RANK", 2, "The rank before, or the last for the first."},
}};

constexpr std::array<Word, static_cast<int>(Heading::kEnd)> kHeadings = {{
    {"UPWARD", 2, "Headings: up."},
    {"DOWNWARD", 2, "Down."},
    {"LEFTWARD", 2, "Left."},
    {"RIGHTWARD", 2, "Right."},
    {"UP_LEFTWARD", 4, "Up and left."},
    {"DOWN_RIGHTWARD", 4, "Down and right."},
    {"UP_RIGHTWARD", 4, "Up and right."},
    {"DOWN_LEFTWARD", 4, "Down and left."},
    {"TO_WEIGHT", 5, "Towards the side of its box where its weight lies."},
    {"FROM_WEIGHT", 5, "Away from the side of its box where its weight lies."},
    {"TO_MARKS", 4, "Towards the side of its box where its odd-coloured cells lie."},
    {"FROM_MARKS", 5, "Away from the side of its box where its odd-coloured cells lie."},
    {"TO_BORDER", 4, "Towards the nearest border."},
    {"FROM_BORDER", 5, "Away from the nearest border."},
    {"TO_CORNER", 5, "Towards the nearest corner."},
    {"FROM_CORNER", 5, "Away from the nearest corner."},
    {"TO_PARTNER", 1, "Towards its partner."},
    {"FROM_PARTNER", 3, "Away from its partner."},
    {"TO_PARTNERS_BORDER", 4, "Towards the border that is nearest to its partner."},
    {"FROM_PARTNERS_BORDER", 5, "Away from the border that is nearest to its partner."},
    {"AS_PARTNERS_WEIGHT", 6, "The way that its partner's weight lies."},
    {"AGAINST_PARTNERS_WEIGHT", 6, "Against the way that its partner's weight lies."},
    {"AS_PARTNERS_MARKS", 5, "The way that its partner's odd-coloured cells lie."},
    {"AGAINST_PARTNERS_MARKS", 6, "Against the way that its partner's odd-coloured cells lie."},
    {"TO_PARTNERS_MIDDLE", 4, "Towards the centre of its partner's box."},
    {"FROM_PARTNERS_MIDDLE", 4, "Away from the centre of its partner's box."},
    {"OUT_OF_PARTNER", 4, "Outwards through the nearest side of its partner's box."},
    {"THROUGH_PARTNER", 5, "Inwards from the nearest side of its partner's box."},
}};

constexpr std::array<Word, static_cast<int>(Reach::kEnd)> kReaches = {{
    {"UNTIL_BLOCKED", 1, "Reaches: until it meets the edge or an object."},
    {"TO_THE_EDGE", 2, "Until it meets the edge."},
    {"BY_ONE", 2, "By one step."},
    {"BY_TWO", 4, "By two steps."},
    {"BY_LENGTH", 3, "By its own length."},
    {"BY_SIZE", 4, "By a step for each of its cells."},
    {"BY_BREADTH", 5, "By its own breadth."},
    {"BY_MARKS", 5, "By a step for each of its odd-coloured cells."},
    {"BY_PARTNER_SIZE", 4, "By a step for each of its partner's cells."},
    {"TO_LAST_GAP", 5, "As far as there is room for it, through anything."},
    {"BY_COUNT", 4, "By a step for each of the other objects."},
    {"TRAILING", 2, "Leaving a copy at every step, to the edge."},
    {"TRAILING_UNTIL_BLOCKED", 3,
     "Leaving a copy at every step, until it meets one of the others."},
    {"IN_A_CHAIN", 4, "Leaving a copy at every length of its own, to the edge."},
    {"IN_A_SPACED_CHAIN", 4, "Leaving copies with gaps of one cell, to the edge."},
}};

Offset step_to(const Scene& scene, int object, int partner) {
  if (partner == Objects::kNone) return {};
  const Box& own = scene[object].box;
  const Box& box = scene[partner].box;
  const Offset side{static_cast<int>(box.top > own.bottom()) - (box.bottom() < own.top ? 1 : 0),
                    static_cast<int>(box.left > own.right()) - (box.right() < own.left ? 1 : 0)};
  if (side != Offset{}) return side;
  // Their boxes overlap, so look for the partner's cells.
  for (int far = 1; far < std::max(box.height, box.width); ++far) {
    for (const Offset step : std::span(kSteps).first(4)) {
      if (scene.objects().owner(scene[object].places[0] + step * far) == partner) return step;
    }
  }
  return {};
}

Offset step_to_middle(const Box& own, const Box& box) {
  const auto sign = [](int number) { return std::clamp(number, -1, 1); };
  return {sign(box.top + box.bottom() - own.top - own.bottom()),
          sign(box.left + box.right() - own.left - own.right())};
}

Offset step_out(const Box& own, const Box& box) {
  const std::array gaps = {own.top - box.top, box.bottom() - own.bottom(), own.left - box.left,
                           box.right() - own.right()};
  // A wall along one side touches two others with its ends.
  const int first = own.height > own.width ? 2 : 0;
  const auto is_nearer = [&](int a, int b) { return gaps[a] < gaps[b]; };
  return kSteps[std::min({first, first + 1, 2 - first, 3 - first}, is_nearer)];
}

Offset step_of(const Scene& scene, int object, int partner, Heading heading) {
  const int number = static_cast<int>(heading);
  if (heading < Heading::kToWeight) return kSteps[number];
  if (number % 2 == 1) return -step_of(scene, object, partner, static_cast<Heading>(number - 1));
  if (heading == Heading::kToPartner) return step_to(scene, object, partner);
  const Box& own = scene[object].box;
  if (heading > Heading::kToPartner) {
    if (partner == Objects::kNone) return {};
    if (heading == Heading::kToPartnersMiddle) return step_to_middle(own, scene[partner].box);
    if (heading == Heading::kOutOfPartner) return step_out(own, scene[partner].box);
    constexpr std::array kLike = {Heading::kToBorder, Heading::kToWeight, Heading::kToMarks};
    const Heading like = kLike[(number - static_cast<int>(Heading::kToPartnersBorder)) / 2];
    return step_of(scene, partner, Objects::kNone, like);
  }
  if (heading == Heading::kToBorder)
    return step_out(own, {0, 0, scene.layer().height, scene.layer().width});
  const auto value = [&](Feature feature) { return scene.values(feature)[object]; };
  const int ninth = value(heading == Heading::kToWeight  ? Feature::kLean
                          : heading == Heading::kToMarks ? Feature::kMarkSide
                                                         : Feature::kQuarter);
  return {ninth / 3 - 1, ninth % 3 - 1};
}

Offset way_of(const Scene& scene, int object, int partner, Offset step, Reach reach) {
  const Box& box = scene[object].box;
  switch (reach) {
    case Reach::kCount:
    case Reach::kTrail:
    case Reach::kBlockedTrail:
    case Reach::kOne: return step;
    case Reach::kTwo: return step * 2;
    case Reach::kSpacedRow: return {step.i * (box.height + 1), step.j * (box.width + 1)};
    case Reach::kRow:
    case Reach::kLength: return {step.i * box.height, step.j * box.width};
    case Reach::kBreadth: return {step.i * box.width, step.j * box.height};
    case Reach::kSize: return step * scene[object].size();
    case Reach::kMarks: return step * scene.values(Feature::kMarks)[object];
    case Reach::kPartnerSize: return step * (partner == Objects::kNone ? 0 : scene[partner].size());
    case Reach::kUntilBlocked: return {};
    default:
      return {step.i * (step.i < 0 ? box.top : scene.layer().height - 1 - box.bottom()),
              step.j * (step.j < 0 ? box.left : scene.layer().width - 1 - box.right())};
  }
}

Pose trail(const Scene& scene, int object, Offset stride, Chosen solid) {
  Pose pose = row_of_copies(scene, object, stride);
  const auto is_free = [&](Offset place, Colour) {
    const int owner = scene.objects().owner(place);
    return owner == Objects::kNone || owner == object || solid[owner] == 0;
  };
  for (int n = 0; !solid.empty() && n < pose.count; ++n) {
    if (!all_cells(scene, {object, pose.corner + stride * n}, is_free)) pose.count = n;
  }
  return pose;
}

/// Which object takes each cell while objects are shifted.
class Occupancy {
 public:
  Occupancy(const Scene& scene, Chosen solid)
      : scene_(scene), takers_(scene.layer().cells.size(), Objects::kNone) {
    for (int n = 0; n < scene.size(); ++n) {
      if (solid[n] != 0) set({n, scene[n].box.corner()}, n);
    }
  }

  /// The cells that `ignored` takes count as free.
  [[nodiscard]] bool has_room(const Pose& pose, int ignored = Objects::kNone) const {
    const Box& box = scene_[pose.object].box;
    if (!contains(scene_.layer(), pose.corner) ||
        !contains(scene_.layer(), pose.corner + Offset{box.height - 1, box.width - 1})) {
      return false;
    }
    const int shift = index(pose.corner - box.corner());
    return std::ranges::all_of(scene_[pose.object].places, [&](Offset place) {
      const int taker = takers_[index(place) + shift];
      return taker == Objects::kNone || taker == ignored;
    });
  }
  /// The pose lies in the grid.
  void set(const Pose& pose, int taker) {
    const int shift = index(pose.corner - scene_[pose.object].box.corner());
    for (const Offset place : scene_[pose.object].places) {
      takers_[index(place) + shift] = static_cast<std::int16_t>(taker);
    }
  }

 private:
  [[nodiscard]] int index(Offset place) const { return place.i * scene_.layer().width + place.j; }

  const Scene& scene_;
  std::vector<std::int16_t> takers_;
};

/// All take a step in turn, so that the nearer gets there first.
void slide(Occupancy& floor, std::vector<Pose>& poses, const std::vector<Offset>& steps) {
  for (const Pose& pose : poses) {
    if (pose.object != Objects::kNone) floor.set(pose, pose.object);
  }
  bool has_moved = true;
  for (int round = 0; has_moved && round < 2 * kLongestSide; ++round) {
    has_moved = false;
    for (std::size_t n = 0; n < poses.size(); ++n) {
      const Pose next{poses[n].object, poses[n].corner + steps[n]};
      if (steps[n] == Offset{} || !floor.has_room(next, next.object)) continue;
      floor.set(poses[n], Objects::kNone);
      floor.set(next, next.object);
      poses[n] = next;
      has_moved = true;
    }
  }
}

/// Two layers read as one scene, with the partners that the first's objects have in the second.
struct LayerPair {
  Scene scene;
  Flags seekers;
  Flags eligible;
  std::vector<int> partners;
};

std::optional<LayerPair> meet(const Grid& layer, Reading reading, const Grid& others, Link link) {
  if (!same_shape(layer, others)) return std::nullopt;
  LayerPair meeting{Scene(overlay(others, layer), reading), {}, {}, {}};
  const Scene& scene = meeting.scene;
  meeting.seekers = scene.marked(layer);
  meeting.eligible = scene.marked(others);
  meeting.partners = link.empty() ? std::vector(scene.size(), Objects::kNone)
                                  : linked(scene, meeting.seekers, meeting.eligible, link);
  if (std::ssize(meeting.partners) != scene.size()) return std::nullopt;
  return meeting;
}

void draw(Grid& grid, const Scene& scene, const Pose& pose, Colour ink = kClear) {
  all_cells(scene, pose, [&](Offset place, Colour colour) {
    draw(grid, place, ink == kClear ? colour : ink);
    return true;
  });
}

Grid travel(const Grid& layer, Reading reading, const Grid& others, const std::vector<int>& how) {
  if (!has_word<Heading>(how, 0) || !has_word<Reach>(how, 1)) return {};
  const auto meeting = meet(layer, reading, others, Link(how).subspan(2));
  if (!meeting) return {};
  Grid result = blank_like(layer);
  for (const Pose& pose :
       travelled(meeting->scene, meeting->seekers, meeting->eligible, meeting->partners,
                 static_cast<Heading>(how[0]), static_cast<Reach>(how[1]))) {
    draw(result, meeting->scene, pose);
  }
  return result;
}

/// Calls `act(result, scene, object, partner)` for each object of `layer` that has a partner.
template <class Word, class Act>
Grid with_partners(const Grid& layer, Reading reading, const Grid& others,
                   const std::vector<int>& how, Act act) {
  if (!has_word<Word>(how, 0)) return {};
  const auto meeting = meet(layer, reading, others, Link(how).subspan(1));
  if (!meeting || meeting->scene.size() > Scene::kMostRelated) return {};
  Grid result = blank_like(layer);
  for (int n = 0; n < meeting->scene.size(); ++n) {
    const int partner = meeting->partners[n];
    if (meeting->seekers[n] && partner != Objects::kNone) act(result, meeting->scene, n, partner);
  }
  return result;
}

Grid send(const Grid& layer, Reading reading, const Grid& anchors, const std::vector<int>& how) {
  return with_partners<Placement>(
      layer, reading, anchors, how, [&](Grid& result, const Scene& scene, int own, int partner) {
        draw(result, scene, placed(scene, own, partner, static_cast<Placement>(how[0])));
      });
}

Grid fetch(const Grid& layer, Reading reading, const Grid& models, const std::vector<int>& how) {
  return with_partners<Placement>(
      layer, reading, models, how, [&](Grid& result, const Scene& scene, int own, int partner) {
        draw(result, scene, placed(scene, partner, own, static_cast<Placement>(how[0])));
      });
}

Grid fetch_shape(const Grid& layer, Reading reading, const Grid& models,
                 const std::vector<int>& how) {
  return with_partners<Placement>(
      layer, reading, models, how, [&](Grid& result, const Scene& scene, int own, int partner) {
        draw(result, scene, placed(scene, partner, own, static_cast<Placement>(how[0])),
             static_cast<Colour>(scene.values(Feature::kColour)[own]));
      });
}

Grid colour_from(const Grid& layer, Reading reading, const Grid& givers,
                 const std::vector<int>& how) {
  return with_partners<Feature>(
      layer, reading, givers, how, [&](Grid& result, const Scene& scene, int own, int partner) {
        const int colour = scene.values(static_cast<Feature>(how[0]))[partner];
        if (colour < 0 || colour >= kColours) return;
        for (const Offset place : scene[own].places)
          at(result, place) = static_cast<Colour>(colour);
      });
}

Grid queue_up(const Grid& layer, Reading reading, const std::vector<int>& how, Offset growth) {
  const bool is_corner = has_word<Heading>(how, 2) && how[2] >= 4 && how[2] < std::ssize(kSteps);
  if (how.size() != 5 || !has_word<Feature>(how, 0) || !is_corner) return {};
  const Scene scene(layer, reading);
  const Queue queue{static_cast<Feature>(how[0]),
                    how[1] < 0,
                    static_cast<Heading>(how[2]),
                    {growth.i != 0 ? 1 : 0, growth.j != 0 ? 1 : 0},
                    how[3],
                    how[4] != 0};
  Grid result = blank_like(layer);
  for (const Pose& pose : queued(scene, Flags(scene.size(), 1), queue)) draw(result, scene, pose);
  return result;
}

Grid having_partner(const Grid& layer, Reading reading, const Grid& others, Relation relation) {
  const auto meeting = meet(layer, reading, others, std::array{static_cast<int>(relation)});
  if (!meeting) return {};
  Flags chosen = meeting->seekers;
  for (std::size_t n = 0; n < chosen.size(); ++n)
    chosen[n] = chosen[n] && meeting->partners[n] != Objects::kNone;
  return meeting->scene.keeping(chosen);
}

Grid partners_of(const Grid& layer, Reading reading, const Grid& others, Relation relation) {
  const auto meeting = meet(layer, reading, others, std::array{static_cast<int>(relation)});
  if (!meeting) return {};
  Flags chosen(meeting->seekers.size());
  for (std::size_t n = 0; n < chosen.size(); ++n) {
    if (meeting->seekers[n] && meeting->partners[n] != Objects::kNone)
      chosen[meeting->partners[n]] = 1;
  }
  return meeting->scene.keeping(chosen);
}

}  // namespace

const Word& word_for(Pairing pairing) { return kPairings[static_cast<int>(pairing)]; }
const Word& word_for(Heading heading) { return kHeadings[static_cast<int>(heading)]; }
const Word& word_for(Reach reach) { return kReaches[static_cast<int>(reach)]; }

Pose row_of_copies(const Scene& scene, int object, Offset stride) {
  const Box& box = scene[object].box;
  const Grid& layer = scene.layer();
  const Box corners{1 - box.height, 1 - box.width, layer.height + box.height - 1,
                    layer.width + box.width - 1};
  Pose pose{object, box.corner() + stride, kNoTurn, {}, stride, 0};
  while (stride != Offset{} && corners.contains(pose.corner + stride * pose.count)) ++pose.count;
  return pose;
}

std::vector<Pose> travelled(const Scene& scene, Chosen movers, Chosen solid,
                            std::span<const int> partners, Heading heading, Reach reach) {
  std::vector<Pose> poses(scene.size());
  std::vector<Offset> steps(scene.size());
  const auto times = static_cast<int>(reach == Reach::kCount ? std::ranges::count(solid, 1) : 1);
  for (int n = 0; n < scene.size(); ++n) {
    if (!movers[n]) continue;
    const int partner = partners.empty() ? Objects::kNone : partners[n];
    steps[n] = step_of(scene, n, partner, heading);
    const Offset way = way_of(scene, n, partner, steps[n], reach) * times;
    poses[n] = reach < Reach::kTrail
                   ? Pose{n, scene[n].box.corner() + way}
                   : trail(scene, n, way, reach == Reach::kBlockedTrail ? solid : Chosen());
  }
  if (reach != Reach::kUntilBlocked && reach != Reach::kLastGap) return poses;
  Occupancy floor(scene, solid);
  if (reach == Reach::kUntilBlocked) {
    slide(floor, poses, steps);
    return poses;
  }
  for (int n = 0; n < scene.size(); ++n) {
    if (!movers[n]) continue;
    const Offset home = scene[n].box.corner();
    poses[n].corner = home;
    for (Pose next{n, home + steps[n]};
         steps[n] != Offset{} && contains(scene.layer(), next.corner);
         next.corner = next.corner + steps[n]) {
      if (floor.has_room(next)) poses[n] = next;
    }
    floor.set(poses[n], n);
  }
  return poses;
}

Family motions_family() {
  Family family{
      "Moving objects",
      {
          operation<travel>(
              "travel(layer, reading, others, how)", 30,
              "The objects, moved among the others. How is (heading, reach), and "
              "then a link to the others if those need a partner. A link is a "
              "relation, or a pairing and two features.",
              "moved_objects: each {reading} of {layer}, moved {how.0:UPWARD} "
              "{how.1:UNTIL_BLOCKED}, where the other objects are {others}{how.2:partner}"),
          operation<send>("send(layer, reading, anchors, how)", 30,
                          "Each object placed by its partner among the anchors. How is a "
                          "placement and then a link.",
                          "moved_objects: each {reading} of {layer}, {how.0:CENTRED}, where the "
                          "anchor is its partner in {anchors}: {how.1:link}"),
          operation<fetch>("fetch(layer, reading, models, how)", 30,
                           "The converse: a copy of each object's partner, placed by the object.",
                           "copies: for each {reading} of {layer}, as the anchor, a copy of its "
                           "partner in {models} ({how.1:link}), {how.0:CENTRED}"),
          operation<fetch_shape>(
              "fetch_shape(layer, reading, models, how)", 30,
              "Likewise, in the object's own colour.",
              "copies: for each {reading} of {layer}, as the anchor, a copy in its colour of its "
              "partner in {models} ({how.1:link}), {how.0:CENTRED}"),
          operation<colour_from>("colour_from(layer, reading, givers, how)", 15,
                                 "Each object in a colour of its partner's. How is a feature and "
                                 "then a link.",
                                 "coloured_objects: each {reading} of {layer}, in the "
                                 "{how.0:feature} of its partner in {givers}: {how.1:link}"),
          operation<queue_up>(
              "queue_up(layer, reading, how, axes)", 15,
              "The objects one after another, along the axes that are not 0. How "
              "is (feature, sign, corner, gap, start): they are sorted by the "
              "feature times the sign, and begin at a corner such as UP_LEFTWARD: "
              "the grid's if start is 0, or else the first object's.",
              "queue: each {reading} of {layer}, moved into a "
              "{axes.0|0=row|{axes.1|0=column|diagonal line}} by {how.1|-1=falling|rising} "
              "{how.0:feature}, with gaps of {how.3}, from the {how.2|4=upper left|5=lower "
              "right|6=upper right|lower left} corner of {how.4|0=the grid|the first}"),
          operation<having_partner>("having_partner(layer, reading, others, relation)", 15,
                                    "The objects that have a partner among the others.",
                                    "chosen_objects: each {reading} of {layer} that has a partner "
                                    "in {others}: {relation:NEAREST}"),
          operation<partners_of>("partners_of(layer, reading, others, relation)", 15,
                                 "Those of the others that are partners of the objects.",
                                 "partners: for each {reading} of {layer}, its partner in "
                                 "{others}: {relation:NEAREST}"),
      }};
  add_constants<Pairing>(family.constants);
  add_constants<Placement>(family.constants);
  add_constants<Heading>(family.constants);
  add_constants<Reach>(family.constants);
  return family;
}

}  // namespace arcbatt::ops

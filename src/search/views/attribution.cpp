#include "search/views/attribution.hpp"

#include <algorithm>
#include <climits>

namespace arcbatt::search {
namespace {

using ops::Box;
using ops::Objects;
using ops::Offset;

/// By how much `box` must grow to hold `place`.
int margin_to(const Box& box, Offset place) {
  return std::max(
      {box.top - place.i, place.i - box.bottom(), box.left - place.j, place.j - box.right()});
}

/// How unlikely a patch of changes is to be an object's, without regard to colours.
int remoteness(const ops::Object& patch, const Box& box, bool touches) {
  const int reach = std::max(margin_to(box, patch.box.corner()),
                             margin_to(box, {patch.box.bottom(), patch.box.right()}));
  if (reach <= 0 || touches) return (reach <= 0 ? 0 : 1) + (touches ? 0 : 1);
  const Box& own = patch.box;
  return 2 * std::max({box.top - own.bottom(), own.top - box.bottom(), box.left - own.right(),
                       own.left - box.right(), 2});
}

}  // namespace

Attribution::Attribution(const arc::Grid& input, const arc::Grid& output,
                         const ops::Splitter& pieces)
    : causes(input.cells.size(), Objects::kNone), is_tangled(pieces.objects().size()) {
  const Objects& objects = pieces.objects();
  const auto cause = [&](Offset place) -> int& { return causes[place.i * input.width + place.j]; };
  std::vector<unsigned> palettes(objects.size());
  for (int n = 0; n < objects.size(); ++n) {
    for (const Offset place : objects[n].places) palettes[n] |= 1U << ops::at(input, place);
  }
  arc::Grid changes = ops::blank_like(input);
  ops::for_each_place(input, [&](Offset place) {
    if (ops::at(input, place) != ops::at(output, place))
      ops::at(changes, place) = ops::at(output, place);
  });

  bool leaves_objects = false;
  std::vector<char> touches;
  for (const ops::Object& patch : Objects(changes, ops::Reading::kCorners)) {
    const ops::Colour colour = ops::at(changes, patch.places[0]);
    const auto is_owned = [&](Offset place) { return objects.owner(place) != Objects::kNone; };
    if (std::ranges::all_of(patch.places, is_owned)) {
      for (const Offset place : patch.places) cause(place) = objects.owner(place);
      continue;
    }
    leaves_objects = true;
    touches.assign(objects.size(), 0);
    for (const Offset place : patch.places) {
      for (const Offset step : ops::kSteps) {
        if (is_owned(place + step)) touches[objects.owner(place + step)] = 1;
      }
    }
    const auto has_colour = [&](unsigned palette) { return (palette >> colour & 1) != 0; };
    const int kinship = std::ranges::count_if(palettes, has_colour) == 1 ? 100 : 3;
    int best = 0, rival = Objects::kNone, least = INT_MAX;
    for (int n = 0; n < objects.size(); ++n) {
      const int score = remoteness(patch, objects[n].box, touches[n] != 0) -
                        (has_colour(palettes[n]) ? kinship : 0);
      if (score == least) rival = n;
      if (score < least) best = n, rival = Objects::kNone, least = score;
    }
    if (rival != Objects::kNone) is_tangled[best] = is_tangled[rival] = true;
    for (const Offset place : patch.places) cause(place) = best;
  }

  ops::for_each_cell(changes, [&](Offset place, ops::Colour) {
    const int own = cause(place);
    margin = std::max(margin, margin_to(objects[own].box, place));
    covers_others =
        covers_others || (objects.owner(place) != Objects::kNone && objects.owner(place) != own);
    for (const Offset step : ops::kSteps) {
      if (!leaves_objects || !ops::contains(input, place + step)) continue;
      const int other = std::max(cause(place + step), objects.owner(place + step));
      if (other != Objects::kNone && other != own) is_tangled[own] = is_tangled[other] = true;
    }
  });
}

}  // namespace arcbatt::search

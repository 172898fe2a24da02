// Copying models to where parts of them are seen, and fitting pieces into hollows.

#include "ops/matches.hpp"

#include <utility>

#include "ops/layers.hpp"
#include "ops/motions.hpp"
#include "ops/table.hpp"

namespace arcbatt::ops {
namespace {

constexpr std::array<Word, static_cast<int>(Freedom::kEnd)> kFreedoms = {{
    {"AS_IT_IS", 0, "Freedoms: neither turned nor enlarged."},
    {"ANY_TURN", 2, "Turned or mirrored as needed."},
    {"ANY_ROTATION", 3, "Turned as needed, but not mirrored."},
    {"ANY_SCALE", 3, "Enlarged up to five times as needed."},
    {"ANY_TURN_AND_SCALE", 4, "Turned, mirrored and enlarged as needed."},
}};

constexpr std::array<Word, static_cast<int>(Likeness::kEnd)> kLikenesses = {{
    {"SAME_COLOURS", 0, "Likenesses: in its own colours."},
    {"SAME_MARKS", 3, "With its commonest colour changed as needed."},
    {"ANY_COLOURS", 3, "With its colours changed as needed."},
}};

constexpr std::array<Word, static_cast<int>(Strictness::kEnd)> kStrictnesses = {{
    {"LOOSELY", 1, "Strictnesses: however loose the fit."},
    {"WITH_ROOM", 2, "If it lies in the grid and covers only background, but for any key."},
    {"EXACTLY", 2,
     "If it has room and the fit is exact: no cell at its side continues the key, or the hollow."},
}};

constexpr int kLargestScale = 5;
constexpr std::uint64_t kMostWork = 600'000;

using ColourMap = std::array<Colour, kColours>;

struct Cell {
  Offset place;
  Colour colour = 0;
};

std::vector<Cell> cells_of(const Grid& layer) {
  std::vector<Cell> cells;
  cells.reserve(layer.cells.size());
  for_each_cell(layer, [&](Offset place, Colour colour) { cells.push_back({place, colour}); });
  return cells;
}

Grid enlarged(const Grid& cut, int scale) {
  if (scale == 1) return cut;
  Grid result = blank(cut.height * scale, cut.width * scale);
  for_each_place(result, [&](Offset p) { at(result, p) = at(cut, {p.i / scale, p.j / scale}); });
  return result;
}

/// A model in one turn and at one scale.
struct Variant {
  int model = 0;
  int turn = kNoTurn;
  int scale = 1;
  Grid picture;
  std::vector<Cell> cells;
};

/// Those of each model that differ, the plainer first. Bit `n` of `scales` allows that scale.
std::vector<Variant> variants_of(const Models& models, unsigned scales, std::uint64_t& work) {
  const Freedom freedom = models.freedom;
  const bool may_mirror = freedom == Freedom::kAnyTurn || freedom == Freedom::kAnyTurnAndScale;
  std::vector<Variant> all;
  for (int n = 0; n < models.scene.size() && work < kMostWork; ++n) {
    if (!models.chosen[n]) continue;
    const Grid cut = cut_out(models.scene.layer(), models.scene[n]);
    const std::ptrdiff_t first = std::ssize(all);
    for (int scale = 1; scale <= (freedom >= Freedom::kAnyScale ? kLargestScale : 1); ++scale) {
      if ((scales >> scale & 1) == 0 || !is_allowed_shape(cut.height * scale, cut.width * scale)) {
        continue;
      }
      const Grid large = enlarged(cut, scale);
      for (const int turn : kTurnsInOrder) {
        const bool is_rotation = turn >= kRot90 && freedom == Freedom::kAnyRotation;
        if (turn != kNoTurn && !may_mirror && !is_rotation) continue;
        Grid picture = turned(large, turn);
        work += 100 + 4 * picture.cells.size();
        const auto is_same = [&](const Variant& other) { return other.picture == picture; };
        if (std::any_of(all.begin() + first, all.end(), is_same)) continue;
        std::vector<Cell> cells = cells_of(picture);
        all.push_back({n, turn, scale, std::move(picture), std::move(cells)});
      }
    }
  }
  return all;
}

/// A variant at a place. The lowest rank is the best.
struct RankedMatch {
  std::array<int, 5> rank{};
  const Variant* variant = nullptr;
  Offset corner;
  ColourMap colours{};
};

void sort_by_rank(std::vector<RankedMatch>& bids) {
  std::stable_sort(bids.begin(), bids.end(),
                   [](const RankedMatch& a, const RankedMatch& b) { return a.rank < b.rank; });
}

/// Explains the patches of one colour in a layer as what shows of copies of models.
class Completer {
 public:
  Completer(const Models& models, const Grid& clues, Likeness likeness)
      : models_(models), clues_(clues), likeness_(likeness), patches_(clues, Reading::kSides) {}

  Copies run();

 private:
  /// The scales whose blocks a patch could be made of, as bits.
  static unsigned scales_of(const Object& patch);
  [[nodiscard]] bool may_show_as(const Variant& variant, Colour own, Colour seen) const {
    return own == seen || likeness_ == Likeness::kAnyColours ||
           (likeness_ == Likeness::kSameMarks &&
            own == models_.scene.values(Feature::kColour)[variant.model]);
  }
  /// Records a match if the copy covers patch `first`, no earlier one, and none in part.
  void consider(const Variant& variant, Offset corner, int first);
  void accept_best();

  const Models& models_;
  const Grid& clues_;
  Likeness likeness_;
  Objects patches_;
  std::vector<RankedMatch> bids_;
  std::vector<int> touched_;  ///< The patches under the copy that is being considered.
  Copies copies_;
};

unsigned Completer::scales_of(const Object& patch) {
  unsigned scales = 0;
  for (int scale = 1; scale <= kLargestScale; ++scale) {
    const bool divides = patch.box.height % scale == 0 && patch.box.width % scale == 0 &&
                         patch.size() % (scale * scale) == 0;
    scales |= divides ? 1U << scale : 0;
  }
  return scales;
}

void Completer::consider(const Variant& variant, Offset corner, int first) {
  RankedMatch bid{{}, &variant, corner};
  bid.colours.fill(kClear);
  unsigned shown = 0;
  int covered = 0;
  int whole = 0;
  int same = 0;
  touched_.clear();
  copies_.work += 20;
  for (const auto& [place, own] : variant.cells) {
    copies_.work += 2;
    const int patch = patches_.owner(corner + place);
    if (patch == Objects::kNone) continue;
    const Colour seen = at(clues_, corner + place);
    if (patch < first) return;
    if (bid.colours[own] != seen) {
      if (bid.colours[own] != kClear || (shown >> seen & 1) != 0) return;
      if (!may_show_as(variant, own, seen)) return;
      bid.colours[own] = seen;
      shown |= 1U << seen;
    }
    ++covered;
    same += own == seen ? 1 : 0;
    if (std::ranges::find(touched_, patch) != touched_.end()) continue;
    touched_.push_back(patch);
    whole += patches_[patch].size();
  }
  if (covered != whole || (likeness_ == Likeness::kSameMarks && same == 0)) return;
  // A colour that shows at all is likely to show in full, and a copy to lie in the grid.
  int missing = -covered;
  int outside = 0;
  for (const auto& [place, own] : variant.cells) {
    const bool is_inside = contains(clues_, corner + place);
    missing += is_inside && bid.colours[own] != kClear ? 1 : 0;
    outside += is_inside ? 0 : 1;
  }
  const int size = static_cast<int>(variant.cells.size());
  bid.rank = {-covered, covered == size ? 1 : 0, -same, missing + (outside > 0 ? 1 : 0),
              -models_.scene[variant.model].size()};
  bids_.push_back(bid);
}

void Completer::accept_best() {
  sort_by_rank(bids_);
  std::vector<bool> is_explained(patches_.size());
  for (const RankedMatch& bid : bids_) {
    const auto patch_at = [&](const Cell& cell) { return patches_.owner(bid.corner + cell.place); };
    const auto is_taken = [&](const Cell& cell) {
      return patch_at(cell) != Objects::kNone && is_explained[patch_at(cell)];
    };
    if (std::ranges::any_of(bid.variant->cells, is_taken)) continue;
    Grid picture = bid.variant->picture;
    bool adds_cells = false;
    for (const Cell& cell : bid.variant->cells) {
      if (bid.colours[cell.colour] != kClear) at(picture, cell.place) = bid.colours[cell.colour];
      if (patch_at(cell) == Objects::kNone) {
        adds_cells = true;
      } else {
        is_explained[patch_at(cell)] = true;
      }
    }
    if (adds_cells) copies_.list.push_back({bid.variant->model, bid.corner, std::move(picture)});
  }
}

Copies Completer::run() {
  copies_.work = 4 * clues_.cells.size();
  unsigned scales = 0;
  for (const Object& patch : patches_) scales |= scales_of(patch);
  const std::vector<Variant> variants = variants_of(models_, scales, copies_.work);
  for (const Variant& variant : variants) {
    for (int n = 0; n < patches_.size(); ++n) {
      const Object& patch = patches_[n];
      copies_.work += 10 + variant.cells.size();
      if (copies_.work > kMostWork) return copies_;
      if (patch.box.height > variant.picture.height || patch.box.width > variant.picture.width ||
          (variant.scale > 1 && (scales_of(patch) >> variant.scale & 1) == 0)) {
        continue;
      }
      for (const auto& [place, own] : variant.cells) {
        if (!may_show_as(variant, own, at(clues_, patch.places[0])) ||
            place.i % variant.scale != 0 || place.j % variant.scale != 0) {
          continue;
        }
        if (copies_.work <= kMostWork) consider(variant, patch.places[0] - place, n);
      }
    }
  }
  accept_best();
  return std::move(copies_);
}

bool has_room(const Variant& variant, Offset corner, const Grid& key, const Grid& ground,
              Colour background) {
  return std::ranges::all_of(variant.cells, [&](const Cell& cell) {
    const Colour there = peek(ground, corner + cell.place, kColours);
    return there == background || there == cell.colour || at(key, cell.place) != kClear;
  });
}

bool is_continued(const std::vector<Cell>& cells, const Grid& key, Offset corner,
                  const Grid& ground) {
  return std::ranges::any_of(cells, [&](const Cell& cell) {
    return std::ranges::any_of(std::span(kSteps).first(4), [&](Offset step) {
      return peek(key, cell.place + step) == kClear &&
             peek(ground, corner + cell.place + step) == cell.colour;
    });
  });
}

/// The clear cells in the boxes of the walls' objects.
Grid hollows_of(const Grid& walls, std::uint64_t& work) {
  Grid hollows = blank_like(walls);
  for (const Object& wall : Objects(walls, Reading::kMixedCorners)) {
    work += wall.box.area();
    for_each_place(wall.box,
                   [&](Offset p) { at(hollows, p) = at(walls, p) == kClear ? 0 : kClear; });
  }
  return hollows;
}

/// How well a piece fills a hollow there. It is not positive if it does not suit the place.
int snugness(const Variant& piece, Offset corner, const Grid& walls, const Grid& hollows,
             Strictness strictness) {
  int filled = 0;
  for (const Cell& cell : piece.cells) {
    if (at(walls, corner + cell.place) != kClear) return 0;
    filled += at(hollows, corner + cell.place) != kClear ? 1 : 0;
  }
  if (filled == 0) return 0;
  int contacts = 0;
  int gaps = 0;
  for (const Cell& cell : piece.cells) {
    for (const Offset step : std::span(kSteps).first(4)) {
      if (peek(piece.picture, cell.place + step) != kClear) continue;
      contacts += peek(walls, corner + cell.place + step) != kClear ? 1 : 0;
      gaps += peek(hollows, corner + cell.place + step) != kClear ? 1 : 0;
    }
  }
  if (strictness == Strictness::kExactly && gaps > 0) return 0;
  return std::max(1, 2 * contacts + filled - 3 * gaps);
}

/// `how` is a freedom and then a `Manner`.
template <class Manner, class Find>
Grid drawing_of(const Grid& layer, Reading reading, std::span<const int> how, Find find) {
  if (how.size() != 2 || !has_word<Freedom>(how, 0) || !has_word<Manner>(how, 1)) return {};
  const Scene scene(layer, reading);
  const Flags all(scene.size(), 1);
  const Models models{scene, all, static_cast<Freedom>(how[0])};
  Grid result = blank_like(layer);
  for (const Copy& copy : find(models, static_cast<Manner>(how[1])).list) {
    draw(result, copy.corner, copy.picture);
  }
  return result;
}

Grid complete_like(const Grid& layer, Reading reading, const Grid& clues,
                   const std::vector<int>& how) {
  if (!same_shape(layer, clues)) return {};
  return drawing_of<Likeness>(layer, reading, how, [&](const Models& models, Likeness likeness) {
    return completions(models, clues, likeness);
  });
}

Grid copy_to_matches(const Grid& layer, const Grid& keys, const Grid& ground,
                     const std::vector<int>& how) {
  if (!same_shape(layer, keys) || !same_shape(layer, ground) || !has_word<Reading>(how, 0)) {
    return {};
  }
  return drawing_of<Strictness>(layer, static_cast<Reading>(how[0]), std::span(how).subspan(1),
                                [&](const Models& models, Strictness strictness) {
                                  return matches(models, keys, ground, strictness);
                                });
}

Grid dock(const Grid& layer, Reading reading, const Grid& walls, const std::vector<int>& how) {
  if (!same_shape(layer, walls)) return {};
  return drawing_of<Strictness>(layer, reading, how, [&](const Models& pieces, Strictness each) {
    return dockings(pieces, walls, each);
  });
}

}  // namespace

const Word& word_for(Freedom freedom) { return kFreedoms[static_cast<int>(freedom)]; }
const Word& word_for(Likeness likeness) { return kLikenesses[static_cast<int>(likeness)]; }
const Word& word_for(Strictness strictness) { return kStrictnesses[static_cast<int>(strictness)]; }

Copies completions(const Models& models, const Grid& clues, Likeness likeness) {
  return Completer(models, clues, likeness).run();
}

Copies matches(const Models& models, const Grid& keys, const Grid& ground, Strictness strictness) {
  Copies copies;
  const Colour background = strictness == Strictness::kWithRoom ? Census(ground).commonest() : 0;
  // Where a key is symmetric, only the plainest turn of its model that suits the place is copied.
  std::vector<std::pair<int, Box>> found;
  for (const Variant& variant : variants_of(models, ~0U, copies.work)) {
    const Box& home = models.scene[variant.model].box;
    const Grid key = turned(enlarged(part(keys, home), variant.scale), variant.turn);
    const std::vector<Cell> cells = cells_of(key);
    const Box span = bounds(key);
    if (cells.empty()) continue;
    const Box corners{-span.top, -span.left, ground.height - span.height + 1,
                      ground.width - span.width + 1};
    copies.work += 200 + 8 * key.cells.size();
    for_each_place(corners, [&](Offset corner) {
      const auto agrees = [&](const Cell& cell) {
        copies.work += 2;
        return at(ground, corner + cell.place) == cell.colour &&
               models.scene.objects().owner(corner + cell.place) != variant.model;
      };
      if (copies.work > kMostWork || !std::ranges::all_of(cells, agrees)) return;
      const Offset first = corner + span.corner();
      const std::pair site(variant.model, Box{first.i, first.j, span.height, span.width});
      copies.work += 50 + 2 * key.cells.size() + found.size();
      if ((corner == home.corner() && variant.scale == 1) ||
          (strictness == Strictness::kExactly && is_continued(cells, key, corner, ground)) ||
          (strictness == Strictness::kWithRoom &&
           !has_room(variant, corner, key, ground, background)) ||
          std::ranges::find(found, site) != found.end()) {
        return;
      }
      found.push_back(site);
      copies.list.push_back({variant.model, corner, variant.picture});
    });
    if (copies.work > kMostWork) return {{}, copies.work};
  }
  return copies;
}

Copies dockings(const Models& pieces, const Grid& walls, Strictness strictness) {
  Copies copies{{}, 4 * walls.cells.size()};
  const Grid hollows = hollows_of(walls, copies.work);
  const Box area = bounds(hollows);
  const std::vector<Variant> variants = variants_of(pieces, ~0U, copies.work);
  std::vector<RankedMatch> bids;
  for (const Variant& piece : variants) {
    const int top = std::max(0, area.top - piece.picture.height + 1);
    const int left = std::max(0, area.left - piece.picture.width + 1);
    const Box corners{top, left,
                      std::min(area.bottom(), walls.height - piece.picture.height) - top + 1,
                      std::min(area.right(), walls.width - piece.picture.width) - left + 1};
    if (corners.height <= 0 || corners.width <= 0) continue;
    copies.work += 3 * corners.area() * piece.cells.size();
    if (copies.work > kMostWork) return copies;
    for_each_place(corners, [&](Offset corner) {
      const int worth = snugness(piece, corner, walls, hollows, strictness);
      if (worth > 0) bids.push_back({{-worth}, &piece, corner});
    });
  }
  copies.work += 50 * bids.size();
  sort_by_rank(bids);
  std::vector<bool> is_waiting(pieces.chosen.begin(), pieces.chosen.end());
  Grid taken = blank_like(walls);
  for (const RankedMatch& bid : bids) {
    const Variant& piece = *bid.variant;
    const auto is_taken = [&](const Cell& c) { return at(taken, bid.corner + c.place) != kClear; };
    if (!is_waiting[piece.model] || std::ranges::any_of(piece.cells, is_taken)) continue;
    is_waiting[piece.model] = false;
    draw(taken, bid.corner, piece.picture);
    copies.list.push_back({piece.model, bid.corner, piece.picture});
  }
  for (int n = 0; n < pieces.scene.size(); ++n) {
    const Object& piece = pieces.scene[n];
    if (!is_waiting[n]) continue;
    copies.list.push_back({n, piece.box.corner(), cut_out(pieces.scene.layer(), piece)});
  }
  return copies;
}

Family matches_family() {
  Family family{
      "Matching models",
      {
          operation<complete_like>(
              "complete_like(models, reading, clues, how)", 200,
              "Copies of the models that cover whole patches of the clues and add to them, those "
              "that cover most first. How is (freedom, likeness).",
              "completions: copies of each {reading} of {models}, {how.0:AS_IT_IS} and "
              "{how.1:SAME_COLOURS}, placed wherever they complete a fragment in {clues} that "
              "matches a part of them"),
          operation<copy_to_matches>(
              "copy_to_matches(models, keys, ground, how)", 100,
              "Copies of each model wherever else the ground shows its key, which is the part of "
              "the keys in its box. How is (reading, freedom, strictness).",
              "copies: copies of each {how.0:BY_SIDES} of {models}, {how.1:AS_IT_IS}, wherever "
              "else {ground} shows its key, the part of {keys} in its bounding box, "
              "{how.2:LOOSELY}"),
          operation<dock>(
              "dock(pieces, reading, walls, how)", 200,
              "Each piece in the hollow of the walls that it fills best, or else where "
              "it was. A hollow is clear, and in the box of a wall. How is (freedom, "
              "strictness).",
              "docked: each {reading} of {pieces}, {how.0:AS_IT_IS}, moved into the hollow of "
              "{walls} that it fills best, {how.1:LOOSELY}, or else left in place"),
      }};
  add_constants<Freedom>(family.constants);
  add_constants<Likeness>(family.constants);
  add_constants<Strictness>(family.constants);
  return family;
}

}  // namespace arcbatt::ops

// Filling a layer's clear cells from the regularities of the others.

#include <limits>

#include "ops/overlaps.hpp"
#include "ops/repair.hpp"

namespace arcbatt::ops {
namespace {

constexpr int kAnyNumber = std::numeric_limits<int>::max();

Box whole(const Grid& grid) { return {0, 0, grid.height, grid.width}; }
Box widened(const Box& box, int by) {
  return {box.top - by, box.left - by, box.height + 2 * by, box.width + 2 * by};
}
int count_clear(const Grid& layer) {
  return static_cast<int>(std::ranges::count(layer.cells, kClear));
}

struct Symmetry {
  Overlay overlay;
  int evidence = 0;
};

/// The overlaps that clash nowhere and could fill something, the best attested first.
std::vector<Symmetry> symmetries_of(const Grid& layer, const Overlaps& overlaps, Mending mending) {
  constexpr std::size_t kMost = 48;
  const Box cells = bounds(layer);
  // An overlay must be attested by a good share of what the best one is.
  const int share = mending == Mending::kPlain ? 2 : mending == Mending::kShifts ? 16 : 8;
  std::vector<Symmetry> found;
  int least = 2;
  for (int turn = kNoTurn; turn >= 0; --turn) {
    if (mending == (turn == kNoTurn ? Mending::kMirrors : Mending::kShifts)) continue;
    for_each_place(overlaps.corners(turn, cells), [&](Offset corner) {
      const Overlay overlay{turn, corner};
      if (!overlaps.holds(overlay, cells) || !overlaps.fills(overlay, whole(layer))) return;
      const int evidence = overlaps.compare(overlay, cells, 0).evidence();
      if (evidence >= least) found.push_back({overlay, evidence});
      least = std::max(least, evidence / share);
    });
  }
  std::erase_if(found, [&](const Symmetry& symmetry) { return symmetry.evidence < least; });
  std::ranges::stable_sort(found, {}, [](const Symmetry& symmetry) { return -symmetry.evidence; });
  if (found.size() > kMost) found.resize(kMost);
  return found;
}

/// Copies into the clear cells of `box`, and returns how many.
int fill_by(Grid& layer, const Overlaps& overlaps, Overlay overlay, const Box& box) {
  int filled = 0;
  for_each_place(box, [&](Offset place) {
    if (at(layer, place) != kClear) return;
    at(layer, place) = peek(layer, overlaps.origin(overlay, place));
    filled += at(layer, place) == kClear ? 0 : 1;
  });
  return filled;
}

bool clashes(const Grid& layer, const Overlaps& overlaps, Overlay overlay) {
  bool found = false;
  for_each_cell(layer, [&](Offset place, Colour colour) {
    const Colour other = found ? kClear : peek(layer, overlaps.origin(overlay, place));
    found = found || (other != kClear && other != colour);
  });
  return found;
}

/// A symmetry is used only when the better ones can do no more, and while it still holds.
void fill_by_symmetries(Grid& layer, Mending mending) {
  const Overlaps overlaps(layer);
  std::vector<Symmetry> symmetries = symmetries_of(layer, overlaps, mending);
  int missing = count_clear(layer);
  Grid trial;
  for (std::size_t n = 0; n < symmetries.size() && missing > 0;) {
    trial = layer;
    const int filled = fill_by(trial, overlaps, symmetries[n].overlay, whole(layer));
    if (filled == 0) {
      ++n;
    } else if (n > 0 && clashes(layer, overlaps, symmetries[n].overlay)) {
      symmetries.erase(symmetries.begin() + static_cast<int>(n));
    } else {
      std::swap(layer, trial);
      missing -= filled;
      n = 0;
    }
  }
}

/// Fills the hole from the copy that best matches its surroundings. Returns whether there was one.
bool fill_by_surroundings(Grid& layer, const Box& hole) {
  const Overlaps overlaps(layer);
  const Box near = widened(hole, 2), far = widened(hole, 6);
  const int tolerance = overlaps.compare({}, near, 0).matches / 4;
  const auto merit = [](const Agreement& accord) { return accord.evidence() - 8 * accord.clashes; };
  Symmetry best;
  for (int turn = kNoTurn; turn >= 0; --turn) {
    for_each_place(overlaps.corners(turn, hole), [&](Offset corner) {
      const Overlay overlay{turn, corner};
      const Agreement accord = overlaps.compare(overlay, near, tolerance);
      if (accord.clashes > tolerance || merit(accord) <= 0 || !overlaps.fills(overlay, hole))
        return;
      const int evidence =
          4 * merit(accord) + std::max(0, merit(overlaps.compare(overlay, far, kAnyNumber)));
      if (evidence > best.evidence) best = {overlay, evidence};
    });
  }
  return best.evidence > 0 && fill_by(layer, overlaps, best.overlay, hole) > 0;
}

/// With `use_symmetries`, what is guessed for one hole also fills its images.
void fill_locally(Grid& layer, bool use_symmetries) {
  constexpr int kMostGuesses = 10;
  for (int guess = 0; guess < kMostGuesses; ++guess) {
    const int missing = count_clear(layer);
    if (missing == 0 || missing * 3 > std::ssize(layer.cells)) return;
    Grid gaps = layer;
    for (Colour& cell : gaps.cells) cell = cell == kClear ? 0 : kClear;
    const Objects holes(gaps, Reading::kSides);
    if (holes.size() > kMostGuesses || !fill_by_surroundings(layer, holes[0].box)) return;
    if (use_symmetries && guess < 2 && count_clear(layer) > 0) {
      fill_by_symmetries(layer, Mending::kPlain);
    }
  }
}

/// Fills from a tile of this shape, whose every row of copies starts `skew` further right.
bool fill_by_tile(Grid& layer, const std::vector<Offset>& known, Offset shape, int skew,
                  std::vector<Colour>& tile) {
  tile.assign(shape.i * shape.j, kClear);
  const auto cell = [&](Offset place) -> Colour& {
    return tile[place.i % shape.i * shape.j +
                (place.j + place.i / shape.i * (shape.j - skew)) % shape.j];
  };
  for (const Offset place : known) {
    Colour& colour = cell(place);
    if (colour != kClear && colour != at(layer, place)) return false;
    colour = at(layer, place);
  }
  if (std::ranges::find(tile, kClear) != tile.end()) return false;
  for_each_place(layer, [&](Offset place) { at(layer, place) = cell(place); });
  return true;
}

void fill_by_smallest_tile(Grid& layer, bool may_skew) {
  const int largest_skewed = may_skew ? 40 : 0;
  std::vector<Offset> known;
  for_each_cell(layer, [&](Offset place, Colour /*colour*/) { known.push_back(place); });
  const Box cells = bounds(layer);
  const Overlaps overlaps(layer);
  std::vector<Colour> tile;
  for (int area = 1; area <= std::ssize(known); ++area) {
    for (int height = 1; height <= std::min(area, layer.height); ++height) {
      const int width = area / height;
      if (width * height != area || width > layer.width) continue;
      if (!overlaps.holds({kNoTurn, {0, width}}, cells)) continue;
      for (int skew = 0; skew < (area <= largest_skewed ? width : 1); ++skew) {
        if (!overlaps.holds({kNoTurn, {height, skew}}, cells)) continue;
        if (fill_by_tile(layer, known, {height, width}, skew, tile)) return;
      }
    }
  }
}

/// Fills each row from the rows that it agrees with, the best attested first.
void fill_by_twin_rows(Grid& layer) {
  const Overlaps overlaps(layer);
  for (int i = 0; i < layer.height; ++i) {
    const Box row{i, 0, 1, layer.width};
    std::vector<Symmetry> twins;
    for (int other = 0; other < layer.height; ++other) {
      const Overlay overlay{kNoTurn, {i - other, 0}};
      if (!overlaps.holds(overlay, row) || !overlaps.fills(overlay, row)) continue;
      const Agreement accord = overlaps.compare(overlay, row, 0);
      if (accord.matches > 0) twins.push_back({overlay, accord.evidence()});
    }
    std::ranges::stable_sort(twins, {}, [](const Symmetry& twin) { return -twin.evidence; });
    for (const Symmetry& twin : twins) fill_by(layer, overlaps, twin.overlay, row);
  }
}

}  // namespace

Grid mend(const Grid& layer, Mending mending) {
  if (!Overlaps::can_hold(layer)) return {};
  Grid result = layer;
  const int missing = count_clear(layer);
  if (missing == 0 || missing == std::ssize(layer.cells)) return result;
  if (mending == Mending::kTile || mending == Mending::kBricks) {
    fill_by_smallest_tile(result, mending == Mending::kBricks);
  } else if (mending == Mending::kTwins) {
    for (int pass = 0; pass < 2; ++pass) {
      fill_by_twin_rows(result);
      result = turned(result, kDmirror);
    }
  } else if (mending == Mending::kLocal) {
    fill_locally(result, false);
  } else {
    fill_by_symmetries(result, mending);
    if (mending == Mending::kAny) fill_locally(result, true);
  }
  return result;
}

}  // namespace arcbatt::ops

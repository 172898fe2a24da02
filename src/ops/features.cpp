// Measuring the features of objects.

#include "ops/features.hpp"

#include <bit>
#include <cstdlib>
#include <utility>

#include "ops/layers.hpp"

namespace arcbatt::ops {
namespace {

int sign(int number) { return static_cast<int>(number > 0) - static_cast<int>(number < 0); }

/// Not `mix`, as stored programs hold these codes.
int code_of(const Grid& cut, int turn = kNoTurn) {
  constexpr std::uint64_t kOdd = 0x9e3779b97f4a7c15;
  std::uint64_t code = (swaps_sides(turn) ? cut.height : cut.width) * kOdd;
  for_each_turned(cut, turn, [&](Colour cell) { code = (std::rotl(code, 23) + cell + 2) * kOdd; });
  return static_cast<int>(code >> 34);
}

int code_however_turned(const Grid& cut) {
  int code = code_of(cut);
  if (cut.cells.size() == 1) return code;
  for (int turn = 0; turn < kNoTurn; ++turn) code = std::min(code, code_of(cut, turn));
  return code;
}

bool is_kept_by(const Grid& cut, int turn) {
  if (swaps_sides(turn) && cut.height != cut.width) return false;
  bool is_same = true;
  const Colour* next = cut.cells.data();
  for_each_turned(cut, turn, [&](Colour cell) { is_same &= cell == *next++; });
  return is_same;
}

/// Without the rows that repeat the one above, and transposed.
Grid squeezed(const Grid& cut) {
  Grid result{0, cut.width, {}};
  for (auto row = cut.cells.begin(); row != cut.cells.end(); row += cut.width) {
    if (result.height > 0 && std::equal(row, row + cut.width, row - cut.width)) continue;
    result.cells.insert(result.cells.end(), row, row + cut.width);
    ++result.height;
  }
  return turned(result, kDmirror);
}

int palette_of(const Census& census) {
  int palette = 0;
  for (int c = 0; c < kColours; ++c) palette |= census.counts[c] > 0 ? 1 << c : 0;
  return palette;
}

int thickness(const Grid& cut) {
  std::vector<int> above(cut.width + 1);
  std::vector<int> row = above;
  int most = 0;
  for (int i = 0; i < cut.height; ++i, above.swap(row)) {
    for (int j = 0; j < cut.width; ++j) {
      row[j + 1] = at(cut, {i, j}) == kClear ? 0 : 1 + std::min({row[j], above[j], above[j + 1]});
      most = std::max(most, row[j + 1]);
    }
  }
  return most;
}

int cells_at(const Grid& cut, Offset place, std::span<const Offset> steps) {
  return static_cast<int>(
      std::ranges::count_if(steps, [&](Offset step) { return peek(cut, place + step) != kClear; }));
}

int ends(const Grid& cut) {
  int count = 0;
  for_each_cell(cut, [&](Offset place, Colour) {
    count += cells_at(cut, place, std::span(kSteps).first(4)) == 1 ? 1 : 0;
  });
  return count;
}

int bends(const Grid& cut) {
  constexpr std::array<Offset, 4> kSquare = {{{0, 0}, {0, 1}, {1, 0}, {1, 1}}};
  int count = 0;
  for_each_place(cut, [&](Offset place) { count += cells_at(cut, place, kSquare) == 3 ? 1 : 0; });
  return count;
}

int lean(const Grid& cut) {
  Offset sum;
  for_each_cell(cut, [&](Offset place, Colour) {
    sum = sum + place * 2 - Offset{cut.height - 1, cut.width - 1};
  });
  return 4 + 3 * sign(sum.i) + sign(sum.j);
}

bool is_frame(const Grid& cut) {
  const Box inside{1, 1, cut.height - 2, cut.width - 2};
  bool is_rim = inside.height > 0 && inside.width > 0;
  for_each_place(
      cut, [&](Offset place) { is_rim &= (at(cut, place) == kClear) == inside.contains(place); });
  return is_rim;
}

bool is_symmetric(const Grid& cut) {
  return std::ranges::any_of(std::array{kHmirror, kVmirror, kDmirror, kCmirror, kRot180},
                             [&](int turn) { return is_kept_by(cut, turn); });
}

/// Whether it depends only on the object's own cells, wherever they lie.
bool is_of_cut(Feature feature) {
  return (feature >= Feature::kShape && feature <= Feature::kMinorColour) ||
         (feature >= Feature::kColourCount && feature <= Feature::kMarks) ||
         (feature >= Feature::kIsFrame && feature <= Feature::kMarkSide) ||
         feature == Feature::kThickness;
}

int of_cut(Feature feature, const Grid& cut) {
  switch (feature) {
    case Feature::kMinorColour: return Census(foreground(cut)).rarest();
    case Feature::kColourCount: return Census(cut).colours();
    case Feature::kPalette: return palette_of(Census(cut));
    case Feature::kMarks: {
      const Census census(cut);
      return census.cells() - std::ranges::max(census.counts);
    }
    case Feature::kShape: return code_of(tint(cut, 0));
    case Feature::kForm: return code_however_turned(tint(cut, 0));
    case Feature::kPattern: return code_of(cut);
    case Feature::kTurnedPattern: return code_however_turned(cut);
    case Feature::kProfile: return code_however_turned(squeezed(squeezed(tint(cut, 0))));
    case Feature::kThickness: return thickness(cut);
    case Feature::kIsFrame: return static_cast<int>(is_frame(cut));
    case Feature::kHoles: return Objects(holes_of(cut), Reading::kSides).size();
    case Feature::kHoleSize: return Census(holes_of(cut)).cells();
    case Feature::kEnds: return ends(cut);
    case Feature::kBends: return bends(cut);
    case Feature::kSymmetry:
      return (is_kept_by(cut, kHmirror) ? 1 : 0) + (is_kept_by(cut, kVmirror) ? 2 : 0);
    case Feature::kIsSymmetric: return static_cast<int>(is_symmetric(cut));
    case Feature::kLean: return lean(cut);
    default: return lean(foreground(cut));
  }
}

int nestings(const Scene& scene, const Box& box, bool is_inner) {
  if (scene.size() > Scene::kMostRelated) return 0;
  return static_cast<int>(std::ranges::count_if(scene.objects(), [&](const Object& other) {
    return is_inner ? is_round(other.box, box) : is_round(box, other.box);
  }));
}

/// Along the rim of a diamond, which keeps the order of angles without their rounding.
int bearing(const Box& box, const Grid& layer) {
  constexpr int kQuarter = 30;
  const int up = layer.height - 1 - box.top - box.bottom();
  const int right = box.left + box.right() + 1 - layer.width;
  const int far = std::abs(up) + std::abs(right);
  if (far == 0) return 0;
  const int descent = kQuarter * (far - up) / far;
  return right >= 0 ? descent : 4 * kQuarter - 1 - descent;
}

int side_of(const Box& box, const Box& other) {
  const auto side = [](bool is_before, bool is_after) { return is_before ? 0 : is_after ? 2 : 1; };
  return 3 * side(box.bottom() < other.top, box.top > other.bottom()) +
         side(box.right() < other.left, box.left > other.right());
}

int line_mates(const Scene& scene, int n) {
  if (scene.size() > Scene::kMostRelated) return 0;
  const std::vector<int>& colours = scene.values(Feature::kColour);
  int count = -1;
  for (int other = 0; other < scene.size(); ++other) {
    const int side = side_of(scene[n].box, scene[other].box);
    count += colours[other] == colours[n] && (side / 3 == 1 || side % 3 == 1) ? 1 : 0;
  }
  return count;
}

std::vector<int> shut_in(const Scene& scene) {
  std::vector<int> flags(scene.size());
  for (int n = 0; n < scene.size(); ++n) {
    if (scene.values(Feature::kContents)[n] == 0) continue;
    for_each_cell(holes_of(cut_out(scene.layer(), scene[n])), [&](Offset place, Colour) {
      const int inner = scene.objects().owner(scene[n].box.corner() + place);
      if (inner != Objects::kNone) flags[inner] = 1;
    });
  }
  return flags;
}

int of_surroundings(Feature feature, const Scene& scene, int n) {
  switch (feature) {
    case Feature::kInLine: return line_mates(scene, n);
    case Feature::kSide: {
      const int largest = scene.partners(Relation::kLargest)[n];
      return largest == Objects::kNone ? -1 : side_of(scene[n].box, scene[largest].box);
    }
    case Feature::kDepth: return nestings(scene, scene[n].box, true);
    case Feature::kContents: return nestings(scene, scene[n].box, false);
    default: {
      Census census;
      for_each_place(scene[n].box, [&](Offset place) {
        if (scene.objects().owner(place) != n) census.add(at(scene.layer(), place));
      });
      return census.commonest();
    }
  }
}

int of_object(Feature feature, const Scene& scene, int n) {
  const Grid& layer = scene.layer();
  const Object& object = scene[n];
  const Box& box = object.box;
  const int below = layer.height - 1 - box.bottom();
  const int beyond = layer.width - 1 - box.right();
  const unsigned borders = (box.top == 0 ? 1 : 0) | (below == 0 ? 2 : 0) | (box.left == 0 ? 4 : 0) |
                           (beyond == 0 ? 8 : 0);
  const Offset middle = box.corner() + Offset{box.height / 2, box.width / 2};

  switch (feature) {
    case Feature::kColour:
      return object.size() == 1 ? at(layer, middle) : census_of(layer, object).commonest();
    case Feature::kSize: return object.size();

    case Feature::kCornerColour: return at(layer, object.places[0]);
    case Feature::kCentreColour: return at(layer, middle);
    case Feature::kColourAbove: return peek(layer, {box.top - 1, middle.j});
    case Feature::kColourBelow: return peek(layer, {box.bottom() + 1, middle.j});
    case Feature::kColourLeft: return peek(layer, {middle.i, box.left - 1});
    case Feature::kColourRight: return peek(layer, {middle.i, box.right() + 1});
    case Feature::kHeight: return box.height;
    case Feature::kWidth: return box.width;
    case Feature::kLongSide: return std::max(box.height, box.width);
    case Feature::kShortSide: return std::min(box.height, box.width);
    case Feature::kArea: return box.area();
    case Feature::kGaps: return box.area() - object.size();
    case Feature::kLie: return (3 + sign(box.height - box.width)) % 3;
    case Feature::kIsRectangle: return static_cast<int>(box.area() == object.size());
    case Feature::kIsSquare:
      return static_cast<int>(box.area() == object.size() && box.height == box.width);
    case Feature::kBorders: return std::popcount(borders);
    case Feature::kBorderSides: return static_cast<int>(borders);
    case Feature::kTop: return box.top;
    case Feature::kLeft: return box.left;
    case Feature::kBottom: return below;
    case Feature::kRight: return beyond;
    case Feature::kRowHalf: return 1 + sign(box.top - below);
    case Feature::kColumnHalf: return 1 + sign(box.left - beyond);
    case Feature::kQuarter: return 4 + 3 * sign(box.top - below) + sign(box.left - beyond);
    case Feature::kOrder: return n;
    case Feature::kBearing: return bearing(box, layer);
    default: return of_surroundings(feature, scene, n);
  }
}

}  // namespace

Grid holes_of(const Grid& cut) {
  Grid holes = blank_like(cut);
  if (cut.height < 3 || cut.width < 3 || std::ranges::count(cut.cells, kClear) == 0) return holes;
  const Box inside{1, 1, cut.height - 2, cut.width - 2};
  for (const Object& gap : Objects(negative(cut), Reading::kSides)) {
    if (gap.box != inside && !is_round(inside, gap.box)) continue;
    for (const Offset place : gap.places) at(holes, place) = 0;
  }
  return holes;
}

const std::vector<int>& Scene::twins() const {
  constexpr std::size_t kMostCompared = 64;
  if (!twins_.empty()) return twins_;
  const auto are_twins = [&](const Object& a, const Object& b) {
    const Offset shift = b.box.corner() - a.box.corner();
    return std::ranges::equal(a.places, b.places, [&](Offset p, Offset q) {
      return p + shift == q && at(layer_, p) == at(layer_, q);
    });
  };
  std::vector<int> firsts;
  twins_.resize(size());
  for (int n = 0; n < size(); ++n) {
    const auto twin =
        std::ranges::find_if(firsts, [&](int k) { return are_twins(objects_[k], objects_[n]); });
    twins_[n] = twin == firsts.end() ? n : *twin;
    if (twins_[n] == n && firsts.size() < kMostCompared) firsts.push_back(n);
  }
  return twins_;
}

void Scene::measure_surroundings() const {
  // For each object, the last one that counted it.
  std::vector<int> counted_by(size(), Objects::kNone);
  for (int n = 0; n < size(); ++n) {
    Census census;
    int others = 0;
    const auto look = [&](std::span<const Offset> steps) {
      for (const Offset place : objects_[n].places) {
        for (const Offset step : steps) {
          const int other = objects_.owner(place + step);
          if (other == n || other == Objects::kNone) continue;
          census.add(at(layer_, place + step));
          others += std::exchange(counted_by[other], n) != n ? 1 : 0;
        }
      }
    };
    const auto note = [&](Feature feature, int number) {
      std::vector<int>& numbers = values_[static_cast<int>(feature)];
      numbers.resize(size());
      numbers[n] = number;
    };
    look(std::span(kSteps).first(4));
    note(Feature::kNeighbours, others);
    note(Feature::kNeighbourColour, others == 0 ? kClear : census.commonest());
    note(Feature::kNeighbourPalette, others == 0 ? 0 : palette_of(census));
    look(std::span(kSteps).last(4));
    note(Feature::kContacts, others);
    note(Feature::kContactColour, others == 0 ? kClear : census.rarest());
  }
}

void Scene::measure(Feature feature) const {
  if (feature >= Feature::kNeighbours && feature <= Feature::kNeighbourPalette) {
    return measure_surroundings();
  }
  std::vector<int> numbers(size());
  if (feature == Feature::kIsShutIn) {
    numbers = shut_in(*this);
  } else if (is_of_cut(feature)) {
    cuts_.resize(size());
    for (int n = 0; n < size(); ++n) {
      const int twin = twins()[n];
      if (twin == n && cuts_[n].cells.empty()) cuts_[n] = cut_out(layer_, objects_[n]);
      numbers[n] = twin == n ? of_cut(feature, cuts_[n]) : numbers[twin];
    }
  } else if (feature == Feature::kColourCells) {
    const Census census(layer_);
    for (int n = 0; n < size(); ++n) numbers[n] = census.counts[values(Feature::kColour)[n]];
  } else if (feature == Feature::kClusterSize) {
    const Objects clusters(layer_, Reading::kMixedCorners);
    for (int n = 0; n < size(); ++n) {
      numbers[n] = clusters[clusters.owner(objects_[n].places[0])].size();
    }
  } else if (feature == Feature::kDistance) {
    const std::vector<int>& nearest = partners(Relation::kNearest);
    for (int n = 0; n < size(); ++n) {
      numbers[n] = nearest[n] < 0 ? -1 : distances()[n * stride() + nearest[n]];
    }
  } else {
    for (int n = 0; n < size(); ++n) numbers[n] = of_object(feature, *this, n);
  }
  values_[static_cast<int>(feature)] = std::move(numbers);
}

}  // namespace arcbatt::ops

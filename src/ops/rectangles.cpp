// Finding rectangles in a picture: frames, solid blocks, and the panels between lines.

#include "ops/digests.hpp"

namespace arcbatt::ops {
namespace {

void copy_box(const Grid& from, const Box& box, Grid& to) {
  for_each_place(box, [&](Offset place) { at(to, place) = at(from, place); });
}

/// For each cell, how many cells of its colour follow it downwards, and to the right.
class Runs {
 public:
  explicit Runs(const Grid& layer) : width_(layer.width), runs_(layer.cells.size()) {
    for (int n = layer.height * width_ - 1; n >= 0; --n) {
      const Offset place{n / width_, n % width_};
      const Colour colour = layer.cells[n];
      if (colour == kClear) continue;
      runs_[n] = {peek(layer, place + Offset{1, 0}) == colour ? runs_[n + width_].i + 1 : 1,
                  peek(layer, place + Offset{0, 1}) == colour ? runs_[n + 1].j + 1 : 1};
    }
  }

  [[nodiscard]] int down(Offset place) const { return runs_[place.i * width_ + place.j].i; }
  [[nodiscard]] int right(Offset place) const { return runs_[place.i * width_ + place.j].j; }

 private:
  int width_;
  std::vector<Offset> runs_;
};

struct Block {
  int worth = 0;
  Box box;
};

/// The box, clear of `taken`, in which the cells of `colour` most outnumber twice the others. Each
/// of its columns has one.
Block densest_block(const Grid& layer, Colour colour, const Grid& taken) {
  constexpr int kBarred = -kLongestSide * kLongestSide;
  Block best;
  for (int top = 0; top < layer.height; ++top) {
    std::array<int, kLongestSide> counts{};
    for (int height = 1; top + height <= layer.height; ++height) {
      Block run;
      bool has_colour = false;
      for (int j = 0; j < layer.width; ++j) {
        const Offset place{top + height - 1, j};
        const bool is_own = at(layer, place) == colour;
        has_colour |= is_own;
        counts[j] += at(taken, place) != kClear ? kBarred : is_own ? 1 : 0;
        if (run.worth <= 0) run = {0, {top, j, height, 0}};
        run.worth = counts[j] > 0 ? run.worth + 3 * counts[j] - 2 * height : 0;
        ++run.box.width;
        if (run.worth > best.worth && height > 1 && run.box.width > 1) best = run;
      }
      if (!has_colour) break;
    }
  }
  return best;
}

/// Without the rows from the first that lacks the colour, which parts two blocks.
Box above_gap(const Grid& layer, Colour colour, Box box) {
  for (int i = 1; i < box.height; ++i) {
    if (Census(part(layer, {box.top + i, box.left, 1, box.width})).counts[colour] == 0)
      box.height = i;
  }
  return box;
}

}  // namespace

Grid between_lines(const Grid& layer) {
  const Runs runs(layer);
  std::vector<Box> lines;
  for (int i = 0; i < layer.height; ++i) {
    if (runs.right({i, 0}) == layer.width) lines.push_back({i, 0, 1, layer.width});
  }
  for (int j = 0; j < layer.width; ++j) {
    if (runs.down({0, j}) == layer.height) lines.push_back({0, j, layer.height, 1});
  }
  Census census;
  for (const Box& line : lines) census.add(at(layer, line.corner()));
  Grid result = layer;
  for (const Box& line : lines) {
    if (at(layer, line.corner()) != census.commonest()) continue;
    for_each_place(line, [&](Offset place) { at(result, place) = kClear; });
  }
  return result;
}

Grid framed_parts(const Grid& layer) {
  const Runs runs(layer);
  Grid result = blank_like(layer);
  for_each_cell(layer, [&](Offset corner, Colour colour) {
    const int tallest = runs.down(corner);
    const int widest = runs.right(corner);
    // The top left corner of a thin outline is not within a solid block.
    if (tallest < 3 || widest < 3 ||
        (runs.right(corner + Offset{1, 0}) >= widest &&
         runs.down(corner + Offset{0, 1}) >= tallest)) {
      return;
    }
    Box best;
    for (int height = tallest; height >= 3; --height) {
      const int bottom = std::min(widest, runs.right(corner + Offset{height - 1, 0}));
      for (int width = bottom; width >= 3 && height * width > best.area(); --width) {
        if (runs.down(corner + Offset{0, width - 1}) < height) continue;
        best = {corner.i, corner.j, height, width};
      }
    }
    const bool is_hollow = runs.right(corner + Offset{1, 0}) < best.width;
    if (is_hollow && at(result, corner) != colour) copy_box(layer, best, result);
  });
  return result;
}

Grid largest_solid(const Grid& layer) {
  const Runs runs(layer);
  std::array<Box, kColours> largest{};
  for_each_cell(layer, [&](Offset corner, Colour colour) {
    int width = runs.right(corner);
    for (int height = 2; height <= runs.down(corner); ++height) {
      width = std::min(width, runs.right(corner + Offset{height - 1, 0}));
      if (width < 2) return;
      if (height * width > largest[colour].area())
        largest[colour] = {corner.i, corner.j, height, width};
    }
  });
  Grid result = blank_like(layer);
  for (const Box& box : largest) copy_box(layer, box, result);
  return result;
}

Grid dense_blocks(const Grid& layer) {
  constexpr int kMostBlocks = 12;
  constexpr int kLeastWorth = 6;
  const Census census(layer);
  Grid result = blank_like(layer);
  std::array<Block, kColours> blocks{};
  for (Colour colour = 0; colour < kColours; ++colour) {
    if (census.counts[colour] >= kLeastWorth) blocks[colour] = densest_block(layer, colour, result);
  }
  // A chance cluster in noise is worth much less than the best block.
  const int least = std::max(kLeastWorth, std::ranges::max(blocks, {}, &Block::worth).worth / 5);
  for (int found = 0; found < kMostBlocks;) {
    const auto colour =
        static_cast<Colour>(std::ranges::max_element(blocks, {}, &Block::worth) - blocks.begin());
    if (blocks[colour].worth < least) break;
    if (bounds(part(result, blocks[colour].box)).height == 0) {
      for_each_place(above_gap(layer, colour, blocks[colour].box),
                     [&](Offset place) { at(result, place) = colour; });
      ++found;
    }
    blocks[colour] = densest_block(layer, colour, result);
  }
  return result;
}

}  // namespace arcbatt::ops

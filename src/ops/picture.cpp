#include "ops/picture.hpp"

#include <numeric>

namespace arcbatt::ops {

Grid blank(int height, int width, Colour colour) {
  if (!is_allowed_shape(height, width)) throw std::length_error("a picture's shape");
  return {height, width, std::vector<Colour>(static_cast<std::size_t>(height * width), colour)};
}

Grid part(const Grid& grid, const Box& box) {
  if (!is_allowed_shape(box.height, box.width)) return {};
  Grid result = blank(box.height, box.width);
  const int left = std::max(box.left, 0);
  const int width = std::min(box.right() + 1, grid.width) - left;
  for (int i = std::max(box.top, 0); width > 0 && i <= std::min(box.bottom(), grid.height - 1);
       ++i) {
    std::copy_n(&grid.cells[i * grid.width + left], width,
                &at(result, Offset{i, left} - box.corner()));
  }
  return result;
}

void draw(Grid& grid, Offset corner, const Grid& layer) {
  for_each_cell(layer, [&](Offset place, Colour colour) { draw(grid, corner + place, colour); });
}

Box bounds(const Grid& layer) {
  Box box;
  for (int i = 0; i < layer.height; ++i) {
    int first = 0;
    int last = layer.width - 1;
    while (first <= last && at(layer, {i, first}) == kClear) ++first;
    if (first > last) continue;
    while (at(layer, {i, last}) == kClear) --last;
    box.include({i, first});
    box.include({i, last});
  }
  return box;
}

Census::Census(const Grid& layer) {
  // Eight like cells in a row are common, and are counted at once.
  const std::size_t size = layer.cells.size();
  std::size_t n = 0;
  for (std::uint64_t eight = 0; n + 8 <= size; n += 8) {
    std::memcpy(&eight, &layer.cells[n], sizeof eight);
    if (eight != std::rotl(eight, 8)) {
      for (std::size_t k = n; k < n + 8; ++k) add(layer.cells[k]);
    } else if (layer.cells[n] != kClear) {
      counts[layer.cells[n]] += 8;
    }
  }
  for (; n < size; ++n) add(layer.cells[n]);
}

Colour Census::commonest() const {
  const auto* const most = std::ranges::max_element(counts);
  return *most == 0 ? kClear : static_cast<Colour>(most - counts.begin());
}

Colour Census::rarest() const {
  Colour best = kClear;
  for (Colour colour = 0; colour < kColours; ++colour) {
    if (counts[colour] != 0 && (best == kClear || counts[colour] < counts[best])) best = colour;
  }
  return best;
}

int Census::colours() const { return kColours - static_cast<int>(std::ranges::count(counts, 0)); }

int Census::cells() const { return std::accumulate(counts.begin(), counts.end(), 0); }

Grid turned(const Grid& grid, int turn) {
  Grid result = grid;
  if (swaps_sides(turn & 7)) std::swap(result.height, result.width);
  Colour* next = result.cells.data();
  for_each_turned(grid, turn, [&](Colour cell) { *next++ = cell; });
  return result;
}

}  // namespace arcbatt::ops

#include "kernels/plain.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <limits>
#include <utility>

#include "kernels/components.hpp"

namespace arcbatt::kernels::plain {
namespace {

constexpr int kColors = kMaxColor - kMinColor + 1;

template <class ColorAt>
Grid make_grid(int height, int width, ColorAt color_at) {
  Grid grid{height, width, std::vector<std::int8_t>(static_cast<std::size_t>(height) * width)};
  std::int8_t* cell = grid.cells.data();
  for (int i = 0; i < height; ++i) {
    for (int j = 0; j < width; ++j) *cell++ = static_cast<std::int8_t>(color_at(i, j));
  }
  return grid;
}

Point center(const Points& points) {
  Point low = points[0];
  Point high = points[0];
  for (const Point& point : points) {
    low = {std::min(low.i, point.i), std::min(low.j, point.j)};
    high = {std::max(high.i, point.i), std::max(high.j, point.j)};
  }
  return {low.i + (high.i - low.i + 1) / 2, low.j + (high.j - low.j + 1) / 2};
}

bool share_a_column(const Points& a, const Points& b) {
  return std::find_first_of(a.begin(), a.end(), b.begin(), b.end(),
                            [](Point p, Point q) { return p.j == q.j; }) != a.end();
}

}  // namespace

Mask to_mask(const Points& points) {
  Mask mask{};
  for (const Point& point : points) mask.rows[point.i] |= 1U << point.j;
  return mask;
}

Board to_board(const Grid& grid) {
  Board board{{}, grid.height, grid.width};
  for (int i = 0; i < grid.height; ++i) {
    for (int j = 0; j < grid.width; ++j) {
      for (int p = 0; p < kPlanes; ++p) board.planes[p].rows[i] |= (grid.at(i, j) >> p & 1U) << j;
    }
  }
  return board;
}

int most_common_color(const Grid& grid) {
  std::array<int, kColors> counts{};
  for (const std::int8_t color : grid.cells) ++counts[color - kMinColor];
  return static_cast<int>(std::max_element(counts.begin(), counts.end()) - counts.begin()) +
         kMinColor;
}

int manhattan(const Points& a, const Points& b) {
  int least = std::numeric_limits<int>::max();
  for (const Point& p : a) {
    for (const Point& q : b) least = std::min(least, std::abs(p.i - q.i) + std::abs(p.j - q.j));
  }
  return least;
}

std::vector<Points> objects(const Grid& grid, int mode) {
  std::vector<std::uint8_t> open(grid.cells.size(), 1);
  if ((mode & kWithoutBackground) != 0) {
    const int background = most_common_color(grid);
    for (std::size_t k = 0; k < open.size(); ++k) open[k] = grid.cells[k] != background ? 1 : 0;
  }
  std::vector<Points> found;
  flood_components(
      grid.height, grid.width, (mode & kDiagonal) != 0 ? 8 : 4, std::move(open),
      [&](int a, int b) { return (mode & kUnivalued) == 0 || grid.cells[a] == grid.cells[b]; },
      [&](std::span<const Point> points) {
        found.emplace_back(points.begin(), points.end());
        return true;
      });
  return found;
}

std::vector<Points> fgpartition(const Grid& grid) {
  const int background = most_common_color(grid);
  std::vector<Points> parts;
  std::array<std::size_t, kColors> part_number{};  // From 1, in order of appearance.
  for (int i = 0; i < grid.height; ++i) {
    for (int j = 0; j < grid.width; ++j) {
      if (grid.at(i, j) == background) continue;
      std::size_t& number = part_number[grid.at(i, j) - kMinColor];
      if (number == 0) {
        parts.emplace_back();
        number = parts.size();
      }
      parts[number - 1].push_back({i, j});
    }
  }
  return parts;
}

Palette palette(const Grid& grid) {
  Palette colors = 0;
  for (const std::int8_t color : grid.cells) colors |= 1U << (color - kMinColor);
  return colors;
}

Points occurrences(const Grid& grid, const std::vector<Cell>& pattern) {
  Points found;
  for (int i = 0; i < grid.height; ++i) {
    for (int j = 0; j < grid.width; ++j) {
      const auto matches = [&](const Cell& cell) {
        const Point place{i + cell.place.i, j + cell.place.j};
        return grid.contains(place.i, place.j) && grid.at(place.i, place.j) == cell.color;
      };
      if (std::all_of(pattern.begin(), pattern.end(), matches)) found.push_back({i, j});
    }
  }
  return found;
}

Point gravitate(Points source, const Points& destination) {
  const Point from = center(source);
  const Point to = center(destination);
  const Point step = share_a_column(source, destination) ? Point{from.i < to.i ? 1 : -1, 0}
                                                         : Point{0, from.j < to.j ? 1 : -1};
  int steps = 0;
  for (; steps < 42 && manhattan(source, destination) != 1; ++steps) {
    for (Point& point : source) point = {point.i + step.i, point.j + step.j};
  }
  return {steps * step.i, steps * step.j};
}

Grid orient(const Grid& grid, Orientation how) {
  const int h = grid.height;
  const int w = grid.width;
  switch (how) {
    case Orientation::kHmirror:
      return make_grid(h, w, [&](int i, int j) { return grid.at(h - 1 - i, j); });
    case Orientation::kDmirror: return make_grid(w, h, [&](int i, int j) { return grid.at(j, i); });
    case Orientation::kVmirror:
      return make_grid(h, w, [&](int i, int j) { return grid.at(i, w - 1 - j); });
    case Orientation::kCmirror:
      return make_grid(w, h, [&](int i, int j) { return grid.at(h - 1 - j, w - 1 - i); });
    case Orientation::kRot90:
      return make_grid(w, h, [&](int i, int j) { return grid.at(h - 1 - j, i); });
    case Orientation::kRot180:
      return make_grid(h, w, [&](int i, int j) { return grid.at(h - 1 - i, w - 1 - j); });
    case Orientation::kRot270: break;
  }
  return make_grid(w, h, [&](int i, int j) { return grid.at(j, w - 1 - i); });
}

Grid shift(const Grid& grid, int di, int dj, int height, int width) {
  return make_grid(height, width, [&](int i, int j) {
    return grid.contains(i - di, j - dj) ? grid.at(i - di, j - dj) : 0;
  });
}

Comparison compare(const Grid& a, const Grid& b) {
  if (a.height != b.height || a.width != b.width) return {false, 0};
  int equal = 0;
  for (std::size_t k = 0; k < a.cells.size(); ++k) equal += a.cells[k] == b.cells[k] ? 1 : 0;
  return {true, equal};
}

}  // namespace arcbatt::kernels::plain

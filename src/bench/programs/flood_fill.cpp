#include "bench/programs/flood_fill.hpp"

#include <algorithm>
#include <cstring>

namespace arcbatt::peers {
namespace {

/// The smallest on ties. Counting one colour at a time runs on vectors, and mostly ends at 0.
std::int8_t commonest(const std::vector<std::int8_t>& cells) {
  std::int8_t best = 0;
  int most = 0;
  auto left = static_cast<int>(cells.size());
  for (std::int8_t colour = 0; left > most; ++colour) {
    std::uint16_t count = 0;
    for (const std::int8_t cell : cells) count += cell == colour ? 1 : 0;
    left -= count;
    if (count > most) best = colour;
    most = std::max<int>(most, count);
  }
  return best;
}

}  // namespace

void FloodFill::load(const arc::Grid& grid, int mode) {
  using Row [[gnu::vector_size(kernels::kSide)]] = std::int8_t;
  const bool has_ground = (mode & kernels::kWithoutBackground) != 0;
  const std::int8_t ground = has_ground ? commonest(grid.cells) : kClosed;
  const std::int8_t told_apart = (mode & kernels::kUnivalued) != 0 ? -1 : 0;
  std::array<std::int8_t, kernels::kSide*(kernels::kSide + 1)> padded;
  std::memcpy(padded.data(), grid.cells.data(), grid.cells.size());
  std::memset(&padded[grid.cells.size()], 0, kernels::kSide);
  std::memset(cells_.data(), kClosed, (grid.height + 2) * kStride);
  for (int i = 0; i < grid.height; ++i) {
    Row row;
    std::memcpy(&row, &padded[i * grid.width], sizeof(row));
    row = (row & told_apart) | (row == ground);
    std::memcpy(&cells_[(i + 1) * kStride + 1], &row, sizeof(row));
    cells_[(i + 1) * kStride + 1 + grid.width] = kClosed;
  }
}

template <bool kCorners>
void FloodFill::flood_cells(int start) {
  constexpr std::array kSteps = {1,           -1,          kStride,      -kStride,
                                 kStride + 1, kStride - 1, -kStride + 1, -kStride - 1};
  const std::int8_t colour = cells_[start];
  cells_[start] = kClosed;
  int end = run_count_;
  runs_[end++] = {static_cast<std::uint16_t>(start), 1};
  for (int next = run_count_; next < end; ++next) {
    const int from = runs_[next].first;
    for (int way = 0; way < (kCorners ? 8 : 4); ++way) {
      const int place = from + kSteps[way];
      const int joins = cells_[place] == colour ? 1 : 0;
      cells_[place] = static_cast<std::int8_t>(cells_[place] | -joins);
      runs_[end] = {static_cast<std::uint16_t>(place), 1};
      end += joins;
    }
  }
  run_count_ = end;
}

/// Returns the place after the run.
inline int FloodFill::take_run(int place) {
  const std::int8_t colour = cells_[place];
  int first = place;
  while (cells_[first - 1] == colour) cells_[--first] = kClosed;
  while (cells_[place] == colour) cells_[place++] = kClosed;
  runs_[run_count_++] = {static_cast<std::uint16_t>(first),
                         static_cast<std::uint16_t>(place - first)};
  return place;
}

template <bool kCorners>
void FloodFill::flood_runs(int start) {
  const std::int8_t colour = cells_[start];
  int next = run_count_;
  for (take_run(start); next < run_count_; ++next) {
    const Run run = runs_[next];
    for (const int step : {-kStride, kStride}) {
      const int end = run.first + step + run.length + (kCorners ? 1 : 0);
      for (int place = run.first + step - (kCorners ? 1 : 0); place < end;) {
        place = cells_[place] == colour ? take_run(place) : place + 1;
      }
    }
  }
}

template <bool kCorners, FloodFill::Method kMethod>
void FloodFill::scan(int height, int width) {
  for (int i = 1; i <= height; ++i) {
    for (int place = i * kStride + 1, end = place + width; place < end;) {
      // Eight closed cells are passed at once.
      std::uint64_t eight = 0;
      std::memcpy(&eight, &cells_[place], sizeof(eight));
      place += ~eight == 0 ? 8 : __builtin_ctzll(~eight) / 8;
      if (~eight == 0 || place >= end) continue;
      kMethod == Method::kCells ? flood_cells<kCorners>(place) : flood_runs<kCorners>(place);
      ends_[objects_++] = run_count_;
    }
  }
}

int FloodFill::extract(const arc::Grid& grid, int mode, Method method) {
  run_count_ = objects_ = 0;
  if ((mode & (kernels::kWithoutBackground | kernels::kUnivalued)) == 0) {
    for (int i = 1; i <= grid.height; ++i) {
      runs_[run_count_++] = {static_cast<std::uint16_t>(i * kStride + 1),
                             static_cast<std::uint16_t>(grid.width)};
    }
    ends_[objects_++] = run_count_;
    return objects_;
  }
  load(grid, mode);
  const bool corners = (mode & kernels::kDiagonal) != 0;
  const auto how = method == Method::kCells ? (corners ? &FloodFill::scan<true, Method::kCells>
                                                       : &FloodFill::scan<false, Method::kCells>)
                                            : (corners ? &FloodFill::scan<true, Method::kRuns>
                                                       : &FloodFill::scan<false, Method::kRuns>);
  (this->*how)(grid.height, grid.width);
  return objects_;
}

std::vector<kernels::Mask> FloodFill::masks() const {
  std::vector<kernels::Mask> masks(objects_, kernels::Mask{});
  for (int object = 0, n = 0; object < objects_; ++object) {
    for (; n < ends_[object]; ++n) {
      const std::uint64_t bits = (std::uint64_t{1} << runs_[n].length) - 1;
      masks[object].rows[runs_[n].first / kStride - 1] |= bits << (runs_[n].first % kStride - 1);
    }
  }
  return masks;
}

}  // namespace arcbatt::peers

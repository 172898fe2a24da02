#include "ops/objects.hpp"

#include <memory>
#include <utility>

#include "kernels/components.hpp"
#include "kernels/cpu_device.hpp"

namespace arcbatt::ops {
namespace {

int neighbours_in(Reading reading) {
  switch (reading) {
    case Reading::kSides:
    case Reading::kMixedSides: return 4;
    case Reading::kNearby: return 24;
    default: return 8;
  }
}

}  // namespace

Objects::Objects(const Grid& layer, Reading reading, Order order)
    : frame_{0, 0, layer.height, layer.width}, owners_(layer.cells.size(), kNone) {
  // Objects point into this, so it must never move.
  places_.reserve(layer.cells.size());
  if (reading == Reading::kByColour || reading >= Reading::kRows) {
    group(layer, reading);
  } else if (order == Order::kBreadthFirst || !find_on_board(layer, reading)) {
    flood(layer, reading);
  }
}

void Objects::add_object(std::size_t count) {
  const Offset* const first =
      list_.empty() ? places_.data() : std::to_address(list_.back().places.end());
  const auto number = static_cast<std::int16_t>(list_.size());
  Offset low = *first;
  Offset high = low;
  for (const Offset place : std::span(first, count)) {
    owners_[place.i * frame_.width + place.j] = number;
    low.j = std::min(low.j, place.j);
    high = {std::max(high.i, place.i), std::max(high.j, place.j)};
  }
  list_.push_back({{first, count}, {low.i, low.j, high.i - low.i + 1, high.j - low.j + 1}});
}

bool Objects::find_on_board(const Grid& layer, Reading reading) {
  static kernels::CpuDevice& device = kernels::cpu_device(kernels::best_isa());
  thread_local kernels::MaskLists found;
  kernels::Board board;
  if (!device.pack(layer.cells.data(), layer.height, layer.width, board)) return false;
  const std::uint32_t columns = ~0U >> (kernels::kSide - layer.width);
  kernels::Mask cells{};
  for (int i = 0; i < layer.height; ++i) {
    std::uint32_t clear = columns;
    for (const kernels::Mask& plane : board.planes) clear &= plane.rows[i];
    cells.rows[i] = columns ^ clear;
  }
  if (reading > Reading::kCorners) {
    board = {{cells}, layer.height, layer.width};
    // Cells are a gap apart just if their two by two blocks touch.
    for (int i = 0; reading == Reading::kNearby && i < layer.height; ++i) {
      const std::uint32_t row = cells.rows[i] | (i > 0 ? cells.rows[i - 1] : 0);
      board.planes[0].rows[i] = (row | row << 1) & columns;
    }
  }
  const int mode = kernels::kUnivalued | (neighbours_in(reading) > 4 ? kernels::kDiagonal : 0);
  device.objects(std::array{kernels::ObjectsItem{&board, mode}}, found);
  list_.reserve(found.masks.size());
  // To the kernel clear is a colour, whose objects have none of `cells`.
  int top = 0;
  for (const kernels::Mask& mask : found.masks) {
    while (mask.rows[top] == 0) ++top;
    const std::size_t first = places_.size();
    for (int i = top; i < layer.height && mask.rows[i] != 0; ++i) {
      for (std::uint32_t row = mask.rows[i] & cells.rows[i]; row != 0; row &= row - 1) {
        places_.push_back({i, std::countr_zero(row)});
      }
    }
    if (places_.size() > first) add_object(places_.size() - first);
  }
  return true;
}

void Objects::flood(const Grid& layer, Reading reading) {
  std::vector<std::uint8_t> open(layer.cells.size());
  std::ranges::transform(layer.cells, open.begin(), [](Colour cell) { return cell != kClear; });
  kernels::flood_components(
      layer.height, layer.width, neighbours_in(reading), std::move(open),
      [&](int a, int b) { return reading > Reading::kCorners || layer.cells[a] == layer.cells[b]; },
      [&](std::span<const kernels::Point> points) {
        for (const auto [i, j] : points) places_.push_back({i, j});
        add_object(points.size());
        return true;
      });
}

void Objects::group(const Grid& layer, Reading reading) {
  if (reading == Reading::kCells || reading == Reading::kWhole) {
    for_each_cell(layer, [&](Offset place, Colour) { places_.push_back(place); });
    const std::size_t count = reading == Reading::kCells ? 1 : places_.size();
    for (std::size_t n = 0; n < places_.size(); n += count) add_object(count);
    return;
  }
  const auto key_of = [=](Offset place, int colour) {
    return reading == Reading::kByColour ? colour : reading == Reading::kRows ? place.i : place.j;
  };
  // For each key its count of cells, and then where its next cell goes.
  std::vector<int> next(std::max({kColours, layer.height, layer.width}));
  std::vector<int> keys;
  for_each_cell(layer, [&](Offset place, Colour colour) {
    if (next[key_of(place, colour)]++ == 0) keys.push_back(key_of(place, colour));
  });
  int total = 0;
  for (const int key : keys) total += std::exchange(next[key], total);
  places_.resize(total);
  for_each_cell(
      layer, [&](Offset place, Colour colour) { places_[next[key_of(place, colour)]++] = place; });
  int first = 0;
  for (const int key : keys) add_object(next[key] - std::exchange(first, next[key]));
}

Grid cut_out(const Grid& layer, const Object& object) {
  Grid result = blank(object.box.height, object.box.width);
  for (const Offset place : object.places)
    at(result, place - object.box.corner()) = at(layer, place);
  return result;
}

Census census_of(const Grid& layer, const Object& object) {
  Census census;
  for (const Offset place : object.places) census.add(at(layer, place));
  return census;
}

}  // namespace arcbatt::ops

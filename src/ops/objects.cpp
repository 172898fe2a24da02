#include "ops/objects.hpp"

#include <numeric>
#include <utility>

namespace arcbatt::ops {
namespace {

/// The steps of `kSteps`, and then the rest of the five by five square.
constexpr std::array<Offset, 24> kWideSteps = [] {
  std::array<Offset, 24> steps{};
  auto* next = std::copy(kSteps.begin(), kSteps.end(), steps.begin());
  for (int i = -2; i <= 2; ++i) {
    for (int j = -2; j <= 2; ++j) {
      if (i * i == 4 || j * j == 4) *next++ = {i, j};
    }
  }
  return steps;
}();

std::span<const Offset> steps_of(Reading reading) {
  if (reading == Reading::kNearby) return kWideSteps;
  if (reading == Reading::kCells) return {};
  const bool by_corners = reading == Reading::kCorners || reading == Reading::kMixedCorners;
  return std::span(kSteps).first(by_corners ? 8 : 4);
}

}  // namespace

Objects::Objects(const Grid& layer, Reading reading)
    : frame_{0, 0, layer.height, layer.width}, owners_(layer.cells.size(), kNone) {
  // Objects point into this, so it must never move.
  places_.reserve(layer.cells.size());
  const bool is_by_key =
      reading == Reading::kByColour || (reading >= Reading::kRows && reading <= Reading::kWhole);
  is_by_key ? group(layer, reading) : flood(layer, reading);
  for (Object& object : list_) {
    Offset low = object.places[0];
    Offset high = low;
    for (const Offset place : object.places) {
      low.j = std::min(low.j, place.j);
      high = {std::max(high.i, place.i), std::max(high.j, place.j)};
    }
    object.box = {low.i, low.j, high.i - low.i + 1, high.j - low.j + 1};
  }
}

void Objects::flood(const Grid& layer, Reading reading) {
  const std::span<const Offset> steps = steps_of(reading);
  const bool is_mixed = reading > Reading::kCorners;
  // The cells that no object has claimed, with a clear border so that no step needs a check.
  constexpr int kBorder = 2;
  const int stride = layer.width + kBorder;
  std::vector<Colour> padded(static_cast<std::size_t>((layer.height + 2 * kBorder + 1) * stride),
                             kClear);
  Colour* const unclaimed = &padded[kBorder * stride + kBorder];
  for_each_cell(layer, [&](Offset place, Colour colour) {
    unclaimed[place.i * stride + place.j] = is_mixed ? Colour{0} : colour;
  });
  for_each_cell(layer, [&](Offset start, Colour) {
    const Colour key = std::exchange(unclaimed[start.i * stride + start.j], kClear);
    if (key == kClear) return;
    const std::size_t first = places_.size();
    const auto number = static_cast<std::int16_t>(list_.size());
    places_.push_back(start);
    for (std::size_t next = first; next < places_.size(); ++next) {
      const Offset place = places_[next];
      owners_[place.i * layer.width + place.j] = number;
      Colour* const here = unclaimed + place.i * stride + place.j;
      for (const Offset step : steps) {
        Colour& there = here[step.i * stride + step.j];
        if (there != key) continue;
        there = kClear;
        places_.push_back(place + step);
      }
    }
    list_.push_back({std::span(places_).subspan(first), {}});
  });
}

void Objects::group(const Grid& layer, Reading reading) {
  std::vector<std::int16_t> by_key(std::max({kColours, layer.height, layer.width}), kNone);
  std::vector<int> starts;
  for_each_cell(layer, [&](Offset place, Colour colour) {
    std::int16_t& owner = by_key[reading == Reading::kByColour  ? colour
                                 : reading == Reading::kRows    ? place.i
                                 : reading == Reading::kColumns ? place.j
                                                                : 0];
    if (owner == kNone) {
      owner = static_cast<std::int16_t>(starts.size());
      starts.push_back(0);
    }
    owners_[place.i * layer.width + place.j] = owner;
    ++starts[owner];
  });
  places_.resize(std::accumulate(starts.begin(), starts.end(), 0));
  int next = 0;
  for (int& start : starts) {
    list_.push_back({std::span(places_).subspan(next, start), {}});
    next += std::exchange(start, next);
  }
  for_each_cell(layer, [&](Offset place, Colour) { places_[starts[owner(place)]++] = place; });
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

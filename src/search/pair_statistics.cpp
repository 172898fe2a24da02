#include "search/pair_statistics.hpp"

#include <algorithm>
#include <bit>

#include "base/hash.hpp"
#include "ops/layers.hpp"
#include "ops/objects.hpp"

namespace arcbatt::search {
namespace {

using learn::Features;
using learn::flag;
using learn::magnitude;
using learn::share;

/// What is measured of each picture alone.
struct Survey {
  explicit Survey(const arc::Grid& picture, ops::Colour ground)
      : grid(picture),
        census(picture),
        figure(ops::without(picture, ground)),
        objects(figure, ops::Reading::kCorners),
        cells(census.cells() - census.counts[ground]) {
    for (int c = 0; c < ops::kColours; ++c) palette |= census.counts[c] > 0 ? 1U << c : 0;
    shapes.reserve(objects.size());
    for (const ops::Object& object : objects) {
      // A sum, as the places come in any order.
      std::uint64_t shape = 0;
      for (const ops::Offset place : object.places)
        shape += mix(place.i - object.box.top, place.j - object.box.left);
      shapes.push_back(shape);
    }
    std::ranges::sort(shapes);
  }

  const arc::Grid& grid;
  ops::Census census;
  arc::Grid figure;
  ops::Objects objects;
  int cells;  ///< Of the figure.
  unsigned palette = 0;
  std::vector<std::uint64_t> shapes;
};

int signed_magnitude(int number) { return number < 0 ? -magnitude(-number) : magnitude(number); }

int full_lines_in(const arc::Grid& figure) {
  int lines = 0;
  const auto add = [&](ops::Offset start, ops::Offset step) {
    const ops::Colour colour = ops::at(figure, start);
    while (colour != ops::kClear && ops::peek(figure, start) == colour) start = start + step;
    lines += ops::contains(figure, start) ? 0 : 1;
  };
  for (int i = 0; i < figure.height; ++i) add({i, 0}, {0, 1});
  for (int j = 0; j < figure.width; ++j) add({0, j}, {1, 0});
  return lines;
}

bool is_part_of(const arc::Grid& small, const arc::Grid& large) {
  for (int top = 0; top + small.height <= large.height; ++top) {
    for (int left = 0; left + small.width <= large.width; ++left) {
      int i = 0;
      while (i < small.height &&
             std::equal(&small.cells[i * small.width], small.cells.data() + (i + 1) * small.width,
                        &large.cells[(top + i) * large.width + left])) {
        ++i;
      }
      if (i == small.height) return true;
    }
  }
  return false;
}

void add_picture(const Survey& survey, Features& features) {
  const arc::Grid& grid = survey.grid;
  const int count = survey.objects.size();
  int lone = 0, solid = 0, at_edge = 0, largest = 0, edges = 0;
  for (const ops::Object& object : survey.objects) {
    const ops::Box& box = object.box;
    lone += object.size() == 1 ? 1 : 0;
    solid += object.size() == box.area() ? 1 : 0;
    const bool is_at_edge = box.top == 0 || box.left == 0 || box.bottom() == grid.height - 1 ||
                            box.right() == grid.width - 1;
    at_edge += is_at_edge ? 1 : 0;
    largest = std::max(largest, object.size());
  }
  for (std::size_t n = 1; n < grid.cells.size(); ++n) edges += grid.cells[n] != grid.cells[n - 1];
  int kinds = 0;
  for (int n = 0; n < count; ++n) kinds += n == 0 || survey.shapes[n] != survey.shapes[n - 1];
  features.insert(
      features.end(),
      {magnitude(grid.cells.size()), 4 * survey.census.colours(),
       share(survey.cells, std::ssize(grid.cells)), share(edges, std::ssize(grid.cells)),
       magnitude(count), magnitude(kinds), share(lone, count), share(solid, count),
       share(at_edge, count), magnitude(largest), magnitude(full_lines_in(survey.figure)),
       magnitude(ops::Objects(survey.figure, ops::Reading::kMixedSides).size())});
}

void add_relations(const Survey& in, const Survey& out, Features& features) {
  const arc::Grid& a = in.grid;
  const arc::Grid& b = out.grid;
  const bool keeps_shape = ops::same_shape(a, b);
  const auto known = std::ranges::count_if(out.shapes, [&](std::uint64_t shape) {
    return std::ranges::binary_search(in.shapes, shape);
  });
  features.insert(
      features.end(),
      {flag(keeps_shape), flag(a.height == b.height || a.width == b.width),
       flag(!keeps_shape && b.height % a.height == 0 && b.width % a.width == 0),
       flag(!keeps_shape && a.height % b.height == 0 && a.width % b.width == 0),
       flag(b.cells.size() < a.cells.size()), flag(b.height == b.width), flag(is_part_of(b, a)),
       flag(is_part_of(a, b)), 8 * std::popcount(out.palette & ~in.palette),
       8 * std::popcount(in.palette & ~out.palette), flag(in.census.counts == out.census.counts),
       flag(in.census.commonest() == out.census.commonest()),
       signed_magnitude(out.cells - in.cells), magnitude(16 * out.cells / std::max(in.cells, 1)),
       signed_magnitude(out.objects.size() - in.objects.size()), share(known, out.objects.size()),
       flag(in.shapes == out.shapes)});
  for (const int turn : {ops::kHmirror, ops::kVmirror, ops::kDmirror, ops::kRot180})
    features.push_back(flag(b == ops::turned(b, turn)));
}

/// With another shape nothing counts as changed.
void add_changes(const Survey& in, const arc::Grid& output, ops::Colour ground,
                 Features& features) {
  arc::Grid changes = ops::blank_like(in.grid);
  for (std::size_t n = 0; ops::same_shape(in.grid, output) && n < output.cells.size(); ++n) {
    if (output.cells[n] != in.grid.cells[n]) changes.cells[n] = output.cells[n];
  }
  int cells = 0, drawn = 0, erased = 0, beside = 0, beside_like = 0, thin = 0, at_edge = 0;
  std::array<unsigned, ops::kColours> becomes{};
  ops::for_each_cell(changes, [&](ops::Offset place, ops::Colour colour) {
    ++cells;
    drawn += ops::at(in.grid, place) == ground;
    erased += colour == ground;
    becomes[ops::at(in.grid, place)] |= 1U << colour;
    bool touches = false, touches_like = false, leaves = false;
    int fellows = 0;
    for (const ops::Offset step : ops::kSteps) {
      const ops::Colour seen = ops::peek(in.figure, place + step);
      touches = touches || seen != ops::kClear;
      touches_like = touches_like || seen == colour;
      leaves = leaves || !ops::contains(changes, place + step);
      fellows += ops::peek(changes, place + step) != ops::kClear;
    }
    beside += touches, beside_like += touches_like, thin += fellows <= 2, at_edge += leaves;
  });
  int kinds = 0, forks = 0, kept = 0, whole = 0;
  for (const unsigned colours : becomes) {
    kinds += std::popcount(colours);
    forks += std::popcount(colours) > 1;
  }
  for (const ops::Object& object : in.objects) {
    const auto changed = std::ranges::count_if(
        object.places, [&](ops::Offset place) { return ops::at(changes, place) != ops::kClear; });
    kept += changed == 0;
    whole += changed == object.size();
  }
  const int count = in.objects.size();
  const ops::Objects patches(changes, ops::Reading::kMixedCorners);
  const auto solid = std::ranges::count_if(
      patches, [](const ops::Object& patch) { return patch.size() == patch.box.area(); });
  features.insert(features.end(),
                  {magnitude(cells), share(cells, std::ssize(changes.cells)), share(drawn, cells),
                   share(erased, cells), share(cells - drawn - erased, cells),
                   flag(drawn == erased), share(beside, cells), share(beside_like, cells),
                   share(thin, cells), share(at_edge, cells), magnitude(kinds), 8 * forks,
                   share(kept, count), share(whole, count), share(count - kept - whole, count),
                   magnitude(patches.size()), magnitude(8 * patches.size() / std::max(count, 1)),
                   magnitude(cells / std::max(patches.size(), 1)), share(solid, patches.size())});
}

}  // namespace

Features statistics_of(const arc::Grid& input, const arc::Grid& output) {
  const ops::Colour ground = ops::Census(input).commonest();
  const Survey in(input, ground);
  const Survey out(output, ground);
  Features features;
  features.reserve(64);
  add_picture(in, features);
  add_picture(out, features);
  add_relations(in, out, features);
  add_changes(in, output, ground, features);
  return features;
}

}  // namespace arcbatt::search

#include "ops/ornaments.hpp"

#include "ops/table.hpp"

namespace arcbatt::ops {
namespace {

Grid embellish(const Grid& layer, const Grid& motif, Turns turns, const Numbers& marks) {
  constexpr std::size_t kMostDabs = 1 << 17;
  const std::vector<Site> sites =
      sites_of(layer, Objects(layer, Reading::kMixedCorners), motif, turns);
  if (marks.width != 5 || sites.size() * marks.height > kMostDabs) return {};
  Grid result = blank_like(layer);
  for (int row = marks.height - 1; row >= 0; --row) {
    const auto v = [&](int column) -> int { return at(marks, {row, column}); };
    const Offset start{v(0), v(1)}, stride{v(2), v(3)};
    // A trail may start outside the grid, and enter it later.
    const int length = stride == Offset{} ? 1 : 2 * std::max(layer.height, layer.width);
    for (const Site& site : sites) {
      if (v(4) < 0 || v(4) >= kAnyColour + std::ssize(site.colours)) return {};
      const auto colour =
          static_cast<Colour>(v(4) < kAnyColour ? v(4) : site.colours[v(4) - kAnyColour]);
      for (int n = 0; n < length; ++n) draw(result, site.place(start + stride * n), colour);
    }
  }
  return result;
}

}  // namespace

std::vector<Site> sites_of(const Grid& layer, const Objects& figures, const Grid& motif,
                           Turns turns) {
  std::vector<Site> sites;
  const int size = Census(motif).cells();
  const auto try_box = [&](const Box& box) {
    for (int turn = 0; turn < kTurns; ++turn) {
      const Offset shape =
          swaps_sides(turn) ? Offset{box.width, box.height} : Offset{box.height, box.width};
      if (!includes(turns, turn) || shape != Offset{motif.height, motif.width}) continue;
      Site site{box.corner() + turned({}, turn, motif.height, motif.width),
                turned({1, 0}, turn, 1, 1),
                turned({0, 1}, turn, 1, 1),
                {},
                box.corner()};
      for_each_cell(motif, [&](Offset offset, Colour wanted) {
        const Colour found = at(layer, site.place(offset));
        if (found == wanted || (wanted == kAnyColour && found != kClear))
          site.colours.push_back(found);
      });
      if (std::ssize(site.colours) == size) sites.push_back(std::move(site));
    }
  };
  if (motif.cells.size() == 1 && size == 1) {
    for_each_cell(layer, [&](Offset place, Colour) { try_box({place.i, place.j, 1, 1}); });
  } else {
    for (const Object& figure : figures) {
      if (figure.size() == size) try_box(figure.box);
    }
  }
  return sites;
}

Family ornaments_family() {
  return {
      "Ornaments",
      {operation<embellish>(
          "embellish(layer, motif, turns, marks)", 40,
          "Marks drawn from each figure that is the motif, or from each such cell if the motif is "
          "one cell. "
          "A mark is a row (i, j, stride i, stride j, colour), placed from the motif's corner and "
          "repeated by the stride. The first lies on top.",
          "marks: marks drawn from each {motif:motif} in {layer}: {marks:marks}{turns:turns}")},
      {{"ANY_COLOUR", kAnyColour,
        "In a motif, any colour. In a mark, this plus n is the colour at the motif's nth cell."}}};
}

}  // namespace arcbatt::ops

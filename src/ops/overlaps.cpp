#include "ops/overlaps.hpp"

#include <bit>

namespace arcbatt::ops {

using Bits = std::uint64_t;

Overlaps::Overlaps(const Grid& layer) {
  const Colour ground = Census(layer).commonest();
  for (int turn = 0; turn < kTurns; ++turn) {
    const Grid grid = turned(layer, turn);
    Copy& copy = copies_[turn];
    copy = {std::vector<Row>(grid.height), grid.width, bounds(grid)};
    for_each_cell(grid, [&](Offset place, Colour colour) {
      Row& row = copy.rows[place.i];
      row.known |= Bits{1} << place.j;
      row.ink |= static_cast<Bits>(colour != ground) << place.j;
      for (int n = 0; n < 4; ++n) row.planes[n] |= static_cast<Bits>(colour >> n & 1) << place.j;
    });
  }
}

template <class Visit>
bool Overlaps::each_row(Overlay overlay, const Box& box, Visit visit) const {
  const Copy& own = copies_[kNoTurn];
  const Copy& copy = copies_[overlay.turn];
  const int left = std::max({box.left, 0, overlay.corner.j});
  const int end = std::min({box.left + box.width, own.width, overlay.corner.j + copy.width});
  if (left >= end) return true;
  // What a rotation carries round falls outside these columns.
  const Bits columns = ~Bits{0} >> (kWidest - (end - left)) << left;
  const auto moved = [&](Bits bits) { return std::rotl(bits, overlay.corner.j); };
  const int last = std::min({box.bottom(), static_cast<int>(own.rows.size()) - 1,
                             overlay.corner.i + copy.cells.bottom()});
  for (int i = std::max({box.top, 0, overlay.corner.i + copy.cells.top}); i <= last; ++i) {
    const Row& row = own.rows[i];
    const Row& other = copy.rows[i - overlay.corner.i];
    Bits differing = 0;
    for (int n = 0; n < 4; ++n) differing |= row.planes[n] ^ moved(other.planes[n]);
    if (!visit(row, moved(other.known) & columns, differing)) return false;
  }
  return true;
}

Box Overlaps::corners(int turn, const Box& box) const {
  const Box& cells = copies_[turn].cells;
  return {box.top - cells.bottom(), box.left - cells.right(), box.height + cells.height - 1,
          box.width + cells.width - 1};
}

Agreement Overlaps::compare(Overlay overlay, const Box& box, int most_clashes) const {
  Agreement accord;
  each_row(overlay, box, [&](const Row& row, Bits covered, Bits differing) {
    const Bits shared = row.known & covered;
    accord.clashes += std::popcount(shared & differing);
    accord.matches += std::popcount(shared & ~differing);
    accord.ink_matches += std::popcount(shared & ~differing & row.ink);
    return accord.clashes <= most_clashes;
  });
  return accord;
}

bool Overlaps::holds(Overlay overlay, const Box& box) const {
  return each_row(overlay, box, [](const Row& row, Bits covered, Bits differing) {
    return (row.known & covered & differing) == 0;
  });
}

bool Overlaps::fills(Overlay overlay, const Box& box) const {
  return !each_row(overlay, box, [](const Row& row, Bits covered, Bits /*differing*/) {
    return (~row.known & covered) == 0;
  });
}

Offset Overlaps::origin(Overlay overlay, Offset place) const {
  const Copy& copy = copies_[overlay.turn];
  return turned(place - overlay.corner, inverse_turn(overlay.turn),
                static_cast<int>(copy.rows.size()), copy.width);
}

}  // namespace arcbatt::ops

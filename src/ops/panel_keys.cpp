// Telling panels apart.

#include "ops/panel_keys.hpp"

#include <numeric>

#include "ops/layers.hpp"
#include "ops/objects.hpp"
#include "ops/recipes.hpp"
#include "ops/table.hpp"

namespace arcbatt::ops {
namespace {

constexpr int kLargestKey = 127;
/// Panels are compared in pairs, and with no more than this a key can number them.
constexpr int kMostPanels = kLargestKey + 1;

int checksum(const Grid& panel, Colour ground) {
  int sum = 0;
  for (const Colour cell : panel.cells) sum = (sum * 3 + int{cell != ground}) % kLargestKey;
  return sum;
}

int mirrors_of(const Grid& panel) {
  int mirrors = 0;
  for (int turn = 0; turn < kRot90; ++turn) mirrors |= int{turned(panel, turn) == panel} << turn;
  return mirrors;
}

int station_of(int position, int side) {
  const int third = third_of(position, side);
  return third != 1 || 2 * position + 1 == side ? third : 3;
}
int half_of(int position, int side) {
  return 2 * position + 1 < side ? 0 : 2 * position + 1 == side ? 1 : 2;
}

template <class Test>
int count_panels(const Panels& panels, Test test) {
  int count = 0;
  for (int other = 0; other < panels.size(); ++other) count += test(other) ? 1 : 0;
  return count;
}

bool have_one_shape(const Panels& panels, int a, int b) {
  return same_shape(panels.grids[a], panels.grids[b]) &&
         std::ranges::equal(panels.grids[a].cells, panels.grids[b].cells, [&](Colour x, Colour y) {
           return (x == panels.grounds[a]) == (y == panels.grounds[b]);
         });
}

int key_from_place(const Panels& panels, int n, PanelKey key) {
  const Lattice& lattice = panels.lattice;
  const Offset place = lattice.place(n);
  const auto ink_within = [&](int reach) {
    const int count = count_panels(panels, [&](int other) {
      const Offset step = lattice.place(other) - place;
      return step.i * step.j == 0 && std::abs(step.i + step.j) <= reach && panels.ink(other) > 0;
    });
    return panels.ink(n) > 0 ? 3 : std::min(count, 2);
  };
  switch (key) {
    case PanelKey::kPlace: return n;
    case PanelKey::kRow: return place.i;
    case PanelKey::kColumn: return place.j;
    case PanelKey::kEdges:
      return third_of(place.i, lattice.height()) * 3 + third_of(place.j, lattice.width());
    case PanelKey::kThirds:
      return half_of(place.i, lattice.height()) * 3 + half_of(place.j, lattice.width());
    case PanelKey::kStations:
      return station_of(place.i, lattice.height()) * 4 + station_of(place.j, lattice.width());
    case PanelKey::kChequer: return (place.i + place.j) % 2;
    case PanelKey::kInkInLine: return ink_within(kLongestSide);
    case PanelKey::kInkBeside: return ink_within(1);
    default: return 0;
  }
}

int key_of(const Panels& panels, int n, PanelKey key) {
  const Grid& panel = panels.grids[n];
  const Census& census = panels.censuses[n];
  switch (key) {
    case PanelKey::kHasInk: return int{panels.ink(n) > 0};
    case PanelKey::kInk: return panels.ink(n);
    case PanelKey::kColourCount: return census.colours();
    case PanelKey::kMainInk: return main_ink(census, panels.grounds[n]);
    case PanelKey::kCommonest: return census.commonest();
    case PanelKey::kRarest: return census.rarest();
    case PanelKey::kTwins: return static_cast<int>(std::ranges::count(panels.grids, panel));
    case PanelKey::kShapeTwins:
      return count_panels(panels, [&](int other) { return have_one_shape(panels, n, other); });
    case PanelKey::kShape: return checksum(panel, panels.grounds[n]);
    case PanelKey::kSymmetry: return mirrors_of(panel);
    case PanelKey::kIsSymmetric: return int{mirrors_of(panel) != 0};
    case PanelKey::kObjects:
      return Objects(without(panel, panels.grounds[n]), Reading::kSides).size();
    case PanelKey::kGround: return census.counts[panels.grounds[n]];
    case PanelKey::kArea: return panel.height * panel.width;
    default: return key_from_place(panels, n, key);
  }
}

Grid panel_keys(const Grid& sheet, PanelKey key, Colour ground) {
  return keys_of(Panels(sheet, ground), key);
}

int standing_of(const Numbers& keys, Offset own, Placing standing) {
  const int key = at(keys, own);
  int higher = 0, lower = 0, equal = 0;
  for_each_place(keys, [&](Offset place) {
    const int other = at(keys, place);
    if (standing == Placing::kHighestInRow && place.i != own.i) return;
    if (standing == Placing::kHighestInColumn && place.j != own.j) return;
    if (standing == Placing::kLowestAboveZero && other <= 0) return;
    ++(other > key ? higher : other < key ? lower : equal);
  });
  switch (standing) {
    case Placing::kLowest:
    case Placing::kLowestAboveZero: return int{lower == 0 && equal > 0};
    case Placing::kUnique: return int{equal == 1};
    case Placing::kRank: return higher;
    case Placing::kRankFromLowest: return lower;
    default: return int{higher == 0};
  }
}

Grid pick_panel(const Grid& sheet, const Numbers& keys) {
  const Lattice lattice = lattice_of(sheet);
  if (lattice.size() == 0 || lattice.size() != std::ssize(keys.cells)) return {};
  const auto highest = std::ranges::max_element(keys.cells);
  return part(sheet, lattice.box(static_cast<int>(highest - keys.cells.begin())));
}

Grid sort_panels(const Grid& sheet, const Numbers& keys) {
  const Lattice lattice = lattice_of(sheet);
  if (!lattice.is_even() || lattice.size() != std::ssize(keys.cells)) return {};
  std::vector<int> order(lattice.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](int panel) { return keys.cells[panel]; });
  Grid result = blank_like(sheet);
  for (int n = 0; n < lattice.size(); ++n) {
    draw(result, lattice.box(n).corner(), part(sheet, lattice.box(order[n])));
  }
  return result;
}

Grid keep_panels(const Grid& sheet, const Numbers& keys) {
  const Lattice lattice = lattice_of(sheet);
  if (lattice.size() == 0 || lattice.size() != std::ssize(keys.cells)) return {};
  const Colour highest = std::ranges::max(keys.cells);
  Grid result = blank_like(sheet);
  for (int n = 0; n < lattice.size(); ++n) {
    if (keys.cells[n] == highest)
      draw(result, lattice.box(n).corner(), part(sheet, lattice.box(n)));
  }
  return result;
}

}  // namespace

Panels::Panels(const Grid& sheet, Colour ground) : lattice(lattice_of(sheet)), census(sheet) {
  grids = panels_of(sheet, lattice);
  if (ground == kClear) ground = std::max<Colour>(census.commonest(), 0);
  for (const Grid& grid : grids) {
    censuses.emplace_back(grid);
    grounds.push_back(ground == kOwnGround ? std::max<Colour>(censuses.back().commonest(), 0)
                                           : ground);
  }
}

int Panels::ink(int panel) const {
  return censuses[panel].cells() - censuses[panel].counts[grounds[panel]];
}

Numbers keys_of(const Panels& panels, PanelKey key) {
  if (panels.size() == 0 || panels.size() > kMostPanels) return {};
  std::vector<int> values(panels.size());
  for (int n = 0; n < panels.size(); ++n) values[n] = key_of(panels, n, key);
  // Large counts keep their order, though not their size.
  const bool overflows = std::ranges::max(values) > kLargestKey;
  Numbers keys{blank(panels.lattice.height(), panels.lattice.width())};
  std::ranges::transform(values, keys.cells.begin(), [&](int value) {
    const auto is_lower = [&](int other) { return other < value; };
    return static_cast<Colour>(overflows ? std::ranges::count_if(values, is_lower) : value);
  });
  return keys;
}

Numbers standings(const Numbers& keys, Placing standing) {
  if (std::ssize(keys.cells) > kMostPanels) return {};
  Numbers result = keys;
  for_each_place(keys, [&](Offset place) {
    at(result, place) = static_cast<Colour>(standing_of(keys, place, standing));
  });
  return result;
}

Family panel_keys_family() {
  const auto name = [](std::string_view text, auto value, std::string_view help) {
    return Constant{text, static_cast<int>(value), help};
  };
  return {
      "Telling panels apart",
      {
          operation<panel_keys>("panel_keys(sheet, key, ground)", 20,
                                "A number for each of at most 128 panels. Ink is every colour but "
                                "the ground, and a CLEAR ground is the sheet's commonest colour.",
                                "keys: a key for each panel of {sheet}: {key:PANEL_ANY}, where ink "
                                "is any colour but {ground:ground}"),
          operation<standings>(
              "standings(keys, standing)", 50, "How each key stands among the others.",
              "ranks: a new key for each panel, from {keys}: {standing:STANDS_HIGHEST}"),
          operation<pick_panel>("pick_panel(sheet, keys)", 3,
                                "The first panel with the highest key.",
                                "panel: the first panel of {sheet} that is highest in {keys}"),
          operation<keep_panels>("keep_panels(sheet, keys)", 4,
                                 "The sheet with only the panels that have the highest key.",
                                 "kept: {sheet}, with only the panels that are highest in {keys}"),
          operation<sort_panels>(
              "sort_panels(sheet, keys)", 5, "The panels in order of their keys, the lowest first.",
              "in_order: the panels of {sheet}, sorted by {keys}, the lowest first"),
      },
      {
          name("OWN_GROUND", kOwnGround, "As a ground: each panel's commonest colour."),
          name("PANEL_ANY", PanelKey::kNone, "Keys: 0 for all."),
          name("PANEL_HAS_INK", PanelKey::kHasInk, "1 if it has ink."),
          name("PANEL_INK", PanelKey::kInk, "How many cells of ink it has."),
          name("PANEL_COLOURS", PanelKey::kColourCount, "How many colours it has."),
          name("PANEL_MAIN_INK", PanelKey::kMainInk, "Its commonest ink."),
          name("PANEL_COMMONEST", PanelKey::kCommonest, "Its commonest colour."),
          name("PANEL_RAREST", PanelKey::kRarest, "Its rarest colour."),
          name("PANEL_TWINS", PanelKey::kTwins, "How many panels equal it."),
          name("PANEL_SHAPE_TWINS", PanelKey::kShapeTwins,
               "How many panels have ink just where it has."),
          name("PANEL_SHAPE", PanelKey::kShape, "A code for where it has ink."),
          name("PANEL_MIRRORS", PanelKey::kSymmetry, "A bit for each mirror that it equals."),
          name("PANEL_IS_SYMMETRIC", PanelKey::kIsSymmetric,
               "1 if it equals one of its mirror images."),
          name("PANEL_OBJECTS", PanelKey::kObjects, "How many objects its ink makes."),
          name("PANEL_AREA", PanelKey::kArea, "Its area."),
          name("PANEL_PLACE", PanelKey::kPlace, "Its position in reading order."),
          name("PANEL_ROW", PanelKey::kRow, "Its row."),
          name("PANEL_COLUMN", PanelKey::kColumn, "Its column."),
          name("PANEL_EDGES", PanelKey::kEdges,
               "Whether it is first, between or last in its row and its column, as 0 to 8 in "
               "reading order."),
          name("PANEL_HALVES", PanelKey::kThirds,
               "Whether it lies before, on or after each middle, as 0 to 8 in reading order."),
          name("PANEL_CHEQUER", PanelKey::kChequer, "0 and 1, as on a chessboard."),
          name("PANEL_INK_IN_LINE", PanelKey::kInkInLine,
               "3 if it has ink, or else how many in its row and column have, up to 2."),
          name("PANEL_INK_BESIDE", PanelKey::kInkBeside,
               "3 if it has ink, or else how many next to it have, up to 2."),
          name("PANEL_STATIONS", PanelKey::kStations,
               "First, middle, last or other, from 0: 4 times its row's, plus its column's."),
          name("PANEL_GROUND", PanelKey::kGround, "How many cells of the ground it has."),
          name("STANDS_HIGHEST", Placing::kHighest, "1 for the highest key."),
          name("STANDS_LOWEST", Placing::kLowest, "1 for the lowest key."),
          name("STANDS_LOWEST_POSITIVE", Placing::kLowestAboveZero,
               "1 for the lowest key above 0."),
          name("STANDS_ALONE", Placing::kUnique, "1 for a key that no other equals."),
          name("STANDS_HIGHEST_IN_ROW", Placing::kHighestInRow,
               "1 for the highest key in its row."),
          name("STANDS_HIGHEST_IN_COLUMN", Placing::kHighestInColumn,
               "1 for the highest key in its column."),
          name("COUNT_HIGHER", Placing::kRank, "How many keys are higher."),
          name("COUNT_LOWER", Placing::kRankFromLowest, "How many keys are lower."),
      }};
}

}  // namespace arcbatt::ops

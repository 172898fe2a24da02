#pragma once

// New pictures put together from a layer's objects. The help for each is in `assembly_family`.

#include <array>
#include <cstdint>
#include <vector>

#include "ops/features.hpp"

namespace arcbatt::ops {

/// An object, cut out of its layer.
struct Piece {
  Grid cells;
  Box box;
};
/// In the order in which they are to be placed.
using Pieces = std::vector<const Piece*>;

/// More objects than this are not assembled.
constexpr int kMostPieces = 128;

enum class Layout : std::uint8_t {
  kRow,
  kColumn,
  kAsTheyLie,
  kTable,
  kCompass,
  kPile,
  kMarksOnTop,
  kLinked,
  kAbutting,
  kJigsaw,
  kTurnedJigsaw,
  kPlugged,
  kTurnedPlugged,
  kEnd,
};
inline constexpr std::array<Word, static_cast<int>(Layout::kEnd)> kLayoutWords = {{
    {"IN_A_ROW", 3, "Layouts: side by side."},
    {"IN_A_COLUMN", 3, "One below another."},
    {"AS_THEY_LIE", 3, "In a row or a column, whichever way they are spread."},
    {"IN_A_TABLE", 3, "In the rows and columns that they roughly form."},
    {"BY_COMPASS", 5, "With each at the side or corner to which its marks, or its cells, lean."},
    {"IN_A_PILE", 3, "In a pile, each over those before it."},
    {"MARKS_ON_TOP", 5, "In a pile, in which an object's commonest colour hides no marks."},
    {"LINKED", 5,
     "Over the largest and those already placed, so that cells of a shared colour coincide."},
    {"ABUTTING", 7,
     "Next to the largest and those already placed, so that cells of a shared colour touch."},
    {"AS_JIGSAW", 4, "As a jigsaw, into the squarest rectangle that they fill."},
    {"AS_TURNED_JIGSAW", 7,
     "As a jigsaw, into the squarest rectangle that they fill, turned or mirrored as needed."},
    {"PLUGGED", 4, "As the largest whose gaps some smaller ones fill, with those in place."},
    {"PLUGGED_TURNED", 7,
     "As the largest whose gaps some smaller ones fill, with those in place, turned or mirrored as "
     "needed."},
}};

/// Where a smaller box lies in a larger.
enum class Anchor : std::uint8_t { kTopLeft, kBottomRight, kCentre, kTopRight, kBottomLeft, kEnd };
inline constexpr std::array<Word, static_cast<int>(Anchor::kEnd)> kAnchorWords = {{
    {"AT_TOP_LEFT", 0, "Anchors: aligned at the top left."},
    {"AT_BOTTOM_RIGHT", 2, "Aligned at the bottom right."},
    {"AT_CENTRE", 1, "Aligned at the centre."},
    {"AT_TOP_RIGHT", 2, "Aligned at the top right."},
    {"AT_BOTTOM_LEFT", 2, "Aligned at the bottom left."},
}};
/// The corner of the smaller box, when the larger has `slack` more rows and columns.
constexpr Offset anchored(Offset slack, Anchor anchor) {
  if (anchor == Anchor::kCentre) return {slack.i / 2, slack.j / 2};
  return {anchor == Anchor::kBottomLeft || anchor == Anchor::kBottomRight ? slack.i : 0,
          anchor == Anchor::kTopRight || anchor == Anchor::kBottomRight ? slack.j : 0};
}
inline Offset shape_of(const Grid& grid) { return {grid.height, grid.width}; }

/// How `assemble` lays pieces out.
struct Plan {
  Layout layout = Layout::kRow;
  Anchor anchor = Anchor::kTopLeft;
  int gap = 0;
};
Grid assemble(const Pieces& pieces, const Plan& plan);

/// The layouts in which shapes and colours decide the places. The largest piece comes first.
Grid link_pieces(const Pieces& pieces, bool is_abutting);
Grid solve_jigsaw(const Pieces& pieces, bool may_turn);
Grid plug_gaps(const Pieces& pieces, bool may_turn);

/// The positions of `scores`, stably sorted.
std::vector<int> order_by(const std::vector<int>& scores, bool is_falling);
/// The object's box, in its commonest colour.
Grid solid_box(const Grid& layer, const Object& object);
/// A bar chart of how many objects have each colour.
Grid count_colours(const Grid& layer, Reading reading, const std::vector<int>& colours);
/// A column for each colour, standing on the last row.
Grid bar_chart(const std::vector<int>& colours, const std::vector<int>& heights);

}  // namespace arcbatt::ops

// Parts of the bounding boxes of objects.

#include <cstdlib>

#include "ops/objects.hpp"
#include "ops/table.hpp"

namespace arcbatt::ops {
namespace {

/// A place in a box, by its distances from the four sides.
struct Margins {
  int top;
  int bottom;
  int left;
  int right;

  [[nodiscard]] int rows() const { return std::min(top, bottom); }
  [[nodiscard]] int columns() const { return std::min(left, right); }
  [[nodiscard]] int ring() const { return std::min(rows(), columns()); }
  [[nodiscard]] bool is_middle_row() const { return std::abs(top - bottom) <= 1; }
  [[nodiscard]] bool is_middle_column() const { return std::abs(left - right) <= 1; }
  [[nodiscard]] bool is_on_cross() const { return is_middle_row() || is_middle_column(); }
};

bool is_in(Zone zone, Margins m) {
  // clang-format off
  switch (zone) {
    case Zone::kOutline: return m.ring() == 0;
    case Zone::kInside: return m.ring() > 0;
    case Zone::kCorners: return m.rows() == 0 && m.columns() == 0;
    case Zone::kCentre: return m.is_middle_row() && m.is_middle_column();
    case Zone::kCross: return m.is_on_cross();
    case Zone::kDiagonals: return m.rows() == m.columns();
    case Zone::kSideMiddles: return m.ring() == 0 && m.is_on_cross();
    case Zone::kMiddleRow: return m.is_middle_row();
    case Zone::kMiddleColumn: return m.is_middle_column();
    case Zone::kTopRow: return m.top == 0;
    case Zone::kBottomRow: return m.bottom == 0;
    case Zone::kLeftColumn: return m.left == 0;
    case Zone::kRightColumn: return m.right == 0;
    case Zone::kTopHalf: return m.top < m.bottom;
    case Zone::kBottomHalf: return m.top > m.bottom;
    case Zone::kLeftHalf: return m.left < m.right;
    case Zone::kRightHalf: return m.left > m.right;
    case Zone::kEvenRows: return m.top % 2 == 0;
    case Zone::kEvenColumns: return m.left % 2 == 0;
    case Zone::kRowsFromBottom: return m.bottom % 2 == 0;
    case Zone::kColumnsFromRight: return m.right % 2 == 0;
    case Zone::kChequers: return (m.top + m.left) % 2 == 0;
    case Zone::kEvenRings: return m.ring() % 2 == 0;
    case Zone::kThirdRows: return m.top % 3 == 0;
    case Zone::kThirdColumns: return m.left % 3 == 0;
    default: return true;
  }
  // clang-format on
}

Grid zones(const Grid& layer, Reading reading, Zone zone, int margin) {
  const Objects objects(layer, reading);
  std::vector<const Object*> order;
  for (const Object& object : objects) order.push_back(&object);
  std::ranges::sort(order, [](const Object* a, const Object* b) {
    return std::pair(-a->box.area(), a->places[0]) < std::pair(-b->box.area(), b->places[0]);
  });
  Grid result = blank_like(layer);
  for (const Object* const object : order) {
    const Colour colour = census_of(layer, *object).commonest();
    const Box box{object->box.top - margin, object->box.left - margin,
                  object->box.height + 2 * margin, object->box.width + 2 * margin};
    for (int i = std::max(box.top, 0); i <= std::min(box.bottom(), layer.height - 1); ++i) {
      for (int j = std::max(box.left, 0); j <= std::min(box.right(), layer.width - 1); ++j) {
        if (is_in(zone, {i - box.top, box.bottom() - i, j - box.left, box.right() - j})) {
          at(result, {i, j}) = colour;
        }
      }
    }
  }
  return result;
}

}  // namespace

Family zones_family() {
  Family family{"Zones",
                {operation<zones>(
                    "zones(layer, reading, zone, margin)", 5,
                    "A part of each object's bounding box, grown by the margin, in "
                    "the object's commonest colour. Smaller boxes lie on top.",
                    "boxes: for each {reading} of {layer}, in its commonest colour: "
                    "{zone:WHOLE_BOX}{margin|0=|, where the box is first grown by # on every side}",
                    {{4, "pm", "zones(I, $reading, WHOLE_BOX, 0)"},
                     {5, "pm", "zones(I, $reading, $zone, 0)"},
                     {6, "pm", "zones(I, $reading, $ring, 1)"},
                     {9, "pm", "zones(I, $reading, $ring, 2)"},
                     {4, "f", "zones(I, AS_WHOLE, $zone, 0)"}})}};
  // In the order of `Zone`.
  for (const auto& [name, help] : std::initializer_list<std::array<std::string_view, 2>>{
           {"WHOLE_BOX", "Zones: its whole bounding box."},
           {"OUTLINE", "The outline of its bounding box."},
           {"INNER_BOX", "Its bounding box without the outline."},
           {"BOX_CORNERS", "The four corners of its bounding box."},
           {"BOX_CENTRE", "The middle one, two or four cells of its bounding box."},
           {"BOX_CROSS", "The middle rows and columns of its bounding box."},
           {"BOX_DIAGONALS", "The diagonals from the corners of its bounding box."},
           {"SIDE_MIDDLES", "The middles of the sides of its bounding box."},
           {"MIDDLE_ROW", "The middle one or two rows of its bounding box."},
           {"MIDDLE_COLUMN", "The middle one or two columns of its bounding box."},
           {"TOP_ROW", "The first row of its bounding box."},
           {"BOTTOM_ROW", "The last row of its bounding box."},
           {"LEFT_COLUMN", "The first column of its bounding box."},
           {"RIGHT_COLUMN", "The last column of its bounding box."},
           {"TOP_HALF", "The top half of its bounding box."},
           {"BOTTOM_HALF", "The bottom half of its bounding box."},
           {"LEFT_HALF", "The left half of its bounding box."},
           {"RIGHT_HALF", "The right half of its bounding box."},
           {"EVEN_ROWS", "Every other row of its bounding box, from the first."},
           {"EVEN_COLUMNS", "Every other column of its bounding box, from the first."},
           {"EVEN_ROWS_UP", "Every other row of its bounding box, from the last."},
           {"EVEN_COLUMNS_LEFT", "Every other column of its bounding box, from the last."},
           {"CHEQUERS",
            "Every other cell of its bounding box, as on a chessboard, from the upper left."},
           {"EVEN_RINGS", "Every other ring of its bounding box, from the outline."},
           {"THIRD_ROWS", "Every third row of its bounding box, from the first."},
           {"THIRD_COLUMNS", "Every third column of its bounding box, from the first."}}) {
    family.constants.push_back({name, static_cast<int>(family.constants.size()), help});
  }
  return family;
}

}  // namespace arcbatt::ops

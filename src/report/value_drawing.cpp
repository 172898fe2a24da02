#include "report/value_drawing.hpp"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>

#include "base/text.hpp"
#include "lang/interpreter.hpp"
#include "lang/printer.hpp"

namespace arcbatt::report {
namespace {

using lang::Value;

/// A value can share its parts so often that a walk over it would never end.
constexpr std::uint64_t kHeaviest = 1 << 20;
constexpr std::size_t kLongestSummary = 160;
/// Of a container's grids or patches, this many are drawn one by one.
constexpr std::size_t kMostItems = 24;
constexpr std::int64_t kLongestSide = 128;

struct Dot {
  std::int64_t i = 0;
  std::int64_t j = 0;
  std::int8_t colour = kPlace;
};
using Dots = std::vector<Dot>;

bool holds_integers(Value value, std::size_t count) {
  if (!value.is_tuple() || value.size() != count) return false;
  for (const Value item : value) {
    if (!item.is_integer() || !lang::fits<std::int32_t>(item.number())) return false;
  }
  return true;
}

std::int8_t colour_of(Value value) {
  const bool is_byte = value.is_integer() && lang::fits<std::int8_t>(value.number());
  return is_byte && value.number() != kPlace ? static_cast<std::int8_t>(value.number()) : INT8_MAX;
}

std::optional<Dot> dot_of(Value item, lang::Language language) {
  if (holds_integers(item, 2)) return Dot{item[0].number(), item[1].number()};
  if (language == lang::Language::kDialect && holds_integers(item, 3)) {
    return Dot{item[0].number(), item[1].number(), colour_of(item[2])};
  }
  if (item.is_tuple() && item.size() == 2 && holds_integers(item[1], 2) &&
      !item[0].is_container()) {
    return Dot{item[1][0].number(), item[1][1].number(), colour_of(item[0])};
  }
  return std::nullopt;
}

/// Nothing unless every item is a place or a cell.
std::optional<Dots> dots_of(Value value, lang::Language language) {
  if (!value.is_container() || value.kind() == lang::Kind::kGrid) return std::nullopt;
  Dots dots;
  for (const Value item : value) {
    const std::optional<Dot> dot = dot_of(item, language);
    if (!dot) return std::nullopt;
    dots.push_back(*dot);
  }
  return dots;
}

struct Box {
  std::int64_t top = INT64_MAX;
  std::int64_t left = INT64_MAX;
  std::int64_t bottom = INT64_MIN;
  std::int64_t right = INT64_MIN;

  void include(std::int64_t i, std::int64_t j) {
    *this = {std::min(top, i), std::min(left, j), std::max(bottom, i), std::max(right, j)};
  }
  [[nodiscard]] bool holds(const Dot& dot) const {
    return dot.i >= top && dot.i <= bottom && dot.j >= left && dot.j <= right;
  }
  [[nodiscard]] bool is_small() const {
    return bottom - top < kLongestSide && right - left < kLongestSide;
  }
  [[nodiscard]] std::string corner() const {
    return "(" + std::to_string(top) + ", " + std::to_string(left) + ")";
  }
};

Box box_of(const Dots& dots) {
  Box box;
  for (const Dot& dot : dots) box.include(dot.i, dot.j);
  return box;
}

arc::Grid plot(const Dots& dots, const Box& box) {
  const auto height = static_cast<int>(box.bottom - box.top + 1);
  const auto width = static_cast<int>(box.right - box.left + 1);
  arc::Grid grid{height, width,
                 std::vector<std::int8_t>(std::size_t{1} * height * width, kNothing)};
  for (const Dot& dot : dots) {
    if (box.holds(dot)) grid.cells[(dot.i - box.top) * width + dot.j - box.left] = dot.colour;
  }
  return grid;
}

/// In the frame, grown by up to its own size to take in what overhangs it. A ray is longer still.
Drawing in_frame(const Dots& dots, const arc::Grid& frame) {
  const Box reach{-frame.height, -frame.width, 2 * frame.height - 1, 2 * frame.width - 1};
  const Box own = box_of(dots);
  const Box tight{0, 0, frame.height - 1, frame.width - 1};
  const auto outside = [&](const Box& box) {
    return std::ranges::count_if(dots, [&](const Dot& dot) { return !box.holds(dot); });
  };
  Box box = tight;
  if (outside(reach) == 0) {
    box.include(own.top, own.left);
    box.include(own.bottom, own.right);
  } else if (own.is_small() && (outside(tight) == std::ssize(dots) || dots[0].colour != kPlace)) {
    box = own;
  }
  std::string caption;
  if (box.top != 0 || box.left != 0) caption = "from " + box.corner();
  if (const auto missed = outside(box); missed > 0) {
    caption = "and " + with_commas(missed) + " beyond the input's edge";
  }
  return {caption, plot(dots, box)};
}

const char* container_name(Value value) { return value.is_set() ? "set" : "tuple"; }

std::string count_text(Value value, std::string_view noun) {
  std::string text = container_name(value) + (" of " + count_of(value.size(), noun));
  if (noun == "item" || value.size() <= kMostItems) return text;
  return text + "; the first " + std::to_string(kMostItems) + " are drawn alone";
}

bool has_colours(const Dots& dots) {
  return std::ranges::any_of(dots, [](const Dot& dot) { return dot.colour != kPlace; });
}

void value_drawing_grid(ValueDrawing& value_drawing, Value value) {
  const arc::Grid grid = lang::to_grid(value);
  const bool is_odd = std::ranges::any_of(
      grid.cells, [](std::int8_t cell) { return cell < kNothing || cell > kLastColour; });
  value_drawing.summary = "grid " + shape_text(grid);
  // A tuple of places is the same value as a grid of two columns.
  if (is_odd || grid.width == 2) {
    value_drawing.summary += ": " + shortened(value_drawing.literal, kLongestSummary);
  }
  value_drawing.drawings.push_back({{}, grid});
}

void value_drawing_patch(ValueDrawing& value_drawing, Value value, const Dots& dots,
                         const arc::Grid& frame) {
  const Box box = box_of(dots);
  const bool is_object = has_colours(dots);
  value_drawing.summary = is_object && value.is_set() ? "object" : container_name(value);
  value_drawing.summary += " of " + count_of(dots.size(), is_object ? "cell" : "place") + ", " +
                           std::to_string(box.bottom - box.top + 1) + "x" +
                           std::to_string(box.right - box.left + 1) + " at " + box.corner();
  value_drawing.drawings.push_back(in_frame(dots, frame));
}

bool value_drawing_grids(ValueDrawing& value_drawing, Value value) {
  for (const Value item : value) {
    if (item.kind() != lang::Kind::kGrid) return false;
  }
  value_drawing.summary = count_text(value, "grid");
  for (std::size_t n = 0; n < std::min(value.size(), kMostItems); ++n) {
    const arc::Grid grid = lang::to_grid(value[n]);
    value_drawing.drawings.push_back({shape_text(grid), grid});
  }
  return true;
}

bool value_drawing_patches(ValueDrawing& value_drawing, Value value, lang::Language language,
                           const arc::Grid& frame) {
  Dots all;
  std::vector<Drawing> alone;
  for (const Value item : value) {
    const std::optional<Dots> dots = dots_of(item, language);
    if (!dots) return false;
    all.insert(all.end(), dots->begin(), dots->end());
    if (alone.size() == kMostItems) continue;
    const Box box = box_of(*dots);
    if (dots->empty()) {
      alone.push_back({"empty", {}});
    } else {
      alone.push_back({"at " + box.corner(), box.is_small() ? plot(*dots, box) : arc::Grid()});
    }
  }
  if (all.empty()) return false;
  value_drawing.summary = count_text(value, has_colours(all) ? "object" : "place set");
  Drawing& together = value_drawing.drawings.emplace_back(in_frame(all, frame));
  together.caption.insert(0, together.caption.empty() ? "together" : "together, ");
  value_drawing.drawings.insert(value_drawing.drawings.end(), alone.begin(), alone.end());
  return true;
}

}  // namespace

std::string shortened(std::string text, std::size_t most) {
  if (text.size() > most) text.replace(most - 3, std::string::npos, "...");
  return text;
}

ValueDrawing value_drawing_of(Value value, lang::Language language, const arc::Grid& frame) {
  ValueDrawing value_drawing;
  if (value.weight() > kHeaviest) {
    value_drawing.summary = value.is_function() ? "function" : count_text(value, "item");
    value_drawing.summary += ", too large to show";
    return value_drawing;
  }
  value_drawing.literal = lang::to_string(value);
  if (value.kind() == lang::Kind::kGrid) {
    value_drawing_grid(value_drawing, value);
    return value_drawing;
  }
  if (value.is_container() && value.size() > 0) {
    if (const std::optional<Dots> dots = dots_of(value, language)) {
      value_drawing_patch(value_drawing, value, *dots, frame);
      return value_drawing;
    }
    if (value_drawing_grids(value_drawing, value) ||
        value_drawing_patches(value_drawing, value, language, frame))
      return value_drawing;
  }
  if (value.is_function()) value_drawing.summary = "function ";
  if (value.is_container() && value_drawing.literal.size() > kLongestSummary) {
    value_drawing.summary = count_text(value, "item") + ": ";
  }
  value_drawing.summary += shortened(value_drawing.literal, kLongestSummary);
  return value_drawing;
}

}  // namespace arcbatt::report

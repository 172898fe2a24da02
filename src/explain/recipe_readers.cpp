// Recipes in words.

#include <array>

#include "explain/readers.hpp"
#include "ops/blending.hpp"
#include "ops/panel_recipes.hpp"
#include "ops/tilings.hpp"

namespace arcbatt::explain {
namespace {

using ops::BlendKey;
using ops::CellKey;

/// A colour, or one of the roles from `first_role` on.
std::string value_words(Item& value, std::string_view first_role) {
  return value.value() < ops::kFirstRole ? colour_words(value) : choice_words(value, first_role);
}

std::string blend_key_words(BlendKey key, Item& row, bool is_alone) {
  constexpr int kChanged = ops::kBlendKeys / 2;
  const int number = row.value();
  if (key == BlendKey::kOldInk) {
    return number == 0 ? "a cell that was background" : "a cell that was not background";
  }
  const bool has_changed = key == BlendKey::kChange ? number >= 2 : number >= kChanged;
  const std::string cell = has_changed ? "a changed cell"
                           : is_alone  ? "a cell"
                                       : "an unchanged cell";
  if (key == BlendKey::kChange) {
    return cell + (number % 2 == 0 ? " of the background colour" : " of any other colour");
  }
  Item colour{{}, number % kChanged == ops::kColours ? ops::kClear : number % kChanged};
  const std::string name = colour_words(colour);
  if (number < ops::kFirstRole) row.spelling = colour.spelling;
  return cell + (key == BlendKey::kNewColour ? " that is " : " that was ") + name;
}

std::string read_blend(Sentence& sentence, std::span<Item> items) {
  choice_words(sentence["key"], "BLEND_CHANGE");
  const auto key = static_cast<BlendKey>(sentence["key"].value());
  const bool is_alone = sentence["layer"].term == sentence["old"].term;
  std::string rows = rows_words(first_of(items), [&](Item& row) {
    return blend_key_words(key, row[0], is_alone) + " takes " + value_words(row[1], "NEW_CELL");
  });
  if (is_alone && rows.find("old ") == std::string::npos) return rows;
  return rows + "; the old picture is " + sentence.words(sentence["old"]);
}

/// The cells of a class of `weave`.
std::string class_words(CellKey key, int number) {
  constexpr std::array kNinths = {"upper left corner", "top side",    "upper right corner",
                                  "left side",         "inside",      "right side",
                                  "lower left corner", "bottom side", "lower right corner"};
  constexpr std::array kDiagonals = {"off both diagonals", "on the falling diagonal only",
                                     "on the rising diagonal only", "on both diagonals"};
  const std::string is = number == 0 ? " that is not " : " that is ";
  const auto parity = [](int bit) { return bit % 2 == 0 ? "even" : "odd"; };
  Item colour{{}, number == ops::kColours ? ops::kClear : number};
  if (number < 0) throw Unreadable();
  switch (key) {
    case CellKey::kIsInk: return number == 0 ? " that is black" : " that is not black";
    case CellKey::kIsCommonest: return is + "of the commonest colour";
    case CellKey::kIsRarest: return is + "of the rarest colour";
    case CellKey::kIsMainInk: return is + "of the commonest colour but black";
    case CellKey::kColour: return " that is " + colour_words(colour);
    case CellKey::kRank: return " of the " + ordinal(number + 1) + " commonest colour";
    case CellKey::kPlace: return " that is " + ordinal(number + 1) + " in reading order";
    case CellKey::kChequer: return std::string(" whose row plus column is ") + parity(number);
    case CellKey::kParities:
      return std::string(" in an ") + parity(number / 2) + " row and an " + parity(number) +
             " column, from 0,";
    case CellKey::kEdges: return std::string(" on the ") + kNinths[number % kNinths.size()];
    case CellKey::kDiagonals: return std::string(" ") + kDiagonals[number % kDiagonals.size()];
    case CellKey::kLikePlan: return is + "of the plan's cell's colour";
    default: return "";
  }
}

std::string read_weave(Sentence& sentence, std::span<Item> items) {
  Item& keys = sentence["keys"];
  for (const int side : {0, 1}) choice_words(keys[side], "KEY_NONE");
  const auto plan_key = static_cast<CellKey>(keys[0].value());
  const auto tile_key = static_cast<CellKey>(keys[1].value());
  const std::string rows = rows_words(first_of(items), [&](Item& row) {
    const std::string turn = choice_words(row[1], "UNTURNED");
    std::vector<std::string> parts;
    for (std::size_t n = 2; n < row.items.size(); ++n) {
      const std::string value = value_words(row[n], "TILE_CELL");
      if (row[n].value() == ops::kFirstRole) continue;
      parts.push_back("each cell" + class_words(tile_key, static_cast<int>(n) - 2) + " takes " +
                      value);
    }
    return "for each cell of the plan" + class_words(plan_key, row[0].value()) +
           ", a copy of the tile" + (row[1].value() == 0 ? "" : ", " + turn) +
           (parts.empty() ? "" : ", in which " + joined(parts));
  });
  return plan_key == CellKey::kNone ? rows : rows + "; for any other, a plain copy";
}

/// Rows of a key and a value, whose first role serves for any other key.
std::string keyed_words(Item& recipe, std::string_view first_role) {
  Item otherwise{{}, ops::kFirstRole};
  const auto row_words = [&](Item& row) {
    return "for " + std::to_string(row[0].value()) + ", " + value_words(row[1], first_role);
  };
  return rows_words(recipe, row_words) + "; otherwise " + choice_words(otherwise, first_role);
}

std::string read_pile(Sentence& /*sentence*/, std::span<Item> items) {
  return keyed_words(first_of(items), "FIRST_INK");
}

std::string read_summary(Sentence& /*sentence*/, std::span<Item> items) {
  return keyed_words(first_of(items), "ITS_COMMONEST");
}

std::string read_redraw(Sentence& /*sentence*/, std::span<Item> items) {
  constexpr std::array kSlots = {"neither has ink", "only the source has ink",
                                 "only the panel has ink", "both have ink"};
  const std::string rows = rows_words(first_of(items), [&](Item& row) {
    const int nth = row[1].value() - ops::PanelSources::kNamed + 1;
    const std::string source =
        nth > 0 ? "the " + ordinal(nth) + " panel" : choice_words(row[1], "ITSELF");
    const std::string turn = choice_words(row[2], "UNTURNED");
    std::vector<std::string> parts;
    for (std::size_t slot = 0; slot < kSlots.size() && slot + 3 < row.items.size(); ++slot) {
      const std::string value = value_words(row[slot + 3], "OWN_CELL");
      // A panel is never unlike itself.
      const bool occurs = row[1].value() != 0 || row[2].value() != 0 || slot % 3 == 0;
      if (row[slot + 3].value() == ops::kFirstRole || !occurs) continue;
      parts.push_back(value + " where " + kSlots[slot]);
    }
    if (parts.empty()) return std::string();
    return "for key " + std::to_string(row[0].value()) + ", the source is " + source +
           (row[2].value() == 0 ? "" : ", " + turn) + ", and a cell takes " + joined(parts);
  });
  return rows + (rows.empty() ? "" : "; ") + "all else stays";
}

constexpr std::array<NamedReader, 5> kRecipeReaders = {{{"blend", read_blend},
                                                        {"weave", read_weave},
                                                        {"pile", read_pile},
                                                        {"summary", read_summary},
                                                        {"redraw", read_redraw}}};

}  // namespace

std::span<const NamedReader> recipe_readers() { return kRecipeReaders; }

}  // namespace arcbatt::explain

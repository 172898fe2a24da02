// The readers of small arguments, and the list of all readers.

#include "explain/readers.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "base/text.hpp"

namespace arcbatt::explain {
namespace {

using Items = std::span<Item>;

std::string read_colour(Sentence& /*sentence*/, Items items) {
  return colour_words(first_of(items));
}

/// A cell of the first argument, which may hold counts in the place of colours.
std::string read_cell(Sentence& sentence, Items items) {
  const Term& layer = sentence["1"].term;
  const bool is_call = layer.form() == Term::Form::kCall && is_leaf(layer.parts()[0]);
  const ops::Operation* maker = is_call ? ops::find_operation(layer.parts()[0].text()) : nullptr;
  const auto counts = [](const ops::Step& step) { return step.gives == ops::Step::kNumbers; };
  if (maker == nullptr || maker->steps.empty() || !std::ranges::all_of(maker->steps, counts)) {
    return read_colour(sentence, items);
  }
  return "value " + std::to_string(first_of(items).value());
}

std::string read_colours(Sentence& /*sentence*/, Items items) {
  if (!first_of(items).is_tuple) throw Unreadable();
  return items[0].items.empty() ? "none" : rows_words(items[0], colour_words, ", ");
}

std::string read_ground(Sentence& /*sentence*/, Items items) {
  Item& ground = first_of(items);
  if (ground.value() == find_constant("OWN_GROUND")->value) {
    ground.spelling = "OWN_GROUND";
    return "each panel's commonest";
  }
  const std::string colour = colour_words(ground);
  return ground.value() == ops::kClear ? "the commonest" : colour;
}

/// For a name: the last word of the argument's own, if that is a plural.
std::string read_noun(Sentence& sentence, Items items) {
  std::string name = sentence.words(first_of(items));
  if (!name.starts_with('`')) return "cells";
  name.erase(name.find_last_not_of("`_0123456789") + 1);
  name.erase(0, name.find_last_of("`_") + 1);
  return name.ends_with('s') ? name : "cells";
}

std::string read_number(Sentence& /*sentence*/, Items items) {
  return std::to_string(first_of(items).value());
}

std::string read_rank(Sentence& /*sentence*/, Items items) {
  const int rank = first_of(items).value();
  const int place = rank < 0 ? -rank : rank + 1;
  return (place == 1 ? "" : ordinal(place) + " ") + (rank < 0 ? "rarest" : "commonest");
}

std::string read_shape(Sentence& sentence, Items items) {
  Item& shape = first_of(items);
  if (is_call_of(shape.term, "multiply") && is_call_of(shape.term.parts()[1], "shape")) {
    Item times = sentence.wording().item_of(shape.term.parts().back());
    return std::to_string(times[0].value()) + " times the height and " +
           std::to_string(times[1].value()) + " times the width of " +
           sentence.wording().mention(shape.term.parts()[1].parts().back());
  }
  return sentence.words(shape[0]) + (shape[0].number == 1 ? " row by " : " rows by ") +
         sentence.words(shape[1]) + (shape[1].number == 1 ? " column" : " columns");
}

std::string read_move(Sentence& sentence, Items items) {
  Item& step = first_of(items);
  if (!step.is_tuple) return "by " + sentence.words(step);
  return move_words(step[0].value(), step[1].value());
}

std::string read_side(Sentence& /*sentence*/, Items items) {
  constexpr std::array<std::string_view, 9> kSides = {
      "upper left corner", "top side",          "upper right corner", "left side",         "centre",
      "right side",        "lower left corner", "bottom side",        "lower right corner"};
  const auto third = [&](int axis) { return std::clamp(first_of(items)[axis].value(), -1, 1) + 1; };
  return std::string(kSides[3 * third(0) + third(1)]);
}

std::string read_parts(Sentence& /*sentence*/, Items items) {
  const auto along = [&](int axis, const std::string& lines, const std::string& extent) {
    const int parts = first_of(items)[axis].value();
    if (parts > 0) return count_of(parts, lines);
    return lines + "s " +
           (parts == 0 ? "as " + extent + " as its shorter side"
                       : count_of(-static_cast<std::int64_t>(parts), "cell") + " " + extent);
  };
  return "equal panels, in " + along(0, "row", "high") + " and " + along(1, "column", "wide");
}

std::string read_margins(Sentence& /*sentence*/, Items items) {
  constexpr std::array kSides = {" above", " below", " on the left", " on the right"};
  std::vector<std::string> parts;
  for (std::size_t n = 0; n < kSides.size(); ++n) {
    const int times = first_of(items)[n][0].value();
    const std::int64_t plus = items[0][n][1].value();
    const std::string line = n < 2 ? "row" : "column";
    if (times != 0) {
      parts.push_back(std::to_string(times) + " times its " + (n < 2 ? "height" : "width") +
                      " added" + kSides[n]);
    }
    if (plus != 0) {
      parts.push_back(count_of(std::abs(plus), line) + (plus > 0 ? " added" : " cut") + kSides[n]);
    }
  }
  return parts.empty() ? "no margins" : joined(parts);
}

std::string read_places(Sentence& sentence, Items items) {
  Item& columns = sentence["columns"];
  std::size_t i = 0;
  const auto row_words = [&](Item& row) {
    std::vector<std::string> cells;
    for (std::size_t j = 0; j < row.items.size(); ++j) {
      Item from = columns[i][j];
      cells.push_back(row[j].value() < 0 ? colour_words(from)
                                         : "(" + std::to_string(row[j].value()) + ", " +
                                               std::to_string(from.value()) + ")");
    }
    ++i;
    return joined(cells, " ", " ");
  };
  return "as (row, column) from 0, they are " + rows_words(first_of(items), row_words, " / ");
}

std::string read_pictures(Sentence& sentence, Items items) {
  Item& keys = sentence["keys"];
  std::size_t n = 0;
  return rows_words(first_of(items), [&](Item& picture) {
    const bool is_last = n >= keys.items.size();
    return (is_last ? "otherwise " : "for " + sentence.words(keys[n++]) + ", ") +
           picture_words(picture);
  });
}

std::string read_layout(Sentence& /*sentence*/, Items items) {
  Item& plan = first_of(items);
  std::string layout = choice_words(plan[0], "IN_A_ROW");
  const std::string anchor = choice_words(plan[1], "AT_TOP_LEFT");
  // These find their own places.
  if (plan[0].value() >= find_constant("LINKED")->value) return layout;
  const int gap = plan[2].value();
  return layout + ", " + anchor + (gap == 0 ? "" : ", with gaps of " + std::to_string(gap)) +
         (plan[3].value() == 0 ? "" : ", in falling order");
}

/// A score map, or the last of several. One that is written out gives all objects one score.
std::string read_order(Sentence& sentence, Items items) {
  Item& scores = first_of(items);
  const Item& last = scores.items.empty() ? scores : scores.items.back();
  return last.is_tuple ? ", taken in reading order" : ", ordered by " + sentence.words(last);
}

template <int kArguments>
std::string read_result(Sentence& sentence, Items items) {
  return sentence.wording().result_of(first_of(items).term, kArguments);
}

constexpr std::array<NamedReader, 18> kSmallReaders = {{{"colour", read_colour},
                                                        {"cell", read_cell},
                                                        {"colours", read_colours},
                                                        {"ground", read_ground},
                                                        {"noun", read_noun},
                                                        {"number", read_number},
                                                        {"rank", read_rank},
                                                        {"shape", read_shape},
                                                        {"move", read_move},
                                                        {"side", read_side},
                                                        {"parts", read_parts},
                                                        {"margins", read_margins},
                                                        {"places", read_places},
                                                        {"pictures", read_pictures},
                                                        {"layout", read_layout},
                                                        {"order", read_order},
                                                        {"of_x", read_result<1>},
                                                        {"of_xy", read_result<2>}}};

}  // namespace

Reader find_reader(std::string_view name) {
  for (const std::span<const NamedReader> readers :
       {std::span<const NamedReader>(kSmallReaders), trait_readers(), brush_readers(),
        recipe_readers()}) {
    const auto found = std::ranges::find(readers, name, &NamedReader::name);
    if (found != readers.end()) return found->read;
  }
  return nullptr;
}

std::string move_words(int i, int j) {
  std::vector<std::string> parts;
  if (i != 0) parts.push_back(std::to_string(std::llabs(i)) + (i < 0 ? " up" : " down"));
  if (j != 0) parts.push_back(std::to_string(std::llabs(j)) + (j < 0 ? " left" : " right"));
  return parts.empty() ? "0 steps" : joined(parts);
}

std::string ordinal(int number) {
  constexpr std::array kWords = {"first", "second", "third", "fourth", "fifth"};
  if (number >= 1 && number <= std::ssize(kWords)) return kWords[number - 1];
  return "number " + std::to_string(number);
}

std::string picture_words(Item& picture) {
  constexpr std::size_t kMostCells = 36;
  const std::size_t height = picture.items.size();
  const std::size_t width = picture[0].items.size();
  if (height * width > kMostCells) {
    return "a picture of " + std::to_string(height) + " by " + std::to_string(width);
  }
  std::vector<std::string> rows;
  // On a copy: a picture is easier to see in digits.
  for (Item row : picture.items) {
    std::vector<std::string> cells;
    cells.reserve(width);
    for (Item& cell : row.items) {
      cells.push_back(cell.value() == find_constant("ANY_COLOUR")->value ? "any"
                                                                         : colour_words(cell));
    }
    rows.push_back(joined(cells, " ", " "));
  }
  return "[" + joined(rows, " / ", " / ") + "]";
}

std::string rows_words(Item& table, const std::function<std::string(Item&)>& words,
                       std::string_view separator) {
  constexpr std::size_t kMostRows = 16;
  if (table.items.empty()) throw Unreadable();
  std::vector<std::string> rows;
  rows.reserve(table.items.size());
  // Every row is read, for its spellings.
  for (Item& row : table.items) rows.push_back(words(row));
  std::erase(rows, "");
  if (rows.size() > kMostRows) {
    const std::size_t more = rows.size() - kMostRows + 1;
    rows.resize(kMostRows);
    rows.back() = "and " + std::to_string(more) + " more";
  }
  return joined(rows, separator, separator);
}

}  // namespace arcbatt::explain

// Senses, conditions, strokes and marks in words.

#include <algorithm>
#include <array>

#include "explain/readers.hpp"
#include "ops/ornaments.hpp"

namespace arcbatt::explain {
namespace {

using ops::Brush;
using ops::Sense;
using ops::SenseInfo;

constexpr std::string_view kOwnColour = "its own colour";

/// Puts the direction of the step (i, j) in the place of "that way".
std::string with_way(std::string words, int i, int j) {
  constexpr std::string_view kMark = "that way";
  const std::size_t at = words.find(kMark);
  if (at == std::string::npos) return words;
  const auto* const step = std::ranges::find(ops::kSteps, ops::Offset{i, j});
  Item way{{}, step == ops::kSteps.end() ? 0 : static_cast<int>(step - ops::kSteps.begin())};
  return words.replace(at, kMark.size(),
                       step != ops::kSteps.end() ? choice_words(way, "NORTH")
                       : i == 0 && j == 0        ? "in all eight directions"
                                                 : "in steps of " + move_words(i, j));
}

/// Of three items from `first`: a sense and its step.
std::string sense_words(Item& row, std::size_t first) {
  const std::string words = choice_words(row[first], "COLOUR_AT");
  if (row[first].value() >= static_cast<int>(Sense::kEnd)) throw Unreadable();
  const int i = row[first + 1].value();
  const int j = row[first + 2].value();
  if (static_cast<Sense>(row[first].value()) != Sense::kColour) return with_way(words, i, j);
  return i == 0 && j == 0 ? std::string(kOwnColour) : "the colour " + move_words(i, j) + " from it";
}

/// `sense` has been through `sense_words`.
SenseInfo::Gives gives_of(const Item& sense) {
  return ops::info_of(static_cast<Sense>(sense.value())).gives;
}

std::string reading_words(const Item& sense, Item& value) {
  if (gives_of(sense) == SenseInfo::kNumber) return std::to_string(value.value());
  if (value.value() != ops::kNoColour) return colour_words(value);
  value.spelling = "NO_COLOUR";
  return static_cast<Sense>(sense.value()) == Sense::kColour ? "outside the grid" : "none";
}

std::string condition_words(Item& row) {
  const std::string sense = sense_words(row, 0);
  choice_words(row[3], "READS");
  const std::string& relation = row[3].spelling;
  if (relation == "READS_AT_MOST") return sense + " is at most " + std::to_string(row[4].value());
  if (relation == "READS_OVER") return sense + " is over " + std::to_string(row[4].value());
  const bool holds = relation == "READS";
  const bool are_many = gives_of(row[0]) == SenseInfo::kHues;
  const std::string value = row[4].value() >= ops::kIsOwnColour ? choice_words(row[4], "ITS_OWN")
                                                                : reading_words(row[0], row[4]);
  if (are_many) return sense + (holds ? " include " : " do not include ") + value;
  // The search's way to say "everywhere".
  if (sense == kOwnColour && !holds && row[4].value() == ops::kNoColour) return "";
  if (value == "none") return sense + (holds ? " does not exist" : " exists");
  return sense + (holds ? " is " : " is not ") + value;
}

std::string read_conditions(Sentence& /*sentence*/, std::span<Item> items) {
  const std::string words = rows_words(first_of(items), condition_words, ", and ");
  return words.empty() ? "" : " where " + words;
}

std::string read_turns(Sentence& /*sentence*/, std::span<Item> items) {
  constexpr std::array kWords = {
      "", ". The same holds with all these directions turned or mirrored together, in every way",
      ". The same holds with left and right exchanged",
      ". The same holds with left and right, or up and down, exchanged"};
  choice_words(first_of(items), "UPRIGHT_ONLY");
  return kWords.at(items[0].value());
}

/// What follows a ray's first seven items.
std::string reactions_words(Item& stroke) {
  constexpr std::size_t kHead = 7;
  std::string text = ". On meeting a coloured cell the ray " +
                     (stroke.items.size() > kHead ? choice_words(stroke[kHead], "HALTS") : "stops");
  for (std::size_t n = kHead + 1; n + 1 < stroke.items.size(); n += 2) {
    const bool is_edge = stroke[n].value() == ops::kNoColour;
    if (is_edge) stroke[n].spelling = "NO_COLOUR";
    text += "; at " + (is_edge ? "the edge" : colour_words(stroke[n])) + " it " +
            choice_words(stroke[n + 1], "HALTS");
  }
  return text;
}

std::string read_stroke(Sentence& sentence, std::span<Item> items) {
  Item& stroke = first_of(items);
  const std::string cover =
      with_way(choice_words(stroke[0], "DOT_BRUSH"), stroke[2].value(), stroke[3].value());
  const bool is_fixed = stroke[4].value() == static_cast<int>(Sense::kEnd);
  if (is_fixed) stroke[4].spelling = "FIXED_COLOUR";
  const std::string pen = is_fixed ? colour_words(stroke[5]) : sense_words(stroke, 4);
  const auto brush = static_cast<Brush>(stroke[0].value());
  std::string text = "if it is a coloured cell, take " + pen + " and paint " + cover;
  if (brush == Brush::kDot) text = pen == "clear" ? "erase it" : "paint it in " + pen;
  if (brush == Brush::kRay) text += reactions_words(stroke);
  if (brush == Brush::kElbow || brush == Brush::kPath) {
    text += ". A goal is a cell of " +
            (stroke.items.size() > 7 ? colour_words(stroke[7]) : "its own colour");
  }
  const std::string turns = read_turns(sentence, std::span(stroke.items).subspan(1));
  const auto has_step = [](Item& row, std::size_t i) {
    return row[i].value() != 0 || row[i + 1].value() != 0;
  };
  bool has_direction = has_step(stroke, 2) || (!is_fixed && has_step(stroke, 5));
  for (Item& row : sentence["conditions"].items) has_direction = has_direction || has_step(row, 1);
  return has_direction || !sentence["conditions"].is_tuple ? text + turns : text;
}

std::string read_senses(Sentence& /*sentence*/, std::span<Item> items) {
  return rows_words(
      first_of(items), [](Item& row) { return sense_words(row, 0); }, ", and ");
}

std::string read_sense_table(Sentence& sentence, std::span<Item> items) {
  Item& senses = sentence["senses"];
  read_senses(sentence, {&senses, 1});
  return rows_words(first_of(items), [&](Item& row) {
    std::vector<std::string> readings;
    readings.reserve(senses.items.size());
    for (std::size_t n = 0; n < senses.items.size(); ++n) {
      readings.push_back(reading_words(senses[n][0], row[n]));
    }
    return joined(readings) + " gives " + colour_words(row[readings.size()]);
  });
}

bool is_one_cell(Item& motif) { return motif.items.size() == 1 && motif[0].items.size() == 1; }

std::string read_motif(Sentence& /*sentence*/, std::span<Item> items) {
  Item& motif = first_of(items);
  for (Item& row : motif.items) {
    for (Item& cell : row.items) {
      if (cell.value() == ops::kAnyColour) cell.spelling = "ANY_COLOUR";
    }
  }
  if (!is_one_cell(motif)) {
    return "object that looks like " + picture_words(motif) +
           ", measured from the upper left of its bounding box,";
  }
  return motif[0][0].value() == ops::kAnyColour ? "cell" : colour_words(motif[0][0]) + " cell";
}

std::string read_marks(Sentence& sentence, std::span<Item> items) {
  const bool is_cell = is_one_cell(sentence["motif"]);
  return rows_words(first_of(items), [&](Item& mark) {
    const int nth = mark[4].value() - ops::kAnyColour;
    if (nth == 0) mark[4].spelling = "ANY_COLOUR";
    std::string text = nth < 0   ? colour_words(mark[4])
                       : is_cell ? "its own colour"
                                 : "the colour of its " + ordinal(nth + 1) + " cell";
    text += " at " + move_words(mark[0].value(), mark[1].value());
    if (mark[2].value() == 0 && mark[3].value() == 0) return text;
    return text + ", and again every " + move_words(mark[2].value(), mark[3].value()) +
           " to the edge";
  });
}

constexpr std::array<NamedReader, 7> kBrushReaders = {{{"conditions", read_conditions},
                                                       {"turns", read_turns},
                                                       {"stroke", read_stroke},
                                                       {"senses", read_senses},
                                                       {"sense_table", read_sense_table},
                                                       {"motif", read_motif},
                                                       {"marks", read_marks}}};

}  // namespace

std::span<const NamedReader> brush_readers() { return kBrushReaders; }

}  // namespace arcbatt::explain

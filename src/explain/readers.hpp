#pragma once

#include "explain/wording.hpp"

// The readers that sentences name, in three files, and what those share.
namespace arcbatt::explain {

struct NamedReader {
  std::string_view name;
  Reader read;
};

/// Of the tuples that choose objects and their partners.
std::span<const NamedReader> trait_readers();
/// Of the strokes, conditions and senses of cells.
std::span<const NamedReader> brush_readers();
/// Of recipes, which colour by keys.
std::span<const NamedReader> recipe_readers();

/// The hole's own item. Throws `Unreadable` if there is none.
inline Item& first_of(std::span<Item> items) {
  if (items.empty()) throw Unreadable();
  return items[0];
}

/// "1 down and 2 left".
std::string move_words(int i, int j);
/// "second", for 2.
std::string ordinal(int number);
/// A table of colours, row by row.
std::string picture_words(Item& picture);
/// `words(row)` for each row of a table. Of a long one only the first are kept.
std::string rows_words(Item& table, const std::function<std::string(Item&)>& words,
                       std::string_view separator = "; ");

}  // namespace arcbatt::explain

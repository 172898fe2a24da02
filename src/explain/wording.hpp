#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "explain/listing.hpp"
#include "ops/table.hpp"

// Terms in words, by the sentences of the table of operations and of sentences.tsv.
namespace arcbatt::explain {

/// An argument, taken apart as far as it is written out.
struct Item {
  Term term;
  std::optional<int> number{};
  bool is_tuple = false;
  std::vector<Item> items{};
  std::string spelling{};  ///< What to write in its place, such as a name for its number.

  // These throw `Unreadable` if it has no such thing.
  [[nodiscard]] int value() const;
  Item& operator[](std::size_t position);
};

/// An argument is not what its sentence expects, as when it is computed. It gets plainer words.
struct Unreadable {};

class Wording {
 public:
  explicit Wording(const Listing& listing) : listing_(listing) {}

  /// What it is, with its named parts by their names.
  std::string definition(const Term& term);
  /// Its name if it has one, and else its definition.
  std::string mention(const Term& term);
  /// What `function` gives for the variable of the innermost sentence.
  std::string result_of(const Term& function, int arguments);

  [[nodiscard]] Item item_of(const Term& term) const;
  /// A call's arguments, spelt with the names that its sentence finds for their numbers.
  std::vector<Item> arguments_of(const Term& call);
  /// What to call a call's result. Empty if it is best written where it is used.
  std::string name_for(const Term& call);

 private:
  friend class Sentence;

  [[nodiscard]] Term applied(const Term& function, std::vector<Term> arguments) const;
  std::string call_words(const Term& call);
  std::string listed(std::span<const Term> terms);

  const Listing& listing_;
  int variables_ = 0;  ///< That the sentences under way have bound.
  int fuel_ = 0;       ///< Closures can repeat their arguments at every level.
};

/// One call of a primitive, whose sentence is being filled in.
class Sentence {
 public:
  Sentence(Wording& wording, const Term& call);

  /// Empty if the primitive has no sentence.
  [[nodiscard]] std::string_view name_pattern() const { return name_; }
  [[nodiscard]] std::string_view pattern() const { return words_; }
  std::string fill(std::string_view pattern, bool is_name = false);

  std::vector<Item>& arguments() { return arguments_; }
  Item& operator[](std::string_view parameter);
  std::string words(const Item& item);
  Wording& wording() { return wording_; }

 private:
  std::string hole(std::string_view text);
  std::string read(std::string_view parameter, std::span<Item> items, std::string_view reader);

  Wording& wording_;
  const lang::Primitive& primitive_;
  const ops::Operation* operation_;
  std::string_view name_;
  std::string_view words_;
  std::vector<Item> arguments_;
};

/// It gets the hole's item and those after it, and may give them spellings.
using Reader = std::string (*)(Sentence& sentence, std::span<Item> items);
/// Null if none has that name.
Reader find_reader(std::string_view name);

/// The table's constant of this name, or null.
const ops::Constant* find_constant(std::string_view name);
/// Spells `item` as the constant that has its value, from `first` on, and returns its phrase.
std::string choice_words(Item& item, std::string_view first);
/// Spells it by name, if it is a colour.
std::string colour_words(Item& item);
/// "a, b and c".
std::string joined(std::span<const std::string> parts, std::string_view last = " and ",
                   std::string_view others = ", ");

}  // namespace arcbatt::explain

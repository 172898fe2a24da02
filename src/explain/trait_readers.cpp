// Traits and links in words.

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "explain/readers.hpp"
#include "ops/features.hpp"

namespace arcbatt::explain {
namespace {

using ops::Aspect;

constexpr int kFirstAspect = static_cast<int>(ops::Relation::kEnd);

/// Its name, and what that means.
std::string feature_words(Item& feature) {
  const std::string meaning = choice_words(feature, "COLOUR");
  std::string name = lower_case(feature.spelling);
  std::ranges::replace(name, '_', ' ');
  // Such help only goes on from the line above it in the reference.
  const bool is_sequel = meaning.starts_with("or ") || meaning.starts_with("the same");
  return feature.value() == 0 || is_sequel ? name : name + " (" + meaning + ")";
}

/// Of the trait's first `length` items.
std::string trait_words(Item& trait, std::size_t length) {
  if (length <= 1) return feature_words(trait[0]);
  const std::string inner = trait_words(trait, length - 1);
  const std::string step = choice_words(trait[length - 1], "NEAREST");
  switch (static_cast<Aspect>(trait[length - 1].value())) {
    case Aspect::kFromHighest: return "rank, from 0 for the highest, by " + inner;
    case Aspect::kFromLowest: return "rank, from 0 for the lowest, by " + inner;
    case Aspect::kFromHighestAlike:
      return "rank in its colour, from 0 for the highest, by " + inner;
    case Aspect::kFromLowestAlike: return "rank in its colour, from 0 for the lowest, by " + inner;
    case Aspect::kSharers: return "number of objects, with itself, that share its " + inner;
    case Aspect::kParity: return inner + " modulo 2";
    case Aspect::kThirds: return inner + " modulo 3";
    case Aspect::kIsPositive: return inner + ", as 1 if above 0 and else 0,";
    default: return "partner's " + inner + ", where the partner is " + step + ",";
  }
}

std::string trait_words(Item& trait) { return trait_words(trait, trait.items.size()); }

/// `value` is one of the trait's.
std::string trait_value_words(Item& trait, Item& value) {
  const auto is_relation = [](const Item& step) { return step.value() < kFirstAspect; };
  choice_words(trait[0], "COLOUR");
  const bool is_colour =
      ops::word_for(static_cast<ops::Feature>(trait[0].value())).kind == ops::Kind::kColour &&
      std::all_of(trait.items.begin() + 1, trait.items.end(), is_relation);
  if (!is_colour) return std::to_string(value.value());
  return value.value() < 0 ? "none" : colour_words(value);
}

std::string equality_words(Sentence& sentence, Item& trait, bool holds) {
  Item& value = sentence["value"];
  const std::string whole = trait_words(trait);
  const std::string verb = holds ? " is " : " is not ";
  if (!value.number) return "whose " + whole + verb + sentence.words(value);
  const std::size_t length = trait.items.size();
  const bool is_flag = value.value() == 0 || value.value() == 1;
  const bool is_true = holds == (value.value() == 1);
  const std::string meaning = choice_words(trait[0], "COLOUR");
  if (length == 1 && is_flag && trait[0].spelling.starts_with("IS_")) {
    return std::string("of which it is ") + (is_true ? "true" : "false") + " that" +
           meaning.substr(std::string_view("1 if").size());
  }
  if (length > 1 && value.value() >= 0) {
    const auto last = static_cast<Aspect>(trait[length - 1].value());
    const std::string whose = "whose " + trait_words(trait, length - 1);
    if (last >= Aspect::kFromHighest && last <= Aspect::kFromLowestAlike) {
      const bool is_high = last == Aspect::kFromHighest || last == Aspect::kFromHighestAlike;
      return whose + verb + "the " + (value.value() == 0 ? "" : ordinal(value.value() + 1) + " ") +
             (is_high ? "highest" : "lowest") +
             (last >= Aspect::kFromHighestAlike ? " among those of its colour" : "");
    }
    if (is_flag && last == Aspect::kIsPositive) return whose + (is_true ? " is above 0" : " is 0");
    if (is_flag && last == Aspect::kParity) return whose + (is_true ? " is odd" : " is even");
    if (value.value() == 1 && last == Aspect::kSharers) return whose + verb + "unique";
  }
  return "whose " + whole + verb + trait_value_words(trait, value);
}

template <bool kHolds>
std::string read_equality(Sentence& sentence, std::span<Item> items) {
  return equality_words(sentence, first_of(items), kHolds);
}

template <bool kIsOver>
std::string read_bound(Sentence& sentence, std::span<Item> items) {
  return "whose " + trait_words(first_of(items)) + (kIsOver ? " is over " : " is under ") +
         sentence.words(sentence["value"]);
}

std::string read_feature(Sentence& /*sentence*/, std::span<Item> items) {
  return feature_words(first_of(items));
}

std::string read_trait(Sentence& /*sentence*/, std::span<Item> items) {
  std::string words = trait_words(first_of(items));
  if (words.ends_with(',')) words.pop_back();
  return words;
}

std::string read_trait_table(Sentence& sentence, std::span<Item> items) {
  const auto row_words = [&](Item& row) {
    return trait_value_words(sentence["trait"], row[0]) + " gives " + colour_words(row[1]);
  };
  return rows_words(first_of(items), row_words, ", ");
}

std::string read_link(Sentence& /*sentence*/, std::span<Item> items) {
  if (items.size() != 3) return choice_words(first_of(items), "NEAREST");
  return "the one whose rank by " + feature_words(items[2]) + " is " +
         choice_words(items[0], "SAME_RANK") + ", compared with its own by " +
         feature_words(items[1]);
}

std::string read_partner(Sentence& sentence, std::span<Item> items) {
  return items.empty() ? "" : ", and its partner among them is " + read_link(sentence, items);
}

constexpr std::array<NamedReader, 9> kTraitReaders = {{{"is", read_equality<true>},
                                                       {"is_not", read_equality<false>},
                                                       {"is_over", read_bound<true>},
                                                       {"is_under", read_bound<false>},
                                                       {"feature", read_feature},
                                                       {"trait", read_trait},
                                                       {"trait_table", read_trait_table},
                                                       {"link", read_link},
                                                       {"partner", read_partner}}};

}  // namespace

std::span<const NamedReader> trait_readers() { return kTraitReaders; }

}  // namespace arcbatt::explain

// Edits of single bytes mostly give text that does not parse. These edits keep the grammar, so that
// the time goes into the primitives.

#include <algorithm>
#include <array>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "lang/lexer.hpp"
#include "lang/primitives.hpp"

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t room);

namespace arcbatt::fuzz {
namespace {

/// The ends of boards, layers, bytes, keys, widths and integers.
constexpr std::array<std::int64_t, 18> kEdges = {
    9,    14,   15,    30,    32,        64,        126,           127,           128,
    2047, 2048, 32767, 65535, INT32_MAX, 1LL << 32, INT64_MAX / 2, INT64_MAX - 1, INT64_MAX};

class Mutator {
 public:
  Mutator(std::string_view text, unsigned seed) : text_(text), random_(seed) {
    const std::vector<lang::Token> tokens = lang::tokenize(text);
    for (std::size_t n = 1; n + 1 < tokens.size(); ++n) note_expression(tokens, n);
  }

  /// Empty if the text has no expression.
  std::string mutant() {
    if (expressions_.empty()) return {};
    // Most expressions are cells of literals, so half of the edits choose among the others.
    const std::string_view old = any_of(below(2) == 0 || wholes_.empty() ? expressions_ : wholes_);
    const std::size_t start = old.data() - text_.data();
    return std::string(text_).replace(start, old.size(), replacement(std::string(old)));
  }

 private:
  void note_expression(const std::vector<lang::Token>& tokens, std::size_t first) {
    const lang::Token& before = tokens[first - 1];
    if (!before.is("(") && !before.is(",") && !before.is("=") && !before.is("return")) return;
    if (first >= 3 && tokens[first - 3].is("def")) return;
    std::size_t end = first;
    for (int depth = 0; !tokens[end].starts_line; ++end) {
      if (depth == 0 && (tokens[end].is(",") || tokens[end].is(")") || tokens[end].is("}"))) break;
      depth += tokens[end].is("(") ? 1 : tokens[end].is(")") ? -1 : 0;
    }
    if (end == first) return;
    const std::string_view last = tokens[end - 1].text;
    expressions_.emplace_back(tokens[first].text.data(), last.data() + last.size());
    if (tokens[first].kind == lang::TokenKind::kName || tokens[first].is("(")) {
      wholes_.push_back(expressions_.back());
    }
  }

  std::size_t below(std::size_t count) { return random_() % count; }
  template <class List>
  typename List::value_type any_of(const List& list) {
    return list[below(list.size())];
  }

  std::string number() {
    const std::size_t kind = below(8);
    if (kind == 0) return std::to_string(any_of(kEdges));
    if (kind == 1) return std::to_string(-any_of(kEdges) - static_cast<int>(below(2)));
    return std::to_string(static_cast<int>(below(kind < 5 ? 6 : kind < 7 ? 17 : 129)) - 1);
  }

  std::string side() {
    constexpr std::array<std::size_t, 6> kSides = {1, 31, 33, 65, 127, 128};
    return std::to_string(below(2) == 0 ? any_of(kSides) : 1 + below(16));
  }

  /// A tuple of `count` items.
  template <class Item>
  static std::string tuple(std::size_t count, Item item) {
    std::string text = "(";
    for (; count > 0; --count) text.append(item()).append(",");
    return text + ")";
  }

  std::string grid() {
    const std::size_t width = 1 + below(8);
    const std::array<std::string, 4> cells = {"-1", "0", std::to_string(below(15)), number()};
    const std::size_t kinds = 2 + below(3);
    return tuple(1 + below(8), [&] { return tuple(width, [&] { return cells[below(kinds)]; }); });
  }

  const lang::Primitive& primitive() {
    for (;;) {
      const lang::Primitive& chosen = lang::primitives()[below(lang::primitives().size())];
      if (!chosen.hidden) return chosen;
    }
  }

  std::string argument(std::string_view type) {
    if (type == "Integer" || type == "Boolean") return number();
    if (type == "IntegerTuple") return tuple(2, [&] { return number(); });
    if (type == "Callable") return std::string(primitive().name);
    if (type == "Grid" && below(2) == 0) return below(2) == 0 ? "I" : grid();
    return std::string(any_of(wholes_.empty() ? expressions_ : wholes_));
  }

  std::string call_on(const std::string& old) {
    const lang::Primitive& callee = primitive();
    const std::size_t count = callee.parameters.size();
    const std::size_t place = below(2) == 0 ? 0 : below(count + 1);
    std::size_t n = 0;
    return std::string(callee.name) + tuple(count, [&] {
             const std::string_view type = callee.parameters[n].annotation;
             return n++ == place ? old : argument(type);
           });
  }

  std::string replacement(const std::string& old) {
    if (old.find_first_not_of("-0123456789") == std::string::npos && below(8) != 0) {
      return below(4) == 0 ? old + "," + number() : number();
    }
    switch (below(12)) {
      case 0: return std::string(any_of(expressions_));
      case 1: return old + "," + old;
      case 2: return tuple(below(7), [&] { return number(); });
      case 3: return grid();
      case 4: return "tile_to(" + old + ",(" + side() + "," + side() + "))";
      case 5: return "canvas(" + number() + ",(" + side() + "," + side() + "))";
      case 6: return "upscale(" + old + "," + side() + ")";
      case 7: return "repeat(" + old + "," + side() + ")";
      case 8:
        return std::string(primitive().name) + old.substr(std::min(old.find('('), old.size()));
      default: return call_on(old);
    }
  }

  std::string_view text_;
  std::minstd_rand random_;
  std::vector<std::string_view> expressions_;
  std::vector<std::string_view> wholes_;  ///< Those that are not numbers.
};

}  // namespace
}  // namespace arcbatt::fuzz

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t room, unsigned seed) {
  const std::string mutant =
      arcbatt::fuzz::Mutator({reinterpret_cast<const char*>(data), size}, seed).mutant();
  if (mutant.empty() || mutant.size() > room || seed % 32 == 0) {
    return LLVMFuzzerMutate(data, size, room);
  }
  std::ranges::copy(mutant, data);
  return mutant.size();
}

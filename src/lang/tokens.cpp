#include "lang/tokens.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <numeric>
#include <utility>
#include <vector>

#include "lang/primitives.hpp"

namespace arcbatt::lang {
namespace {

constexpr std::size_t kMostTokens = 1'000'000;

constexpr std::array<std::string_view, 32> kKeywords = {
    "and",    "as",   "assert", "async",  "await",  "break",   "class",    "continue",
    "def",    "del",  "elif",   "else",   "except", "finally", "for",      "from",
    "global", "if",   "import", "in",     "is",     "lambda",  "nonlocal", "not",
    "or",     "pass", "raise",  "return", "try",    "while",   "with",     "yield"};

/// Letters added, dropped or changed; a change of case is free.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t change = diagonal + ((letter | 0x20) == (b[j - 1] | 0x20) ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({change, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

std::uint64_t letters_of(std::string_view name) {
  std::uint64_t letters = 0;
  for (const char letter : name) letters |= std::uint64_t{1} << ((letter | 0x20) & 63);
  return letters;
}

}  // namespace

bool is_keyword(const Token& token) {
  // For each first letter, the lengths of its keywords. Few names get past that.
  static constexpr auto kLengths = [] {
    std::array<std::uint16_t, 256> lengths{};
    for (const std::string_view word : kKeywords) lengths[word[0]] |= 1U << word.size();
    return lengths;
  }();
  const std::string_view text = token.text;
  return !text.empty() && text.size() < 16 &&
         (kLengths[static_cast<unsigned char>(text[0])] >> text.size() & 1) != 0 &&
         std::ranges::find(kKeywords, text) != kKeywords.end();
}

std::string quoted(const Token& token) {
  if (token.kind == TokenKind::kString) return "a string";
  if (token.kind == TokenKind::kOpenString) return "a string that is never closed";
  if (static_cast<unsigned char>(token.text.front()) < ' ') return "a control character";
  return backquoted(token.text);
}

std::int64_t parse_integer(const Token& token, bool negative) {
  std::string digits(token.text);
  std::erase(digits, '_');
  const char prefix =
      digits.size() > 2 && digits[0] == '0' ? static_cast<char>(digits[1] | 0x20) : ' ';
  const int base = prefix == 'x' ? 16 : prefix == 'o' ? 8 : prefix == 'b' ? 2 : 10;
  if (base != 10) digits.erase(0, 2);
  if (negative) digits.insert(digits.begin(), '-');
  std::int64_t number = 0;
  const char* const end = digits.data() + digits.size();
  const auto [stop, error] = std::from_chars(digits.data(), end, number, base);
  if (stop != end) throw SourceError(token, quoted(token) + " is not an integer");
  if (error != std::errc()) throw SourceError(token, quoted(token) + " does not fit in 64 bits");
  return number;
}

void require_few_tokens(std::span<const Token> tokens) {
  if (tokens.size() <= kMostTokens) return;
  throw SourceError(tokens.front(), "longer than the limit of " + std::to_string(kMostTokens) +
                                        " names, numbers and symbols");
}

std::string not_defined(std::string_view name, std::span<const std::string_view> locals) {
  // A near miss is a third of the name at most, so short names get only a change of case.
  std::pair<std::size_t, std::string_view> nearest{std::min<std::size_t>(name.size() / 3, 4) + 1,
                                                   {}};
  const std::uint64_t letters = letters_of(name);
  const auto consider = [&](std::string_view candidate) {
    if (candidate.starts_with('_') || name.size() > 64) return;
    // Models invent names by the thousand. Each letter that only one name has costs an edit.
    const std::uint64_t others = letters_of(candidate);
    const int least = std::max(std::popcount(letters & ~others), std::popcount(others & ~letters));
    if (std::cmp_greater(least, nearest.first)) return;
    nearest = std::min(nearest, {edit_distance(name, candidate), candidate});
  };
  for (const auto& [candidate, value] : primitives().names()) consider(candidate);
  std::ranges::for_each(locals, consider);
  // Some copies of arc-dsl spell names out, as `vertical_mirror`.
  const std::string shortened =
      std::string(name.substr(0, 1)).append(name.substr(name.find('_') + 1));
  if (nearest.second.empty() && name.find('_') - 1 < name.size() && primitives().find(shortened))
    nearest.second = shortened;
  return backquoted(name) + " is not defined" +
         (nearest.second.empty() ? "" : "; did you mean " + backquoted(nearest.second) + "?");
}

}  // namespace arcbatt::lang

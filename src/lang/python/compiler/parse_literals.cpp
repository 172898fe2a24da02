// Numbers and strings.

#include <algorithm>
#include <charconv>

#include "lang/python/compiler/parser.hpp"
#include "lang/syntax.hpp"
#include "lang/tokens.hpp"

namespace arcbatt::lang::python {
namespace {

std::string& last_text(Tree& format) {
  if (format.parts.empty() || !format.parts.back().is(Form::kString)) {
    format.parts.push_back({Form::kString, format.token});
  }
  return format.parts.back().text;
}

/// Moves one character, or an escape, from `text` to the end of `format`.
void take_letter(std::string_view& text, bool is_raw, Tree& format) {
  constexpr std::string_view kEscapes = "nrt\\'\"abfv";
  constexpr std::string_view kMeanings = "\n\r\t\\'\"\a\b\f\v";
  if (text.starts_with("\r\n")) text.remove_prefix(1);
  const bool is_escape = text[0] == '\\' && text.size() > 1 && !is_raw;
  const std::size_t known = is_escape ? kEscapes.find(text[1]) : std::string_view::npos;
  if (is_escape && (text[1] == '\n' || text[1] == '\r')) {
    return text.remove_prefix(text.substr(1).starts_with("\r\n") ? 3 : 2);
  }
  // A character given by its code is refused only if the string is used: a docstring may have one.
  if (is_escape && text.substr(1).find_first_of("01234567xuUN") == 0) format.variant = 1;
  last_text(format) += known == std::string_view::npos ? text[0] : kMeanings[known];
  text.remove_prefix(known == std::string_view::npos ? 1 : 2);
}

/// The length of the expression at the start of an f-string's field.
std::size_t expression_length(std::string_view text) {
  int depth = 0;
  for (std::size_t n = 0; n < text.size(); ++n) {
    const char letter = text[n];
    if (letter == '\'' || letter == '"') n = std::min(text.find(letter, n + 1), text.size());
    const bool converts = letter == '!' && !text.substr(n).starts_with("!=");
    if (depth == 0 && (letter == '}' || letter == ':' || converts)) return n;
    if (letter == '(' || letter == '[' || letter == '{') ++depth;
    if (letter == ')' || letter == ']' || letter == '}') --depth;
  }
  return text.size();
}

}  // namespace

Tree TreeParser::number() {
  Tree constant{Form::kConstant, *at_++};
  std::string digits(constant.token.text);
  if (digits.find_first_of(".eE") == std::string::npos ||
      digits.find_first_of("xX") != std::string::npos) {
    constant.value = Value::integer(parse_integer(constant.token, false));
    return constant;
  }
  std::erase(digits, '_');
  double real = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), real);
  if (error != std::errc() || end != digits.data() + digits.size()) {
    throw SourceError(constant.token,
                      quoted(constant.token) + " is not a number that is supported");
  }
  constant.value = Value::real(real);
  return constant;
}

Tree TreeParser::strings() {
  Tree format{Form::kFormat, *at_};
  while (!at_line_end() && at_->kind == TokenKind::kString) {
    const Token& token = *at_++;
    const std::string_view prefix = token.text.substr(0, token.text.find_first_of("'\""));
    const auto has = [&](const char* letters) {
      return prefix.find_first_of(letters) != std::string_view::npos;
    };
    if (has("bB")) throw SourceError(token, "bytes are not supported");
    std::string_view text = token.text.substr(prefix.size());
    const std::size_t quotes = text.size() >= 6 && text[1] == text[0] && text[2] == text[0] ? 3 : 1;
    text = text.substr(quotes, text.size() - 2 * quotes);
    if (has("fF")) fields(token, text, has("rR"), format);
    if (has("fF") && !text.empty()) throw SourceError(token, "an f-string has a single `}`");
    while (!text.empty()) take_letter(text, has("rR"), format);
  }
  if (format.parts.empty()) last_text(format);
  const bool is_plain =
      format.parts.size() == 1 && format[0].is(Form::kString) && format.variant == 0;
  return is_plain ? std::move(format.parts[0]) : std::move(format);
}

/// Reads as far as a single `}`.
void TreeParser::fields(const Token& token, std::string_view& text, bool is_raw, Tree& format) {
  const Level level(*this);
  while (!text.empty()) {
    const bool is_doubled =
        text.starts_with("{{") || (text.starts_with("}}") && format.value.is_same({}));
    if (text[0] == '}' && !is_doubled) return;
    if (text[0] == '{' && !is_doubled) {
      Tree one = field(token, text, is_raw, format);
      format.parts.push_back(std::move(one));
    } else {
      if (is_doubled) text.remove_prefix(1);
      take_letter(text, is_raw, format);
    }
  }
}

Tree TreeParser::field(const Token& token, std::string_view& text, bool is_raw, Tree& format) {
  const std::string_view source = text.substr(1, expression_length(text.substr(1)));
  text.remove_prefix(1 + source.size());
  std::vector<Token> tokens = tokenize(source);
  for (Token& inner : tokens) {
    inner.starts_line = false;
    inner.line = token.line;
    inner.indent = token.indent + static_cast<std::uint32_t>(inner.text.data() - token.text.data());
  }
  const bool shows_source = tokens.size() > 1 && tokens.end()[-2].is("=");
  if (shows_source) {
    last_text(format) += source;
    tokens.erase(tokens.end() - 2);
  }
  Tree one = node(Form::kField, token, TreeParser(tokens, depth_).lone_expression(),
                  Tree{Form::kFormat, token});
  one.variant = text.starts_with("!r") || (shows_source && text.starts_with('}')) ? 1 : 0;
  if (text.starts_with("!r") || text.starts_with("!s")) text.remove_prefix(2);
  if (text.starts_with(':')) {
    text.remove_prefix(1);
    one.parts[1].value = Value::none();  // In a specification, `}}` closes two fields.
    fields(token, text, is_raw, one.parts[1]);
  }
  if (!text.starts_with('}')) throw SourceError(token, "an f-string lacks a `}`");
  text.remove_prefix(1);
  return one;
}

}  // namespace arcbatt::lang::python

#include "lang/lexer.hpp"

#include <algorithm>

namespace arcbatt::lang {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
/// Code that is pasted from a web page or a chat has these for spaces.
constexpr std::string_view kNoBreakSpace = "\xC2\xA0";
constexpr std::size_t kUsualTokens = 256;

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_word(char c) {
  return is_digit(c) || c == '_' || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || (c & 0x80) != 0;
}
bool is_quote(char c) { return c == '"' || c == '\''; }
bool is_line_end(char c) { return c == '\n' || c == '\r'; }

class Lexer {
 public:
  explicit Lexer(std::string_view text) : text_(text) {}

  Token next() {
    skip_blanks();
    return next_token();
  }

 private:
  [[nodiscard]] bool done() const { return at_ >= text_.size(); }
  [[nodiscard]] char peek(std::size_t ahead = 0) const {
    return at_ + ahead < text_.size() ? text_[at_ + ahead] : ' ';
  }
  [[nodiscard]] bool sees(std::string_view text) const {
    return peek() == text[0] && text_.substr(at_).starts_with(text);
  }

  void advance() {
    const char passed = text_[at_++];
    if (!is_line_end(passed)) return;
    if (passed == '\r' && peek() == '\n') ++at_;
    ++line_;
    line_start_ = at_;
  }

  void skip_blanks() {
    while (!done()) {
      const char c = peek();
      if (c == '#') {
        while (!done() && !is_line_end(peek())) ++at_;
      } else if (c == '\\' && is_line_end(peek(1))) {
        ++at_;
        advance();
      } else if (c == ' ' || c == '\t' || c == '\f' || is_line_end(c)) {
        new_line_ = new_line_ || (is_line_end(c) && depth_ == 0);
        advance();
      } else if (sees(kNoBreakSpace)) {
        at_ += kNoBreakSpace.size();
      } else if (at_ == line_start_ && sees(kByteOrderMark)) {
        // Files that were joined together have one at the start of each part.
        line_start_ = at_ += kByteOrderMark.size();
      } else {
        return;
      }
    }
  }

  TokenKind scan_string() {
    const std::string_view quotes =
        text_.substr(at_, peek(1) == peek() && peek(2) == peek() ? 3 : 1);
    at_ += quotes.size();
    while (!done() && (quotes.size() == 3 || !is_line_end(peek()))) {
      if (sees(quotes)) {
        at_ += quotes.size();
        return TokenKind::kString;
      }
      if (peek() == '\\' && at_ + 1 < text_.size()) ++at_;
      advance();
    }
    return TokenKind::kOpenString;
  }

  TokenKind scan_number() {
    const bool is_decimal = (peek(1) | 0x20) != 'x';
    while ((is_word(peek()) && !sees(kNoBreakSpace)) || peek() == '.') {
      const bool has_sign =
          is_decimal && (peek() | 0x20) == 'e' && (peek(1) == '-' || peek(1) == '+');
      at_ += has_sign ? 2 : 1;
    }
    return TokenKind::kNumber;
  }

  [[nodiscard]] std::size_t symbol_length() const {
    const char first = peek();
    const auto is_among = [&](std::string_view letters) {
      return letters.find(first) != std::string_view::npos;
    };
    if (peek(1) == '=') return is_among("+-*/%&|^<>=!:") ? 2 : 1;
    if (peek(1) != first) return first == '-' && peek(1) == '>' ? 2 : 1;
    if (is_among("*/<>")) return peek(2) == '=' ? 3 : 2;
    return sees("...") ? 3 : 1;
  }

  TokenKind scan() {
    if (done()) return TokenKind::kEnd;
    const char first = peek();
    if (is_quote(first)) return scan_string();
    if (is_digit(first) || (first == '.' && is_digit(peek(1)))) return scan_number();
    if (is_word(first)) {
      const std::size_t start = at_;
      while (is_word(peek()) && !sees(kNoBreakSpace)) ++at_;
      const bool is_prefix =
          is_quote(peek()) && at_ - start <= 2 && text_.find_first_not_of("bfruBFRU", start) == at_;
      return is_prefix ? scan_string() : TokenKind::kName;
    }
    if (first == '(' || first == '[' || first == '{') ++depth_;
    if (first == ')' || first == ']' || first == '}') depth_ = std::max(depth_ - 1, 0);
    at_ += symbol_length();
    return TokenKind::kSymbol;
  }

  Token next_token() {
    const std::size_t start = at_;
    Token token{
        TokenKind::kEnd, new_line_, line_, static_cast<std::uint32_t>(start - line_start_), {}};
    token.kind = scan();
    token.text = text_.substr(start, at_ - start);
    new_line_ = false;
    // A bracket that is left open must not swallow the functions after it.
    if (token.kind == TokenKind::kEnd || (token.is("def") && token.indent == 0)) {
      token.starts_line = true;
      depth_ = 0;
    }
    return token;
  }

  std::string_view text_;
  std::size_t at_ = 0;
  std::size_t line_start_ = 0;
  std::uint32_t line_ = 1;
  int depth_ = 0;
  bool new_line_ = true;
};

}  // namespace

std::uint32_t Token::column() const {
  const auto starts_character = [](char c) { return (c & 0xC0) != 0x80; };
  return 1 + static_cast<std::uint32_t>(
                 std::count_if(text.data() - indent, text.data(), starts_character));
}

std::vector<Token> tokenize(std::string_view text) {
  Lexer lexer(text);
  std::vector<Token> tokens{lexer.next()};
  while (tokens.back().kind != TokenKind::kEnd) tokens.push_back(lexer.next());
  return tokens;
}

void for_each_statement(std::string_view text,
                        const std::function<void(std::span<const Token>)>& visit) {
  Lexer lexer(text);
  std::vector<Token> tokens;
  tokens.reserve(kUsualTokens);
  tokens.push_back(lexer.next());
  while (tokens.front().kind != TokenKind::kEnd) {
    const Token token = tokens.emplace_back(lexer.next());
    const bool is_outer = token.starts_line && token.indent <= tokens.front().indent;
    if (!is_outer && token.kind != TokenKind::kEnd) continue;
    visit(std::span(tokens).first(tokens.size() - 1));
    tokens.assign(1, token);
  }
}

}  // namespace arcbatt::lang

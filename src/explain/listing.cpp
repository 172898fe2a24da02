#include "explain/listing.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "lang/lexer.hpp"
#include "lang/loader.hpp"
#include "lang/parser.hpp"
#include "lang/printer.hpp"

namespace arcbatt::explain {
namespace {

using lang::Token;
using lang::TokenKind;

/// Thrown at whatever a listing cannot hold.
struct NotStraight {};

/// Walks of a term recurse, and a name hides how deep its value is.
constexpr int kMostLines = 400;
constexpr int kMostBrackets = 3000;
/// Each is written out again within any other that calls it.
constexpr int kMostHelpers = 8;

class ListingReader {
 public:
  explicit ListingReader(std::string_view source)
      : source_(source), tokens_(lang::tokenize(source)) {}

  Listing read() && {
    const auto times = [&](std::string_view word) {
      return std::ranges::count(tokens_, word, &Token::text);
    };
    if (times("(") > kMostBrackets || times("def") > 1 + kMostHelpers) throw NotStraight();
    const std::span<const Token> head = statement();
    Scope scope;
    listing_.parameters = parameters_of(head);
    listing_.name = head[1].text;
    for (const std::string& name : listing_.parameters) {
      scope.emplace(name, name == "I" ? Term() : Term::symbol(name));
    }
    read_heading(head.back());
    listing_.has_python_order = source_.find(lang::kPythonOrderNote) != std::string_view::npos;
    listing_.result = body(scope, 0);
    if (tokens_[next_].kind != TokenKind::kEnd) throw NotStraight();
    return std::move(listing_);
  }

 private:
  using Scope = std::map<std::string, Term, std::less<>>;

  std::span<const Token> statement() {
    const std::size_t first = next_;
    if (tokens_[first].kind == TokenKind::kEnd || ++lines_ > kMostLines) throw NotStraight();
    ++next_;
    while (tokens_[next_].kind != TokenKind::kEnd && !tokens_[next_].starts_line) ++next_;
    return std::span(tokens_).subspan(first, next_ - first);
  }

  /// Of `def name(a, b):`.
  static std::vector<std::string> parameters_of(std::span<const Token> head) {
    const std::size_t size = head.size();
    if (size < 6 || size % 2 != 0 || !head[0].is("def") || !head.back().is(":")) {
      throw NotStraight();
    }
    std::vector<std::string> names;
    for (std::size_t n = 3; n + 2 < size; n += 2) {
      if (head[n].kind != TokenKind::kName || !head[n + 1].is(n + 3 == size ? ")" : ",")) {
        throw NotStraight();
      }
      names.emplace_back(head[n].text);
    }
    return names;
  }

  [[nodiscard]] std::size_t end_of(const Token& token) const {
    return static_cast<std::size_t>(token.text.data() - source_.data()) + token.text.size();
  }

  void read_heading(const Token& colon) {
    const std::size_t start = std::min(source_.find('\n', end_of(colon)), source_.size() - 1) + 1;
    const Token& first = tokens_[next_];
    if (first.kind == TokenKind::kString) {
      if (statement().size() != 1) throw NotStraight();
      listing_.heading = std::string(source_.substr(start, end_of(first) - start)) + "\n";
    } else if (first.kind != TokenKind::kEnd) {
      const std::size_t end = end_of(first) - first.text.size() - first.indent;
      listing_.heading = source_.substr(start, std::max(start, end) - start);
    }
  }

  /// `outer` counts the parameters of the helpers that it lies in.
  Term body(Scope scope, std::size_t outer) {
    const std::uint32_t indent = tokens_[next_].indent;
    while (true) {
      const std::span<const Token> line = statement();
      if (line[0].indent != indent) throw NotStraight();
      if (line.size() == 1 && line[0].kind == TokenKind::kString) continue;
      if (line.size() > 1 && line[0].is("return")) return expression(line.subspan(1), scope);
      const bool is_definition = line[0].is("def");
      if (line.size() < 3 || (!is_definition && !line[1].is("="))) throw NotStraight();
      const Term value =
          is_definition ? helper(line, scope, outer) : expression(line.subspan(2), scope);
      const std::string name(line[is_definition ? 1 : 0].text);
      // A helper would see the later value.
      if (scope.contains(name) && has_helpers_) throw NotStraight();
      if (!is_leaf(value) && listing_.name_of(value) == nullptr) listing_.add_name(value, name);
      scope.insert_or_assign(name, value);
      has_helpers_ = has_helpers_ || is_definition;
    }
  }

  Term helper(std::span<const Token> head, Scope scope, std::size_t outer) {
    std::vector<Term> parameters;
    for (const std::string& name : parameters_of(head)) {
      ++outer;
      parameters.push_back(Term::symbol("part" + (outer > 1 ? std::to_string(outer) : "")));
      scope.insert_or_assign(name, parameters.back());
    }
    const bool had_helpers = std::exchange(has_helpers_, false);
    const Term result = body(std::move(scope), outer);
    has_helpers_ = had_helpers;
    return Term::call(Term::symbol("def"), {Term::tuple(std::move(parameters)), result});
  }

  [[nodiscard]] Term expression(std::span<const Token> tokens, const Scope& scope) const {
    const std::size_t start = end_of(tokens.front()) - tokens.front().text.size();
    return convert(lang::parse_expression(source_.substr(start, end_of(tokens.back()) - start)),
                   scope);
  }

  static Term convert(const lang::Expression& syntax, const Scope& scope) {
    using Form = lang::Expression::Form;
    if (!syntax.keyword.empty()) throw NotStraight();
    if (syntax.form == Form::kLiteral) {
      if (syntax.literal.is_container()) throw NotStraight();
      return Term::symbol(lang::to_string(syntax.literal), syntax.literal);
    }
    if (syntax.form == Form::kName) {
      if (const auto local = scope.find(syntax.token.text); local != scope.end()) {
        return local->second;
      }
      if (!lang::primitives().find(syntax.token.text)) throw NotStraight();
      return Term::name(syntax.token.text);
    }
    std::vector<Term> parts;
    parts.reserve(syntax.parts.size());
    for (const lang::Expression& part : syntax.parts) parts.push_back(convert(part, scope));
    if (syntax.form == Form::kTuple) return Term::tuple(std::move(parts));
    if (syntax.form == Form::kSet) return Term::call(Term::symbol("frozenset"), std::move(parts));
    if (syntax.form != Form::kCall) throw NotStraight();
    return Term::call(parts[0], {parts.begin() + 1, parts.end()});
  }

  std::string_view source_;
  std::vector<Token> tokens_;
  std::size_t next_ = 0;
  int lines_ = 0;
  bool has_helpers_ = false;
  Listing listing_;
};

void collect(const Term& term, bool enters_helpers, std::unordered_set<std::uint64_t>& seen,
             std::vector<Term>& parts) {
  if (!seen.insert(term.key()).second) return;
  if (enters_helpers || !is_helper(term)) {
    for (const Term& part : term.parts()) collect(part, enters_helpers, seen, parts);
  }
  parts.push_back(term);
}

}  // namespace

const std::string* Listing::name_of(const Term& term) const {
  const auto found = names.find(term.key());
  return found == names.end() ? nullptr : &found->second;
}

std::vector<Term> Listing::lines_of(const Term& whole) const {
  std::unordered_set<std::uint64_t> seen;
  std::vector<Term> lines;
  collect(whole, false, seen, lines);
  if (!is_helper(whole)) lines.pop_back();
  std::erase_if(lines, [&](const Term& term) { return name_of(term) == nullptr; });
  std::stable_partition(lines.begin(), lines.end(), is_helper);
  return lines;
}

void Listing::add_name(const Term& term, const std::string& wanted) {
  const auto is_taken = [&](const std::string& text) {
    // The last is how a helper's parameters begin.
    return std::ranges::any_of(names, [&](const auto& other) { return other.second == text; }) ||
           std::ranges::count(parameters, text) > 0 ||
           (text.starts_with("part") && text.find_first_not_of("0123456789", 4) == text.npos);
  };
  std::string text = wanted;
  for (int n = 2; is_taken(text); ++n) text = wanted + "_" + std::to_string(n);
  names[term.key()] = text;
}

void Listing::rewrite(const std::function<Term(const Term&)>& change) {
  std::unordered_map<std::uint64_t, Term> changed;
  std::map<std::uint64_t, std::string> moved;
  for (const Term& old : parts_of(result)) {
    std::vector<Term> parts;
    for (const Term& part : old.parts()) parts.push_back(changed.at(part.key()));
    Term made = change(with_parts(old, std::move(parts)));
    if (const std::string* own = name_of(old); own != nullptr && !is_leaf(made)) {
      moved.emplace(made.key(), *own);
    }
    changed.emplace(old.key(), std::move(made));
  }
  result = changed.at(result.key());
  names = std::move(moved);
}

std::optional<Listing> read_listing(std::string_view source) {
  try {
    return ListingReader(source).read();
  } catch (const NotStraight&) {
    return std::nullopt;
  } catch (const lang::SourceError&) {
    return std::nullopt;
  }
}

std::string_view docstring_of(std::string_view source) {
  const std::vector<Token> tokens = lang::tokenize(source);
  const auto body = std::find_if(tokens.begin() + 1, tokens.end(),
                                 [](const Token& token) { return token.starts_line; });
  if (body == tokens.end() || body->kind != TokenKind::kString) return {};
  const std::string_view text = body->text;
  const std::size_t open = text.find_first_not_of("\"'", text.find_first_of("\"'"));
  return open == text.npos ? "" : text.substr(open, text.find_last_not_of("\"'") + 1 - open);
}

bool is_made_up(std::string_view name) {
  const std::size_t stem = name.find_last_not_of("0123456789_") + 1;
  return name == "O" || (stem < name.size() && (stem <= 1 || name.starts_with("helper")));
}

bool is_call_of(const Term& term, std::string_view name) {
  return term.form() == Term::Form::kCall && is_leaf(term.parts()[0]) &&
         term.parts()[0].text() == name;
}

const lang::Primitive* primitive_of(const Term& term) {
  if (!is_leaf(term) || !term.value().is_function()) return nullptr;
  return &lang::primitives()[term.value().primitive_id()];
}

Term with_parts(const Term& term, std::vector<Term> parts) {
  if (std::ranges::equal(parts, term.parts())) return term;
  return term.form() == Term::Form::kTuple ? Term::tuple(std::move(parts))
                                           : Term::call(parts[0], {parts.begin() + 1, parts.end()});
}

std::vector<Term> parts_of(const Term& whole) {
  std::unordered_set<std::uint64_t> seen;
  std::vector<Term> parts;
  collect(whole, true, seen, parts);
  return parts;
}

}  // namespace arcbatt::explain

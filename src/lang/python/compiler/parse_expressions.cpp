#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "lang/python/compiler/parser.hpp"
#include "lang/syntax.hpp"
#include "lang/tokens.hpp"

namespace arcbatt::lang::python {
namespace {

constexpr int kMostLevels = 400;

struct Infix {
  std::string_view text;
  Operator which;
  int strength;
};

constexpr auto kInfixes = std::to_array<Infix>({{"+", Operator::kAdd, 5},
                                                {"-", Operator::kSubtract, 5},
                                                {"*", Operator::kMultiply, 6},
                                                {"/", Operator::kDivide, 6},
                                                {"//", Operator::kFloorDivide, 6},
                                                {"%", Operator::kModulo, 6},
                                                {"<<", Operator::kShiftLeft, 4},
                                                {">>", Operator::kShiftRight, 4},
                                                {"&", Operator::kAnd, 3},
                                                {"^", Operator::kXor, 2},
                                                {"|", Operator::kOr, 1}});

/// In the order of `Relation`.
constexpr std::array<std::string_view, 7> kRelations = {"==", "!=", "<", "<=", ">", ">=", "in"};

template <class Variant>
Tree with_variant(Tree tree, Variant variant) {
  tree.variant = static_cast<std::uint8_t>(variant);
  return tree;
}

/// It ends an expression, which spares the search for an operator.
bool is_closer(const Token& token) {
  return token.text.empty() || token.text[0] == ')' || token.text[0] == ',' ||
         token.text[0] == ']' || token.text[0] == ':';
}

}  // namespace

TreeParser::TreeParser(std::span<const Token> tokens, int depth)
    : at_(tokens.data()), line_(at_), depth_(depth) {
  require_few_tokens(tokens);
}

void TreeParser::Level::deepen() {
  if (++parser_.depth_ > kMostLevels) {
    throw SourceError(*parser_.at_, "nested more than " + std::to_string(kMostLevels) + " deep");
  }
}

void TreeParser::expect(std::string_view text) {
  if (!accept(text)) unexpected(backquoted(text));
}

void TreeParser::unexpected(const std::string& wanted) const {
  if (at_line_end()) {
    const Token& last = at_ == line_ ? *at_ : *(at_ - 1);
    throw SourceError(last, "expected " + wanted + (at_ == line_ ? "" : " after " + quoted(last)));
  }
  for (const std::string_view word : {"async", "await", "class", "with", "@"}) {
    if (at_->is(word)) throw SourceError(*at_, backquoted(word) + " is not supported");
  }
  throw SourceError(*at_, "expected " + wanted + ", not " + quoted(*at_));
}

Tree TreeParser::name(const char* wanted) {
  if (at_line_end() || at_->kind != TokenKind::kName || is_keyword(*at_)) unexpected(wanted);
  return {Form::kName, *at_++};
}

bool TreeParser::sees_expression() const {
  if (at_line_end()) return false;
  if (at_->kind != TokenKind::kSymbol) return !is_keyword(*at_) || sees("not") || sees("lambda");
  return sees("...") || (at_->text.size() == 1 && at_->text.find_first_of("([{+-~*") == 0);
}

Tree TreeParser::lone_expression() {
  Tree value = expressions();
  if (at_->kind != TokenKind::kEnd) unexpected("the end of the expression");
  return value;
}

Tree TreeParser::list_of(Tree (TreeParser::*one)()) {
  Tree first = (this->*one)();
  if (!sees(",")) return first;
  const Token start = first.token;
  Tree tuple = node(Form::kTuple, start, std::move(first));
  while (accept(",") && (sees_expression() || sees(":"))) {
    if (sees(":") && one != &TreeParser::subscript) break;
    tuple.parts.push_back((this->*one)());
  }
  return tuple;
}

Tree TreeParser::expressions() {
  if (!sees("yield")) return list_of(&TreeParser::item);
  const Level level(*this);
  const Token& start = *at_++;
  const bool is_from = accept("from");
  return with_variant(
      node(Form::kYield, start, is_from || sees_expression() ? expressions() : Tree()), is_from);
}

Tree TreeParser::item() {
  if (sees("*")) return target();
  Tree value = expression();
  if (!value.is(Form::kName) || !accept(":=")) return value;
  const Token start = value.token;
  return node(Form::kWalrus, start, std::move(value), expression());
}

Tree TreeParser::target() {
  const Level level(*this);
  const Token& start = *at_;
  return accept("*") ? node(Form::kStar, start, arithmetic()) : arithmetic();
}

Tree TreeParser::expression() {
  const Level level(*this);
  const Token& start = *at_;
  if (accept("lambda")) {
    Tree given = parameters(":");
    return node(Form::kFunction, start, std::move(given), node(Form::kReturn, start, expression()));
  }
  Tree value = logical(Form::kOr);
  if (!accept("if")) return value;
  Tree condition = logical(Form::kOr);
  expect("else");
  return node(Form::kChoice, start, std::move(condition), std::move(value), expression());
}

Tree TreeParser::logical(Form form) {
  const std::string_view word = form == Form::kOr ? "or" : "and";
  const auto operand = [&] { return form == Form::kOr ? logical(Form::kAnd) : negation(); };
  const Token& start = *at_;
  Tree value = operand();
  if (sees(word)) value = node(form, start, std::move(value));
  while (accept(word)) value.parts.push_back(operand());
  return value;
}

Tree TreeParser::negation() {
  const Token& start = *at_;
  if (!accept("not")) return comparison();
  const Level level(*this);
  return with_variant(node(Form::kUnary, start, negation()), Sign::kNot);
}

Tree TreeParser::comparison() {
  const auto relation = [&]() -> std::optional<Relation> {
    if (is_closer(*at_) || at_line_end()) return std::nullopt;
    if (accept("is")) return accept("not") ? Relation::kIsNot : Relation::kIs;
    if (accept("not")) return expect("in"), Relation::kNotIn;
    const auto* const found = std::ranges::find(kRelations, at_->text);
    if (found == kRelations.end()) return std::nullopt;
    ++at_;
    return static_cast<Relation>(found - kRelations.begin());
  };
  const Token& start = *at_;
  Tree value = arithmetic();
  bool is_first = true;
  while (const std::optional<Relation> which = relation()) {
    if (std::exchange(is_first, false)) value = node(Form::kCompare, start, std::move(value));
    value.parts.push_back(with_variant(node(Form::kRelation, start, arithmetic()), *which));
  }
  return value;
}

Tree TreeParser::arithmetic(int least) {
  const Token& start = *at_;
  Tree value = factor();
  std::optional<Level> level;
  while (at_->kind == TokenKind::kSymbol && !is_closer(*at_) && !at_line_end()) {
    const auto* const infix = std::ranges::find(kInfixes, at_->text, &Infix::text);
    if (infix == kInfixes.end() || infix->strength < least) break;
    level ? level->deepen() : void(level.emplace(*this));
    ++at_;
    value =
        with_variant(node(Form::kBinary, start, std::move(value), arithmetic(infix->strength + 1)),
                     infix->which);
  }
  return value;
}

Tree TreeParser::factor() {
  const Token& start = *at_;
  if (accept("-") || accept("+") || accept("~")) {
    const Level level(*this);
    return with_variant(node(Form::kUnary, start, factor()), start.is("-")   ? Sign::kMinus
                                                             : start.is("+") ? Sign::kPlus
                                                                             : Sign::kInvert);
  }
  Tree value = trailers();
  if (!accept("**")) return value;
  const Level level(*this);
  return with_variant(node(Form::kBinary, start, std::move(value), factor()), Operator::kPower);
}

Tree TreeParser::trailers() {
  const Token& start = *at_;
  Tree value = atom();
  for (std::optional<Level> level; sees(".") || sees("[") || sees("(");) {
    level ? level->deepen() : void(level.emplace(*this));
    if (accept(".")) {
      value = node(Form::kAttribute, start, std::move(value), name("a name"));
    } else if (accept("[")) {
      value = node(Form::kIndex, start, std::move(value), list_of(&TreeParser::subscript));
      expect("]");
    } else {
      value = node(Form::kCall, start, std::move(value));
      value.parts.reserve(4);
      for (++at_; !accept(")");) {
        Tree given = argument();
        if (value.parts.back().is(Form::kKeyword) && !given.is(Form::kKeyword) &&
            !given.is(Form::kDoubleStar) && !given.is(Form::kStar)) {
          throw SourceError(given.token, "a positional argument follows a keyword argument");
        }
        value.parts.push_back(std::move(given));
        if (!sees(")") && !accept(",")) unexpected("`,` or `)`");
      }
    }
  }
  return value;
}

Tree TreeParser::argument() {
  const Token& start = *at_;
  if (accept("*")) return node(Form::kStar, start, expression());
  if (accept("**")) return node(Form::kDoubleStar, start, expression());
  if (start.kind == TokenKind::kName && (at_ + 1)->is("=")) {
    name("a parameter");
    ++at_;
    return node(Form::kKeyword, start, expression());
  }
  Tree value = item();
  return sees("for") ? comprehension(Form::kGenerator, std::move(value)) : std::move(value);
}

Tree TreeParser::subscript() {
  const Token& start = *at_;
  const auto bound = [&] { return sees_expression() ? expression() : Tree(); };
  Tree first = sees(":") ? Tree() : item();
  if (!accept(":")) return first;
  Tree second = bound();
  return node(Form::kSlice, start, std::move(first), std::move(second),
              accept(":") ? bound() : Tree());
}

Tree TreeParser::atom() {
  if (at_line_end()) unexpected("an expression");
  if (at_->kind == TokenKind::kNumber) return number();
  if (at_->kind == TokenKind::kString) return strings();
  if (sees("(")) return display(Form::kTuple, ")");
  if (sees("[")) return display(Form::kList, "]");
  if (sees("{")) return display(Form::kSet, "}");
  if (!sees("True") && !sees("False") && !sees("None") && !sees("..."))
    return name("an expression");
  Tree constant{Form::kConstant, *at_};
  constant.value = sees("True") || sees("False") ? Value::boolean(sees("True")) : Value::none();
  ++at_;
  return constant;
}

Tree TreeParser::entry() {
  const Token& start = *at_;
  if (accept("**")) return node(Form::kDoubleStar, start, target());
  Tree key = item();
  return accept(":") ? node(Form::kEntry, start, std::move(key), expression()) : std::move(key);
}

Tree TreeParser::display(Form form, std::string_view closer) {
  const auto is_entry = [](const Tree& part) {
    return part.is(Form::kEntry) || part.is(Form::kDoubleStar);
  };
  const bool has_braces = form == Form::kSet;
  Tree all{has_braces ? Form::kDict : form, *at_++};
  while (!accept(closer)) {
    Tree part = has_braces ? entry() : sees("yield") ? expressions() : item();
    if (all.parts.empty()) {
      if (has_braces && !is_entry(part)) all.form = Form::kSet;
      if (sees("for")) {
        part = comprehension(form == Form::kTuple ? Form::kGenerator : all.form, std::move(part));
        return expect(closer), part;
      }
      if (form == Form::kTuple && accept(closer)) return part;
    }
    if (is_entry(part) != all.is(Form::kDict))
      throw SourceError(part.token, "a set and a dict are mixed");
    all.parts.push_back(std::move(part));
    if (!sees(closer) && !accept(",")) unexpected("`,` or " + backquoted(closer));
  }
  return all;
}

Tree TreeParser::comprehension(Form form, Tree element) {
  const Token start = element.token;
  Tree all =
      node(form == Form::kGenerator ? form : Form::kComprehension, start, std::move(element));
  for (Level level(*this); sees("for") || sees("if"); level.deepen()) {
    const Token& word = *at_++;
    if (word.is("if")) {
      all.parts.push_back(logical(Form::kOr));
      continue;
    }
    Tree targets = list_of(&TreeParser::target);
    expect("in");
    all.parts.push_back(node(Form::kFor, word, std::move(targets), logical(Form::kOr)));
  }
  return with_variant(std::move(all), form);
}

Tree TreeParser::parameters(std::string_view closer) {
  Tree all{Form::kBlock, *at_};
  for (Passing passing = Passing::kPositional; !accept(closer);) {
    const Passing own = accept("*") ? Passing::kRest : accept("**") ? Passing::kKeywords : passing;
    if (passing == Passing::kKeywords ||
        (own == Passing::kRest && passing != Passing::kPositional)) {
      unexpected(backquoted(closer));
    }
    if (own != passing) passing = own == Passing::kRest ? Passing::kKeyword : own;
    if (own == Passing::kRest ? !sees(",") : !accept("/")) {
      const Token word = name("a parameter").token;
      const auto is_same = [&](const Tree& other) { return other.token.text == word.text; };
      if (all.parts.size() > 255 || std::ranges::any_of(all.parts, is_same)) {
        throw SourceError(word, backquoted(word.text) + " is one parameter too many");
      }
      if (closer != ":" && accept(":")) expression();  // Annotations are never evaluated.
      const bool has_default = own < Passing::kRest && accept("=");
      all.parts.push_back(
          with_variant(node(Form::kParameter, word, has_default ? expression() : Tree()), own));
    }
    if (!sees(closer) && !accept(",")) unexpected("`,` or " + backquoted(closer));
  }
  return all;
}

Tree parse_lone_expression(std::span<const Token> tokens) {
  return TreeParser(tokens).lone_expression();
}

}  // namespace arcbatt::lang::python

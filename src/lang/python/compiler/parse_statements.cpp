#include <algorithm>
#include <array>
#include <utility>

#include "lang/python/compiler/parser.hpp"
#include "lang/syntax.hpp"
#include "lang/tokens.hpp"

namespace arcbatt::lang::python {
namespace {

/// In the order of `Operator`.
constexpr std::array<std::string_view, 12> kUpdates = {
    "+=", "-=", "*=", "/=", "//=", "%=", "**=", "<<=", ">>=", "&=", "|=", "^="};

}  // namespace

Tree TreeParser::statements() {
  Tree all = lines(at_->indent);
  line_ = at_;
  if (at_->kind != TokenKind::kEnd)
    throw SourceError(*at_, "the indentation matches no outer line");
  return all;
}

Tree TreeParser::lines(std::uint32_t indent) {
  const Level level(*this);
  Tree all{Form::kBlock, *at_};
  while (at_->kind != TokenKind::kEnd && at_->indent >= indent) {
    if (at_->indent > indent) throw SourceError(*at_, "the indentation matches no outer line");
    line_ = at_;
    statement(all);
  }
  return all;
}

Tree TreeParser::block(const Token& head) {
  expect(":");
  if (!at_line_end()) {
    Tree all{Form::kBlock, *at_};
    simple_statements(all);
    return all;
  }
  if (at_->kind == TokenKind::kEnd || at_->indent <= head.indent) unexpected("an indented block");
  return lines(at_->indent);
}

bool TreeParser::accept_clause(const Token& head, std::string_view word) {
  if (!at_->is(word) || at_->indent != head.indent) return false;
  line_ = at_++;
  return true;
}

Tree TreeParser::optional_block(const Token& head, std::string_view word) {
  return accept_clause(head, word) ? block(head) : Tree();
}

void TreeParser::statement(Tree& all) {
  const Token& head = *at_;
  Tree made{Form::kIf, head};
  const auto add = [&](Tree part) { made.parts.push_back(std::move(part)); };
  if (accept("if")) {
    for (bool has_more = true; has_more; has_more = accept_clause(head, "elif")) {
      add(item());
      add(block(head));
    }
    add(optional_block(head, "else"));
  } else if (accept("while") || accept("for")) {
    made.form = head.is("for") ? Form::kFor : Form::kWhile;
    if (head.is("for")) {
      add(list_of(&TreeParser::target));
      expect("in");
    }
    add(expressions());
    add(block(head));
    add(optional_block(head, "else"));
  } else if (sees("def") || sees("@")) {
    made = definition();
  } else if (accept("try")) {
    made = try_statement(head);
  } else if (sees_match()) {
    made = match_statement(*at_++);
  } else {
    return simple_statements(all);
  }
  all.parts.push_back(std::move(made));
}

void TreeParser::simple_statements(Tree& all) {
  all.parts.push_back(simple_statement());
  while (accept(";") && !at_line_end()) all.parts.push_back(simple_statement());
  if (!at_line_end()) unexpected("the end of the statement");
}

Tree TreeParser::simple_statement() {
  const Token& head = *at_;
  if (head.kind != TokenKind::kName || !is_keyword(head)) return assignment();
  const auto optional = [&] { return sees_expression() ? expressions() : Tree(); };
  if (accept("return")) return node(Form::kReturn, head, optional());
  if (accept("pass")) return {Form::kBlock, head};
  if (accept("break")) return {Form::kBreak, head};
  if (accept("continue")) return {Form::kContinue, head};
  if (accept("del")) return node(Form::kDelete, head, list_of(&TreeParser::target));
  if (sees("import") || sees("from")) return import_statement();
  if (accept("assert")) {
    Tree condition = expression();
    return node(Form::kAssert, head, std::move(condition), accept(",") ? expression() : Tree());
  }
  if (accept("raise")) {
    Tree raised = node(Form::kRaise, head, optional());
    if (accept("from")) expression();
    return raised;
  }
  if (!accept("global") && !accept("nonlocal")) return assignment();
  Tree names = node(head.is("global") ? Form::kGlobal : Form::kNonlocal, head, name("a name"));
  while (accept(",")) names.parts.push_back(name("a name"));
  return names;
}

Tree TreeParser::assignment() {
  const Token& head = *at_;
  Tree first = expressions();
  if (accept(":")) {
    expression();
    if (!sees("=")) return {Form::kBlock, head};
  }
  if (sees("=")) {
    Tree all = node(Form::kAssign, head, std::move(first));
    while (accept("=")) all.parts.push_back(expressions());
    return all;
  }
  const auto* const update = std::ranges::find(kUpdates, at_->text);
  if (at_line_end() || update == kUpdates.end()) return first;
  ++at_;
  Tree all = node(Form::kUpdate, head, std::move(first), expressions());
  all.variant = static_cast<std::uint8_t>(update - kUpdates.begin());
  return all;
}

Tree TreeParser::definition() {
  const Token& head = *at_;
  Tree all = node(Form::kDef, head, Tree());
  while (accept("@")) {
    all.parts.push_back(expression());
    if (!at_line_end()) unexpected("the end of the line");
    if (at_->kind != TokenKind::kEnd) line_ = at_;
  }
  expect("def");
  const Token word = name("the function's name").token;
  expect("(");
  Tree given = parameters(")");
  if (accept("->")) expression();
  all.parts[0] = node(Form::kFunction, word, std::move(given), block(head));
  return all;
}

Tree TreeParser::try_statement(const Token& head) {
  Tree all = node(Form::kTry, head, block(head), Tree(), Tree());
  while (accept_clause(head, "except")) {
    Tree classes = sees(":") ? Tree() : expression();
    Tree word = accept("as") ? name("a name") : Tree();
    all.parts.push_back(
        node(Form::kHandler, head, std::move(classes), std::move(word), block(head)));
  }
  all.parts[1] = optional_block(head, "else");
  all.parts[2] = optional_block(head, "finally");
  if (all.parts.size() == 3 && all[2].is_absent())
    throw SourceError(head, "`try` lacks its `except`");
  return all;
}

/// `match` is a keyword only where a line of it ends in a colon.
bool TreeParser::sees_match() const {
  if (!sees("match")) return false;
  const Token* next = at_ + 1;
  while (!next->starts_line && next->kind != TokenKind::kEnd) ++next;
  return next[-1].is(":") && next->is("case");
}

Tree TreeParser::match_statement(const Token& head) {
  Tree all = node(Form::kMatch, head, expressions());
  expect(":");
  for (const Token& first = *at_; accept_clause(first, "case");) {
    Tree pattern = list_of(&TreeParser::target);
    Tree guard = accept("if") ? item() : Tree();
    all.parts.push_back(
        node(Form::kCase, first, std::move(pattern), std::move(guard), block(first)));
  }
  return all;
}

std::string TreeParser::dotted_name() {
  std::string path(name("a module").token.text);
  while (accept(".")) path.append(".").append(name("a name").token.text);
  return path;
}

Tree TreeParser::import_statement() {
  Tree all{Form::kBlock, *at_};
  std::string module;
  const bool has_from = accept("from");
  if (has_from) {
    while (sees(".") || sees("...")) module += (at_++)->text;
    if (module.empty() || !sees("import")) module += dotted_name() + ".";
  }
  expect("import");
  const bool has_brackets = has_from && accept("(");
  for (bool has_more = true; has_more; has_more = accept(",") && !sees(")")) {
    Tree& one = all.parts.emplace_back(Tree{Form::kImport, *at_});
    one.variant = has_from ? 1 : 0;
    one.text = module + (has_from && accept("*") ? "*" : dotted_name());
    if (accept("as")) {
      one.token = name("a name").token;
    } else if (!has_from) {
      one.text = one.token.text;
    }
  }
  if (has_brackets) expect(")");
  return all;
}

Tree parse_statements(std::span<const Token> tokens) { return TreeParser(tokens).statements(); }

}  // namespace arcbatt::lang::python

#include "lang/parser.hpp"

#include <algorithm>
#include <span>

#include "lang/tokens.hpp"

namespace arcbatt::lang {
namespace {

/// CPython's own limit on nested brackets.
constexpr int kMaxDepth = 200;
constexpr std::size_t kMostAssignments = 10'000;

std::string_view text_between(const Token& first, const Token& last) {
  return {first.text.data(), last.text.data() + last.text.size()};
}

SourceError outside_language(const Token& token) {
  return {token, quoted(token) +
                     " is not in the solver language: a function is assignments and one `return`"};
}

/// Parses one top-level statement: a run of tokens, which is never the last of its vector.
class Parser {
 public:
  explicit Parser(std::span<const Token> tokens)
      : at_(tokens.data()), end_(tokens.data() + tokens.size()), line_(at_) {
    require_few_tokens(tokens);
  }

  Expression whole_expression() {
    Expression value = expression_list();
    if (!at_line_end() || at_ != end_) unexpected("the end of the expression");
    return value;
  }

  void function(Function& function) {
    expect("def");
    function.name = name("the function's name");
    expect("(");
    while (!accept(")")) {
      Parameter& parameter = function.parameters.emplace_back();
      parameter.name = name("a parameter").text;
      if (accept(":")) parameter.annotation = annotation();
      if (accept("=")) parameter.fallback = expression();
      if (!sees(")")) expect(",");
    }
    if (accept("->")) function.annotation = annotation();
    expect(":");
    body(function);
  }

  /// Reads one statement that is an assignment or an import, or else is ignored.
  void statement(std::vector<Assignment>& assignments, Imports& imports) {
    line_ = at_;
    std::optional<Assignment> assignment;
    if (at_->kind == TokenKind::kString) {
      while (!at_line_end() && at_->kind == TokenKind::kString) ++at_;
    } else if (at_->is("import") || at_->is("from")) {
      import_statement(assignments, imports);
    } else {
      const Token target = *at_;
      if (is_keyword(target)) throw outside_language(target);
      name("an assignment");
      const bool annotated = accept(":") && !annotation().empty();
      if (accept("=")) {
        assignment = {target.text, expression_list()};
      } else if (!annotated || !at_line_end()) {
        throw SourceError(target, "expected an assignment, as in `x1 = ...`");
      }
    }
    end_statement();
    if (assignment) assignments.push_back(std::move(*assignment));
  }

  [[nodiscard]] bool done() const { return at_ == end_; }

 private:
  [[nodiscard]] bool at_line_end() const {
    return at_ == end_ || (at_->starts_line && at_ != line_);
  }
  [[nodiscard]] bool sees(std::string_view text) const { return !at_line_end() && at_->is(text); }

  bool accept(std::string_view text) {
    if (!sees(text)) return false;
    ++at_;
    return true;
  }

  void expect(std::string_view text) {
    if (!accept(text)) unexpected(backquoted(text));
  }

  [[noreturn]] void unexpected(const std::string& wanted) const {
    if (at_line_end()) {
      const Token& last = at_ == line_ ? *at_ : *(at_ - 1);
      throw SourceError(last,
                        "expected " + wanted + (at_ == line_ ? "" : " after " + quoted(last)));
    }
    if (is_keyword(*at_) && !at_->is("return")) throw outside_language(*at_);
    throw SourceError(*at_, "expected " + wanted + ", not " + quoted(*at_));
  }

  Token name(const char* wanted) {
    if (at_line_end() || at_->kind != TokenKind::kName || is_keyword(*at_)) unexpected(wanted);
    return *at_++;
  }

  void end_statement() {
    if (!accept(";") && !at_line_end()) unexpected("the end of the statement");
  }

  void import_statement(std::vector<Assignment>& assignments, Imports& imports) {
    const auto goes_on = [&] { return !at_line_end() && !sees(";"); };
    while (goes_on() && !sees("import")) ++at_;
    const bool is_of_dsl = at_ != line_ && ((at_ - 1)->is("dsl") || (at_ - 1)->is("constants"));
    while (goes_on()) {
      const Token& token = *at_++;
      if (accept("as")) {
        const std::string_view alias = name("a name").text;
        if (!is_of_dsl) {
          assignments.push_back({alias,
                                 {Expression::Form::kLiteral, token, {}, {}, {}},
                                 Assignment::Origin::kOtherImport});
        } else if (token.is(alias)) {
          imports.push_back(token);
        } else {
          assignments.push_back({alias,
                                 {Expression::Form::kName, token, {}, {}, {}},
                                 Assignment::Origin::kDslImport});
        }
      } else if (token.kind == TokenKind::kName || token.is("*")) {
        if (!sees(".") && !is_keyword(token)) imports.push_back(token);
      }
    }
  }

  std::string_view annotation() {
    const Token* const first = at_;
    for (int depth = 0; !at_line_end(); ++at_) {
      if (depth == 0 && (sees("=") || sees(",") || sees(")") || sees(":"))) break;
      if (sees("[") || sees("(")) ++depth;
      if (sees("]") || sees(")")) --depth;
    }
    if (at_ == first) unexpected("a type");
    return text_between(*first, *(at_ - 1));
  }

  void body(Function& function) {
    if (!done() && at_->kind == TokenKind::kString) function.docstring = at_->text;
    while (!done() && !at_->is("return")) {
      statement(function.assignments, function.imports);
      if (function.assignments.size() > kMostAssignments) {
        throw SourceError(function.name, "the function is longer than the limit of " +
                                             std::to_string(kMostAssignments) + " assignments");
      }
    }
    if (done()) throw SourceError(function.name, "the function has no `return`");
    line_ = at_++;
    function.result = expression_list();
    end_statement();
    while (!done() && at_->kind == TokenKind::kString) ++at_;
    if (!done()) throw SourceError(*at_, "`return` must be the function's last statement");
  }

  /// An expression, or a tuple without brackets.
  Expression expression_list() {
    Expression first = expression();
    if (!sees(",")) return first;
    Expression tuple{Expression::Form::kTuple, first.token, {}, {}, {}};
    tuple.parts.push_back(std::move(first));
    while (accept(",") && !at_line_end() && !sees(")") && !sees(";")) {
      tuple.parts.push_back(expression());
    }
    return tuple;
  }

  Expression expression() {
    const int outer_depth = depth_;
    descend();
    Expression value = atom();
    while (accept("(")) {
      Expression call{Expression::Form::kCall, value.token, {}, {}, {}};
      call.parts.reserve(4);
      call.parts.push_back(std::move(value));
      while (!accept(")")) {
        call.parts.push_back(argument(call.parts.back()));
        if (!sees(")") && !accept(",")) unexpected("`,` or `)`");
      }
      value = std::move(call);
      if (sees("(")) descend();
    }
    depth_ = outer_depth;
    return value;
  }

  void descend() {
    if (++depth_ > kMaxDepth) {
      throw SourceError(*(at_ - 1), "nested more than " + std::to_string(kMaxDepth) + " deep");
    }
  }

  Expression argument(const Expression& previous) {
    std::string_view keyword;
    if (!at_line_end() && at_->kind == TokenKind::kName && (at_ + 1)->is("=")) {
      keyword = (at_++)->text;
      expect("=");
    }
    Expression value = expression();
    if (keyword.empty() && !previous.keyword.empty()) {
      throw SourceError(value.token, "a positional argument follows a keyword argument");
    }
    value.keyword = keyword;
    return value;
  }

  Expression atom() {
    if (at_line_end()) unexpected("an expression");
    Expression value{Expression::Form::kLiteral, *at_, {}, {}, {}};
    if (accept("(")) {
      value.form = Expression::Form::kTuple;
      if (!sees(")")) value = expression_list();
      if (!accept(")")) unexpected("`,` or `)`");
    } else if (accept("frozenset")) {
      value.form = Expression::Form::kSet;
      set_items(value);
    } else if (sees("-") || sees("+") || at_->kind == TokenKind::kNumber) {
      const bool negative = accept("-");
      if (!negative) accept("+");
      if (at_line_end() || at_->kind != TokenKind::kNumber) unexpected("an integer");
      value.literal = Value::integer(parse_integer(*at_++, negative));
    } else if (sees("True") || sees("False")) {
      value.literal = Value::boolean((at_++)->is("True"));
    } else if (!accept("None")) {
      value.form = Expression::Form::kName;
      name("an expression");
      if (accept(".")) {
        throw SourceError(value.token, backquoted(text_between(value.token, name("a name"))) +
                                           " is not in the solver language: a primitive goes by "
                                           "its bare name");
      }
    }
    return value;
  }

  void set_items(Expression& set) {
    expect("(");
    if (accept(")")) return;
    expect("{");
    while (!accept("}")) {
      set.parts.push_back(expression());
      if (!sees("}") && !accept(",")) unexpected("`,` or `}`");
    }
    accept(",");
    expect(")");
  }

  const Token* at_;
  const Token* end_;
  const Token* line_;  ///< The token that began the statement being read.
  int depth_ = 0;
};

Function function_of(std::span<const Token> tokens, const std::optional<Token>& decorator) {
  Function function;
  function.name = tokens.front();
  function.source = text_between(tokens.front(), tokens.back());
  // Most functions of ordinary Python have one of these, and to throw takes longer than to parse.
  const auto* const branch =
      std::ranges::find_if(tokens.data(), tokens.data() + tokens.size(), [](const Token& token) {
        return token.is("for") || token.is("if") || token.is("while") || token.is("lambda");
      });
  if (branch != tokens.data() + tokens.size() && tokens[1].kind == TokenKind::kName) {
    function.name = tokens[1];
    function.error = outside_language(*branch).what();
    return function;
  }
  try {
    Parser(tokens).function(function);
    if (decorator) throw SourceError(*decorator, "a solver cannot have a decorator");
  } catch (const SourceError& error) {
    function.error = error.what();
  }
  return function;
}

/// An import that is left out, as in a `try`, must not leave its names their usual meanings.
void add_unread_imports(File& file, std::span<const Token> tokens) {
  for (auto at = std::ranges::find(tokens, "import", &Token::text); tokens.end() - at > 2; ++at) {
    if (!at[1].is("as")) continue;
    file.globals.push_back({at[2].text,
                            {Expression::Form::kLiteral, *at, {}, {}, {}},
                            Assignment::Origin::kUnreadImport});
  }
}

void add_statements(File& file, std::span<const Token> tokens) {
  try {
    for (Parser parser(tokens); !parser.done();) parser.statement(file.globals, file.imports);
  } catch (const SourceError& error) {
    file.errors.emplace_back(error.what());
    add_unread_imports(file, tokens);
  }
}

/// What is inside a Markdown code block, on the same lines.
std::string_view without_fences(std::string_view text) {
  const std::size_t start = text.find('\n');
  const std::size_t end = text.rfind("```");
  const bool is_fenced = text.starts_with("```") && start < end && end != std::string_view::npos;
  return is_fenced ? text.substr(start, end - start) : text;
}

/// Reads all but the functions, whose tokens and decorators go to `on_function`.
template <class OnFunction>
File read_file(std::string_view text, OnFunction on_function) {
  File file;
  if (const std::size_t nul = text.find('\0'); nul != std::string_view::npos) {
    const SourceError error(tokenize(text.substr(0, nul)).back(),
                            "a NUL byte; if this file is UTF-16, save it as UTF-8");
    file.errors.emplace_back(error.what());
    return file;
  }
  std::optional<Token> decorator;
  for_each_statement(text, [&](std::span<const Token> tokens) {
    const Token& first = tokens.front();
    if (first.is("def")) {
      on_function(tokens, decorator);
    } else if (!first.is("@")) {
      add_statements(file, tokens);
    }
    decorator = first.is("@") ? std::optional(first) : std::nullopt;
  });
  return file;
}

}  // namespace

File parse_file(std::string_view text) {
  std::vector<Function> functions;
  File file = read_file(text, [&](std::span<const Token> tokens, const auto& decorator) {
    functions.push_back(function_of(tokens, decorator));
  });
  file.functions = std::move(functions);
  return file;
}

Outline parse_outline(std::string_view text) {
  std::vector<std::string_view> names;
  File file = read_file(text, [&](std::span<const Token> tokens, const auto& /*decorator*/) {
    if (tokens.size() > 1) names.push_back(tokens[1].text);
  });
  return {std::move(names), std::move(file.globals), std::move(file.errors),
          std::move(file.imports)};
}

void for_each_function(std::string_view text, const std::function<void(const Function&)>& visit) {
  read_file(text, [&](std::span<const Token> tokens, const auto& decorator) {
    visit(function_of(tokens, decorator));
  });
}

Expression parse_expression(std::string_view text) {
  const std::vector<Token> tokens = tokenize(text);
  return Parser({tokens.data(), tokens.size() - 1}).whole_expression();
}

Function function_of_expression(std::string_view text) {
  Function function;
  function.source = without_fences(text);
  function.parameters.push_back({"I", {}, {}});
  try {
    function.result = parse_expression(function.source);
  } catch (const SourceError& error) {
    function.error = error.what();
  }
  function.name = function.result.token;
  function.name.text = "solve";
  return function;
}

}  // namespace arcbatt::lang

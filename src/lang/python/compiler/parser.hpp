#pragma once

#include <span>
#include <string>
#include <string_view>

#include "lang/python/compiler/tree.hpp"

namespace arcbatt::lang::python {

/// Python's grammar, by recursive descent.
class TreeParser {
 public:
  explicit TreeParser(std::span<const Token> tokens, int depth = 0);

  Tree statements();
  Tree lone_expression();

 private:
  /// A level of the tree. Their number is bounded, as all that reads a tree is recursive.
  class Level {
   public:
    explicit Level(TreeParser& parser) : parser_(parser), outer_(parser.depth_) { deepen(); }
    ~Level() { parser_.depth_ = outer_; }
    Level(const Level&) = delete;
    Level& operator=(const Level&) = delete;

    void deepen();

   private:
    TreeParser& parser_;
    int outer_;
  };

  template <class... Parts>
  static Tree node(Form form, const Token& token, Parts... parts) {
    Tree tree{form, token};
    tree.parts.reserve(sizeof...(parts));
    (tree.parts.push_back(std::move(parts)), ...);
    return tree;
  }

  // parse_expressions.cpp
  [[nodiscard]] bool at_line_end() const {
    return at_->kind == TokenKind::kEnd || (at_->starts_line && at_ != line_);
  }
  [[nodiscard]] bool sees(std::string_view text) const {
    return at_->text == text && !at_line_end();
  }
  bool accept(std::string_view text) {
    if (!sees(text)) return false;
    ++at_;
    return true;
  }
  void expect(std::string_view text);
  [[noreturn]] void unexpected(const std::string& wanted) const;
  Tree name(const char* wanted);
  [[nodiscard]] bool sees_expression() const;

  /// An expression, or a tuple without brackets.
  Tree list_of(Tree (TreeParser::*one)());
  Tree expressions();
  Tree item();
  Tree target();
  Tree expression();
  Tree logical(Form form);
  Tree negation();
  Tree comparison();
  Tree arithmetic(int least = 1);
  Tree factor();
  Tree trailers();
  Tree argument();
  Tree subscript();
  Tree atom();
  Tree display(Form form, std::string_view closer);
  Tree entry();
  Tree comprehension(Form form, Tree element);
  Tree parameters(std::string_view closer);

  // parse_literals.cpp
  Tree number();
  Tree strings();
  void fields(const Token& token, std::string_view& text, bool is_raw, Tree& format);
  Tree field(const Token& token, std::string_view& text, bool is_raw, Tree& format);

  // parse_statements.cpp
  Tree lines(std::uint32_t indent);
  Tree block(const Token& head);
  /// Accepts a further clause of the statement that began with `head`.
  bool accept_clause(const Token& head, std::string_view word);
  Tree optional_block(const Token& head, std::string_view word);
  void statement(Tree& all);
  void simple_statements(Tree& all);
  Tree simple_statement();
  Tree assignment();
  Tree definition();
  Tree try_statement(const Token& head);
  Tree match_statement(const Token& head);
  [[nodiscard]] bool sees_match() const;
  Tree import_statement();
  std::string dotted_name();

  const Token* at_;
  const Token* line_;  ///< The token that began the logical line being read.
  int depth_;
};

}  // namespace arcbatt::lang::python

#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lang/value.hpp"
#include "ops/picture.hpp"

namespace arcbatt::lang {

/// An expression of the solver language that reads the grid `I`, with its names resolved. It is
/// immutable and cheap to copy, and equal expressions have one key however they were made.
class Term {
 public:
  enum class Form : std::uint8_t { kVariable, kConstant, kTuple, kCall, kFunction };
  /// The variables: holes `_0` to `_9`, and then these.
  static constexpr int kInput = 10;
  static constexpr int kSecond = 11;

  /// The grid `I`.
  Term();
  // Literals. They convert implicitly, to fill a pattern's holes.
  Term(int number);
  Term(ops::Offset offset);
  Term(ops::Reading reading);
  Term(const arc::Grid& grid);
  Term(const std::vector<int>& numbers);

  /// A variable, a primitive or a named constant. Throws `std::logic_error` for any other.
  static Term name(std::string_view text);
  /// A leaf that prints as `text`, which need not be a name of the language.
  static Term symbol(std::string text, Value value = {}) { return leaf(std::move(text), value); }
  static Term tuple(std::vector<Term> items);
  static Term call(const Term& callee, std::vector<Term> arguments);
  static Term call(std::string_view callee, std::vector<Term> arguments) {
    return call(name(callee), std::move(arguments));
  }
  /// The function from `I` to `body`, which may read no other variable.
  static Term function(const Term& body);
  /// Parses an expression.
  static Term read(std::string_view text);
  /// `pattern` with `holes` in the place of `_0`, `_1` and so on. Each pattern is parsed once.
  static Term parse(std::string_view pattern, std::span<const Term> holes);

  [[nodiscard]] Term filled(std::span<const Term> holes) const;
  /// With `input` in the place of `I`, and `other` in that of `J`.
  [[nodiscard]] Term on(const Term& input) const;
  [[nodiscard]] Term on(const Term& input, const Term& other) const;

  [[nodiscard]] Form form() const { return node_->form; }
  [[nodiscard]] std::uint64_t key() const { return node_->key; }
  /// Of a constant, which may be a primitive.
  [[nodiscard]] Value value() const { return node_->value; }
  /// A tuple's items, a call's callee and then its arguments, or a function's body.
  [[nodiscard]] std::span<const Term> parts() const { return node_->parts; }
  [[nodiscard]] bool reads(int variable) const { return (node_->variables >> variable & 1) != 0; }
  bool operator==(const Term& other) const { return key() == other.key(); }

  /// On one line.
  [[nodiscard]] std::string text() const;
  /// As a function named `solve`, with a line for each distinct call.
  [[nodiscard]] std::string function_text(std::string_view docstring = {}) const;

 private:
  struct Node {
    Form form = Form::kConstant;
    std::uint16_t variables = 0;  ///< A bit for each that it reads.
    std::uint64_t key = 0;
    Value value{};
    std::string name{};  ///< Of a variable or a constant.
    std::vector<Term> parts{};
  };
  class Writer;
  class Substitution;

  explicit Term(Node node) : node_(std::make_shared<const Node>(std::move(node))) {}
  static Term leaf(std::string name, Value value, int variable = -1);
  static Term branch(Form form, std::vector<Term> parts);

  std::shared_ptr<const Node> node_;
};

/// The usual way to build one, as in `term("without(I, _0)", {colour})`.
inline Term term(std::string_view pattern, std::initializer_list<Term> holes = {}) {
  return Term::parse(pattern, holes);
}

}  // namespace arcbatt::lang

#pragma once

#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ops/objects.hpp"
#include "ops/picture.hpp"

namespace arcbatt::search {

/// An expression of the solver language that reads the grid `I`. It is immutable, and cheap to
/// copy.
class Term {
 public:
  /// The grid `I`.
  Term();
  // Literals. They convert implicitly, to fill a pattern's holes.
  Term(int number);
  Term(ops::Offset offset);
  Term(ops::Reading reading);
  Term(const arc::Grid& grid);
  Term(const std::vector<int>& numbers);

  static Term name(std::string_view text);
  static Term tuple(std::vector<Term> items);
  static Term call(std::string_view callee, std::vector<Term> arguments);
  /// Reads `pattern`, in which `_0`, `_1` and so on stand for `holes`, as in "ray(I, _0)".
  static Term parse(std::string_view pattern, std::span<const Term> holes);

  /// With `input` in the place of `I`, and `other` in that of `J`.
  [[nodiscard]] Term on(const Term& input) const;
  [[nodiscard]] Term on(const Term& input, const Term& other) const;

  /// On one line.
  [[nodiscard]] std::string text() const;
  /// As a function named `solve`, with a line for each distinct call.
  [[nodiscard]] std::string function_text() const;

 private:
  struct Node;
  class Writer;
  explicit Term(std::shared_ptr<const Node> node) : node_(std::move(node)) {}

  std::shared_ptr<const Node> node_;
};

inline Term term(std::string_view pattern, std::initializer_list<Term> holes = {}) {
  return Term::parse(pattern, holes);
}

}  // namespace arcbatt::search

#pragma once

#include <cstddef>
#include <initializer_list>
#include <memory>
#include <string_view>
#include <vector>

#include "search/rules/rules.hpp"

namespace arcbatt::search::patterns {

using namespace ops;

/// A term with its length, whose result on an input is computed when it is first asked for. Most
/// guesses fail on the first demo, and so cost one run and no text.
class LazyTerm {
 public:
  /// The grid `I`. What is computed from it is charged to the rule's budget.
  explicit LazyTerm(const RuleContext& context);
  // Literals. They convert implicitly, to serve as arguments.
  LazyTerm(int number);
  LazyTerm(Offset offset);
  LazyTerm(Reading reading);
  LazyTerm(const Grid& table, double bits);
  LazyTerm(const std::vector<int>& list, double bits);

  /// The constant of this name, or the one so many places `after` it in its family.
  static LazyTerm named(std::string_view name, int after = 0);
  static LazyTerm pair(const LazyTerm& first, const LazyTerm& second);
  /// Of a picture primitive. One argument at least must depend on `I`.
  static LazyTerm call(std::string_view name, std::initializer_list<LazyTerm> arguments);

  /// As an argument: the height and width of its result.
  [[nodiscard]] LazyTerm shape() const;

  /// With another estimate of its length, not counting its arguments'.
  [[nodiscard]] LazyTerm costing(double bits) const;

  /// It is empty where the term fails.
  [[nodiscard]] const Grid& on(std::size_t input) const;
  [[nodiscard]] double bits() const;
  [[nodiscard]] Term term() const;

 private:
  struct Node;
  explicit LazyTerm(Node node);

  std::shared_ptr<Node> node_;
};

inline LazyTerm call(std::string_view name, std::initializer_list<LazyTerm> arguments) {
  return LazyTerm::call(name, arguments);
}
inline LazyTerm named(std::string_view name, int after = 0) { return LazyTerm::named(name, after); }

/// `layer` over `base`, which is so usual a last step that it costs little.
LazyTerm over(const LazyTerm& base, const LazyTerm& layer);
LazyTerm turned_guess(const LazyTerm& guess, int turn);

}  // namespace arcbatt::search::patterns

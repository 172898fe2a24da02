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
class Sketch {
 public:
  /// The grid `I`. What is computed from it is charged to the deduction's meter.
  explicit Sketch(const Deduction& deduction);
  // Literals. They convert implicitly, to serve as arguments.
  Sketch(int number);
  Sketch(Offset offset);
  Sketch(Reading reading);
  Sketch(const Grid& table, double bits);
  Sketch(const std::vector<int>& list, double bits);

  /// The constant of this name, or the one so many places `after` it in its family.
  static Sketch named(std::string_view name, int after = 0);
  static Sketch pair(const Sketch& first, const Sketch& second);
  /// Of a picture primitive. One argument at least must depend on `I`.
  static Sketch call(std::string_view name, std::initializer_list<Sketch> arguments);

  /// As an argument: the height and width of its result.
  [[nodiscard]] Sketch shape() const;

  /// With another estimate of its length, not counting its arguments'.
  [[nodiscard]] Sketch costing(double bits) const;

  /// It is empty where the term fails.
  [[nodiscard]] const Grid& on(std::size_t input) const;
  [[nodiscard]] double bits() const;
  [[nodiscard]] Term term() const;

 private:
  struct Node;
  explicit Sketch(Node node);

  std::shared_ptr<Node> node_;
};

inline Sketch call(std::string_view name, std::initializer_list<Sketch> arguments) {
  return Sketch::call(name, arguments);
}
inline Sketch named(std::string_view name, int after = 0) { return Sketch::named(name, after); }

/// `layer` over `base`, which is so usual a last step that it costs little.
Sketch over(const Sketch& base, const Sketch& layer);
Sketch turned_sketch(const Sketch& sketch, int turn);

}  // namespace arcbatt::search::patterns

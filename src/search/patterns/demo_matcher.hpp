#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "search/patterns/lazy_term.hpp"

namespace arcbatt::search::patterns {

/// Compares lazy terms with the demos, and proposes those that fit or come near.
class DemoMatcher {
 public:
  explicit DemoMatcher(const RuleContext& context);

  [[nodiscard]] const LazyTerm& input() const { return input_; }
  [[nodiscard]] const Problem& problem() const { return context_.problem; }
  [[nodiscard]] std::size_t demos() const { return problem().demos(); }
  [[nodiscard]] std::size_t inputs() const { return problem().inputs.size(); }
  [[nodiscard]] const Grid& output(std::size_t demo) const { return problem().outputs[demo]; }

  /// Whether the budget allows more, and a term of so many bits could still matter.
  [[nodiscard]] bool wants(double bits) const;
  [[nodiscard]] bool can_afford_long_shots() const;
  /// Charges for work outside lazy terms, in steps of about ten nanoseconds.
  void spend_steps(std::size_t steps);

  template <class Test>
  [[nodiscard]] bool in_every_demo(Test test) const {
    for (std::size_t demo = 0; demo < demos(); ++demo) {
      if (!test(demo)) return false;
    }
    return true;
  }
  [[nodiscard]] bool has_output_shape(const LazyTerm& guess) const;
  /// The colours of the input that some demo changes. The shapes must agree.
  [[nodiscard]] std::vector<Colour> changed_colours() const;
  /// The colours that every input has.
  [[nodiscard]] std::vector<Colour> constant_colours() const;
  /// Appends `guess` unless it fails on an input or `list` has one with the same results.
  void add_distinct(std::vector<LazyTerm>& list, const LazyTerm& guess) const;
  /// The tables for `add_margins` that bring `layer` to the outputs' shapes.
  [[nodiscard]] std::vector<LazyTerm> margins_for(const LazyTerm& layer) const;

  /// Returns whether it fits.
  bool offer(const LazyTerm& guess);
  /// Offers it, and failing that in other colours.
  bool offer_recoloured(const LazyTerm& guess);
  /// Offers its `blend` with `other`, which has the outputs' shapes, if a recipe fits.
  bool offer_blends(const LazyTerm& guess, const LazyTerm& other);
  /// Proposes it as a start for other stages, however far from the outputs, unless one has fitted.
  void suggest(const LazyTerm& guess);
  [[nodiscard]] bool has_fit() const { return !fits_.empty(); }

 private:
  [[nodiscard]] bool have_same_results(const LazyTerm& a, const LazyTerm& b) const;

  const RuleContext& context_;
  LazyTerm input_;
  /// For each demo, the cells that doing nothing gets wrong.
  std::vector<int> gaps_;
  std::vector<LazyTerm> fits_;
  double nearest_miss_;
  std::size_t steps_ = 0;
};

}  // namespace arcbatt::search::patterns

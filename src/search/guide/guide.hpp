#pragma once

#include <string_view>
#include <vector>

#include "learn/network.hpp"
#include "search/views/view.hpp"

namespace arcbatt::search {

/// What the guide is told of a subproblem: the statistics of its demos, and how it was reached
/// from one at the end of `route`.
learn::Features guide_features(const Subproblem& subproblem, const Route& route, Budget& budget);

/// What a learned model expects to work on one problem.
class Advice {
 public:
  explicit Advice(learn::Features features);

  /// The probability that the search of the problem, with its views, gives a right program where
  /// there was none, or a shorter one.
  [[nodiscard]] double chance() const;
  /// Likewise, for one finder on the problem itself.
  [[nodiscard]] double chance(Finder finder) const;
  /// How much likelier than usual a right program is to call an operation, in bits.
  [[nodiscard]] double favour(int operation) const {
    return operation < 0 ? 0 : outputs_[operation];
  }
  /// For `favour`. It is -1 for an operation that the model does not know.
  static int number_of(std::string_view operation);

 private:
  std::vector<double> outputs_;
};

/// Parts of programs that recur, as lines of bits, the sorts that one takes, and its expression.
std::string_view learned_fragments();

}  // namespace arcbatt::search

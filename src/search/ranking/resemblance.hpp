#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "base/budget.hpp"
#include "learn/network.hpp"
#include "search/problem.hpp"

namespace arcbatt::search {

/// How much answers look like the demos' outputs: in their statistics, and in their small patterns.
/// A program that fits by chance tends to leave marks that no demo shows.
class Resemblance {
 public:
  static constexpr std::size_t kPatternKinds = 9;
  /// For each kind, those that a pair shows, in ascending order.
  using Patterns = std::array<std::vector<std::uint64_t>, kPatternKinds>;

  /// The task must outlive it.
  Resemblance(const Problem& task, Budget& budget);

  /// The mean over the first few test inputs that have an answer.
  [[nodiscard]] learn::Features features(std::span<const arc::Grid> answers, Budget& budget) const;

 private:
  [[nodiscard]] learn::Features features_of(const arc::Grid& input, const arc::Grid& answer) const;

  const Problem& task_;
  learn::Features lowest_;  ///< Of the demos' statistics.
  learn::Features highest_;
  Patterns known_;
  /// The share of a demo's patterns that the others lack: what to expect of a right answer.
  std::array<int, kPatternKinds> usual_novelty_{};
};

}  // namespace arcbatt::search

#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "arc/task.hpp"
#include "search/confidence.hpp"

namespace arcbatt::search {

/// The likeliest different answers to each test input of a task, and the programs that give them.
struct Answers {
  /// The likeliest first. A task without test inputs keeps its best candidate.
  Candidates programs;
  std::size_t found = 0;  ///< The programs after this many are trivial fallbacks.
  /// For each test input, at least two, the likeliest first. Their candidates are in `programs`.
  std::vector<std::vector<RankedAnswer>> choices;

  /// `attempt` counts from 1.
  [[nodiscard]] std::size_t program_for(std::size_t test, int attempt) const {
    return choices[test][attempt - 1].candidate;
  }
  [[nodiscard]] double confidence(std::size_t test, int attempt) const {
    return choices[test][attempt - 1].confidence;
  }
  [[nodiscard]] std::vector<arc::Grid> grids(int attempt) const;
  /// The stage's name, or "fallback".
  [[nodiscard]] std::string_view origin(std::size_t program) const;
  [[nodiscard]] bool fits() const;
};

/// For Kaggle.
inline bool is_oversize(const arc::Grid& grid) { return grid.height > 30 || grid.width > 30; }
bool has_oversize_grid(const arc::Task& task);

/// Keeps up to `most` answers to each test input. Fallbacks, which have no confidence, make up two.
/// Kaggle refuses a grid of more than 30 a side, so only a task that has one gets such an answer.
Answers answer_task(const arc::Task& task, Candidates candidates, std::size_t most = 2);

}  // namespace arcbatt::search

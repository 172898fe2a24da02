#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "arc/grid.hpp"

namespace arcbatt::search {

/// The parts of the search, which `--without` can switch off. The numbers are stored in results.
enum class Stage : std::uint8_t {
  kBattery,      ///< Whole solvers.
  kEnumeration,  ///< One enumerated value is the answer.
  kComposition,  ///< Values are stacked in layers.
  kRules,        ///< Parameters and tables are deduced from the demos.
  kViews,        ///< The task is searched again when turned, cropped or partly solved.
  kEvolution,    ///< The nearest misses are mutated and crossed.
  kSplits,       ///< Pieces of the pairs are searched as a task of their own.
  kRepeats,      ///< One step of the change is searched, and then repeated.
  // These find no program of their own.
  kContext,  ///< Steps take numbers and tables from the grid.
  kGuide,    ///< A model shares the budget among rules, views and steps.
  kRanking,  ///< A model ranks the programs.
  kEnd,
};

std::string_view stage_name(Stage stage);

/// A set of stages.
struct Stages {
  std::uint32_t off = 0;

  [[nodiscard]] bool has(Stage stage) const { return (off >> static_cast<int>(stage) & 1) == 0; }
  void remove(Stage stage) { off |= 1U << static_cast<int>(stage); }
};

/// A program for a task. The interpreter or the engine has run this very text on every grid.
struct Candidate {
  std::string source;  ///< A function named `solve`, which needs nothing else from its file.
  Stage stage = Stage::kBattery;
  float bits = 0;  ///< Its description length: the fewer, the likelier it is to generalise.
  std::uint32_t demos_wrong = 0;
  float cells_right = 0;           ///< The mean over demos of the share of cells right.
  std::vector<arc::Grid> answers;  ///< One for each test input; empty where it gave no picture.
  float correction = 0;            ///< What the learned ranking adds to its doubt.

  [[nodiscard]] bool fits() const { return demos_wrong == 0; }
  bool operator==(const Candidate&) const = default;
};

/// A task's best candidates, the likeliest first, of which no two give the same answers.
using Candidates = std::vector<Candidate>;

/// In bits, by its length and its fit alone. A short program that misses one demo is likelier than
/// a very long one that fits, as some published demos are wrong.
double prior_doubt(const Candidate& candidate);
/// What candidates are ranked by.
inline double doubt(const Candidate& candidate) {
  return prior_doubt(candidate) + candidate.correction;
}

/// Whether `add_candidate` could keep it, whatever its source.
bool may_rank(const Candidates& candidates, const Candidate& candidate);

/// Adds `candidate` at its rank, unless it is outranked by one with its answers or by too many.
/// The result does not depend on the order in which candidates come.
void add_candidate(Candidates& candidates, Candidate candidate);

}  // namespace arcbatt::search

#pragma once

#include <optional>
#include <vector>

#include "engine/batch.hpp"
#include "engine/lowering/tape.hpp"

namespace arcbatt::engine {

/// The most ticks that a tape may count and still be sure that it is within `budget`.
std::uint32_t tick_limit(const dsl::Budget& budget);

/// Runs the evaluations whose solvers lower to tapes, a slice at a time.
class TapeExecutor {
 public:
  explicit TapeExecutor(Workshop& workshop);

  /// A solver is lowered when it is first asked for.
  const Lowered& lowered(std::uint32_t solver) {
    const std::optional<Lowered>& known = lowered_[solver];
    return known ? *known : lower_now(solver);
  }

  /// `left_over` gets the positions of the evaluations that the interpreter must do, ascending.
  void run(const Batch& batch, std::vector<std::uint32_t>& left_over);

 private:
  const Lowered& lower_now(std::uint32_t solver);
  /// Makes jobs from `first` on, and returns the position after the slice.
  std::size_t plan(const Batch& batch, std::size_t first, std::vector<std::uint32_t>& left_over);
  void share_objects(const Batch& batch);
  void launch(const Batch& batch);
  void collect(const Batch& batch, std::uint64_t nanoseconds,
               std::vector<std::uint32_t>& left_over);

  Workshop& workshop_;
  std::uint32_t tick_limit_;
  Tapes tapes_;
  std::vector<std::optional<Lowered>> lowered_;
  std::vector<kernels::tape::Job> jobs_;
  std::vector<std::uint32_t> positions_;  ///< Of each job, in the batch.
  std::vector<kernels::ObjectsItem> object_items_;
  kernels::MaskLists objects_;
  std::vector<kernels::tape::ObjectTable> tables_;
  std::vector<kernels::tape::Result> results_;
  std::vector<kernels::Board, kernels::UninitializedAllocator<kernels::Board>> outputs_;
};

}  // namespace arcbatt::engine

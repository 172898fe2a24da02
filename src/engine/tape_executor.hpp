#pragma once

#include <optional>
#include <vector>

#include "engine/batch.hpp"
#include "engine/interpreter_executor.hpp"
#include "engine/lowering/tape.hpp"

namespace arcbatt::engine {

/// The most ticks that a tape may count and still be sure that it is within `budget`.
std::uint32_t tick_limit(const lang::Limits& budget);

/// Runs the evaluations whose solvers lower to tapes, a slice at a time, and passes the rest and
/// those that leave the board to the interpreter.
class TapeExecutor {
 public:
  TapeExecutor(EngineContext& context, InterpreterExecutor& interpreter);

  /// A solver is lowered when it is first asked for.
  const Lowered& lowered(std::uint32_t solver) {
    const std::optional<Lowered>& known = lowered_[solver];
    return known ? *known : lower_now(solver);
  }
  [[nodiscard]] bool has_lowered(std::uint32_t solver) const {
    return lowered_[solver].has_value();
  }

  /// Adds a program to the library, unless the options rule tapes out.
  Lowered lower_program(const lang::Graph& graph, const lang::Program& program);
  [[nodiscard]] kernels::TapeLibrary library() const {
    return {tapes_.code, tapes_.constants, context_.boards.boards(), tick_limit_};
  }
  [[nodiscard]] const lang::Failure& failure_of(const kernels::tape::Result& result) const {
    return tapes_.failures[result.instruction];
  }

  void run(const Batch& batch);

 private:
  const Lowered& lower_now(std::uint32_t solver);
  void sort_out(const Batch& batch);
  void make_jobs(const Batch& batch, Positions positions);
  void share_objects(const Batch& batch, Positions positions);
  /// These take the start of `waiting_`, and drop from it what they have done.
  void run_on_cpu(const Batch& batch, Share share, Stopwatch watch);
  void run_on_card(const Batch& batch, const Share& share);
  /// Returns how many stayed on the board.
  std::size_t collect(const Batch& batch, const kernels::TapeQueue::Finished& slice,
                      std::uint64_t nanoseconds);
  /// Returns how long it took, or 0 if there were none.
  std::uint64_t interpret_a_few(const Batch& batch);

  EngineContext& context_;
  InterpreterExecutor& interpreter_;
  std::uint32_t tick_limit_;
  Tapes tapes_;
  std::vector<std::optional<Lowered>> lowered_;
  std::vector<kernels::tape::Job> jobs_;
  std::vector<std::uint32_t> for_tapes_;  ///< Positions in the batch.
  Positions waiting_;                     ///< The end of those, which has no results yet.
  std::vector<std::uint32_t> left_over_;  ///< Positions for the interpreter.
  std::size_t interpreted_ = 0;           ///< The start of those, which it has done.
  std::vector<kernels::ObjectsItem> object_items_;
  kernels::MaskLists objects_;
  std::vector<kernels::tape::ObjectTable> tables_;
  std::vector<kernels::tape::Result> results_;
  std::vector<kernels::Board, kernels::UninitializedAllocator<kernels::Board>> outputs_;
};

}  // namespace arcbatt::engine

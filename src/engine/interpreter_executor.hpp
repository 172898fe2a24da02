#pragma once

#include <vector>

#include "engine/batch.hpp"
#include "engine/grid_request.hpp"
#include "engine/kernel_shortcuts.hpp"
#include "lang/solver_runner.hpp"

namespace arcbatt::engine {

/// Runs evaluations in the interpreter, a slice at a time. The batch kernels first compute what
/// the slice's solvers ask of their input grids, and afterwards compare the outputs.
class InterpreterExecutor {
 public:
  explicit InterpreterExecutor(EngineContext& context);

  void run(const Batch& batch, Positions positions);
  void add_to(Statistics& statistics) const;

 private:
  /// Evaluations in a row on one grid.
  struct Visit {
    Positions positions;
    std::size_t first_prepared = 0;
    std::size_t prepared_count = 0;
  };

  /// Plans visits for a start of `positions`, and returns how many it covers.
  std::size_t plan(const Batch& batch, Positions positions);
  void request_for_input(const Evaluation& evaluation, Visit& visit);
  void interpret(const Batch& batch, const Visit& visit);
  void score(const Batch& batch, std::uint32_t position, lang::Value value);
  void compare_outputs(const Batch& batch);

  EngineContext& context_;
  lang::SolverRunner runner_;
  KernelShortcuts shortcuts_;
  std::vector<lang::PrimitiveTime> profile_;
  std::vector<Visit> visits_;
  RequestBatch requests_;
  std::vector<KernelShortcuts::Prepared> prepared_;
  std::vector<kernels::Board, kernels::UninitializedAllocator<kernels::Board>> outputs_;
  std::vector<kernels::CompareItem> comparisons_;
  std::vector<std::uint32_t> compared_positions_;
  std::vector<kernels::Comparison> verdicts_;
};

}  // namespace arcbatt::engine

#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "arc/task.hpp"
#include "engine/engine.hpp"
#include "engine/lowering/tape.hpp"
#include "kernels/mask_lists.hpp"

namespace arcbatt::engine {

/// Runs and grades short-lived tapes on one task at a time, on the engine's devices. Nothing is
/// redone by the interpreter: a trial that leaves the board has no grid, on every device alike.
class Trials {
 public:
  using Result = kernels::tape::Result;

  /// Beside each input lie this many spare boards, for `Linker::board`.
  static constexpr int kSpares = 128;
  static constexpr int distance_of(int spare) { return 2 + spare; }

  struct Trial {
    std::uint32_t start = 0;  ///< In `tapes()`.
    std::uint32_t grid = 0;   ///< Counts the task's demos, then its test inputs.
  };

  explicit Trials(Engine& engine) : context_(engine.context()) {}

  /// Returns whether all of its grids fit a board.
  bool set_task(const arc::Task& task);
  /// Returns whether `value` fits a board.
  bool set_spare(int spare, std::uint32_t grid, const arc::Grid& value);

  Tapes& tapes() { return tapes_; }
  void clear_tapes();

  /// One batch. The results, and the grids if they are kept, last until the next.
  std::span<const Result> run(std::span<const Trial> trials, std::uint32_t tick_limit,
                              bool keeps_grids = false);
  void fetch(std::size_t trial, arc::Grid& grid) const;

  /// The result of a trial that gave `value`, wherever that was computed. It is a batch too.
  Result grade(std::uint32_t grid, const arc::Grid& value);

 private:
  /// An input, its output, the spares, and one more for `grade`.
  static constexpr int kStride = 2 + kSpares + 1;

  bool pack(const arc::Grid& grid, std::size_t position);
  void extract_objects();

  EngineContext& context_;
  const arc::Task* task_ = nullptr;
  Tapes tapes_;
  /// Most spares are never set, and so take neither time nor memory.
  std::vector<kernels::Board, kernels::UninitializedAllocator<kernels::Board>> boards_;
  kernels::MaskLists objects_;
  std::vector<kernels::tape::ObjectTable> tables_;  ///< By grid.
  std::vector<kernels::tape::Job> jobs_;
  std::vector<Result> results_;
  std::vector<kernels::Board, kernels::UninitializedAllocator<kernels::Board>> outputs_;
};

}  // namespace arcbatt::engine
